/** Model-written details for English stories. */
import type { Details } from "./pattern.ts";

export const ENGLISH: readonly Details[] = [
  {
    unless: /years|\bage|\bold/i,
    sentences:
      "@ is # years old|@ has a (brother/sister/cousin) who is # years old|@ is # years older than a (cousin/friend)",
  },
  {
    unless: /\$|dollar|cent|money|cost|price|pay/i,
    sentences:
      "The & cost # (dollars/cents) each|@ has # dollars in a (wallet/piggy bank)|The & are worth # dollars|A (box/bag/shelf) for the & costs $#",
  },
  {
    unless: /pound|ounce|gram|weigh|\btons?\b/i,
    sentences: "The & weigh # (pounds/ounces/grams) (each/in all)|@ weighs # (pounds/kilograms)",
  },
  {
    unless: /minute|hour|second|time|long/i,
    sentences:
      "It took # minutes to (count/sort/carry) the &|@ (rested/waited/read) for # minutes|@ (got up/left home/arrived) at # o'clock",
  },
  {
    unless: /mile|meter|feet|foot|inch|tall|far/i,
    sentences:
      "@ lives # (miles/blocks) from the (school/store/park)|@ is # inches tall|The (shelf/table/room) with the & is # feet (long/wide)",
  },
  {
    unless: /color|colour|kind|\b(?:red|blue|green|small|large|big)\b/i,
    sentences: "The & come in # (colors/sizes/kinds)",
  },
  { unless: /friend|people|student|class|child|kid/i, sentences: "@ has # (cousins/classmates/neighbors)" },
  {
    unless: /\b(?:they|together|neighbor|friend)/i,
    sentences:
      "@'s (neighbor/cousin/teacher/uncle) (has/bought/found/lost) # &|(Another school/A different store/The family next door) (has/ordered/sold) # &|@ (hopes to have/once dreamed of having) # & (one day/some day)",
  },
  {
    when: /\$|dollars/i,
    sentences:
      "@ also looked at a (hat/lamp/game) for $# but did not buy it|The most expensive thing in the (shop/window) costs # dollars|@'s (neighbor/cousin/teacher) (earned/saved/spent) $#",
  },
  {
    when: /\d pages/i,
    sentences:
      "Another book has # pages|The book has # (pictures/maps)|@'s (cousin/teacher) read # pages of a magazine",
  },
  {
    when: /\d (?:miles|kilometers)/i,
    sentences:
      "Another road is # miles long|There are # (bridges/traffic lights/villages) along the way|@'s (neighbor/cousin) (drove/ran/cycled) # miles",
  },
  {
    when: /\d (?:feet|inches|meters|yards)/i,
    sentences:
      "A (tree/pole/wall) nearby is # (feet/meters) tall|Someone else has a (rope/ladder) that is # (feet/inches) long",
  },
  {
    when: /\d (?:minutes|hours)/i,
    sentences:
      "@'s (neighbor/cousin) (slept/worked/practiced) for # (hours/minutes)|A (film/concert) in town lasts # minutes",
  },
  {
    when: /\d (?:people|students|kids|children|friends)/i,
    sentences:
      "Another school has # students|The building has # (floors/windows/doors)|# (dogs/pigeons) were outside",
  },
  {
    when: /\d (?:pounds|cups|gallons|ounces|liters)/i,
    sentences:
      "A (neighbor/restaurant nearby) used # (pounds/cups/gallons) of (rice/salt/oil)|The (scale/shelf) can hold # pounds",
  },
];
