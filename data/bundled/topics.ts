import type { Topic } from "./topic.ts";
import { bakery } from "./topics/bakery.ts";
import { bank } from "./topics/bank.ts";
import { bus } from "./topics/bus.ts";
import { contest } from "./topics/contest.ts";
import { garden } from "./topics/garden.ts";
import { getting } from "./topics/getting.ts";
import { losing } from "./topics/losing.ts";
import { more } from "./topics/more.ts";
import { packing } from "./topics/packing.ts";
import { price } from "./topics/price.ts";
import { reading } from "./topics/reading.ts";
import { sale } from "./topics/sale.ts";
import { sharing } from "./topics/sharing.ts";
import { shopping } from "./topics/shopping.ts";
import { together } from "./topics/together.ts";
import { travel } from "./topics/travel.ts";

export const TOPICS: readonly Topic[] = [
  getting,
  losing,
  together,
  more,
  contest,
  packing,
  sharing,
  price,
  shopping,
  sale,
  travel,
  bank,
  reading,
  bus,
  bakery,
  garden,
];
