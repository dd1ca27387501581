"""Model-written problems with model-labelled parts of speech. The kit is given only each text and its expression."""
from fractions import Fraction

from model import OPERATORS, QUANTITY

TAGS = ["other", "quantity", "noun", "name", "verb", "adjective", "adverb", "numeral", "measure", "pronoun",
        "preposition", "conjunction", "particle", "time", "punctuation"]

# Each is a text, its tokens, and its expression in prefix order.
TEXTS = [
    ("Mia has 7 pens and buys 3 boxes. Tom sells the pens.",
     "mia has 7 pens and buys 3 boxes . tom sells the pens .", "+ 7 3"),
    ("Tom eats an apple, and 4 apples cost 4 dollars.",  # a repeated value; a word in two categories
     "tom eats an apple , and 4 apples cost 4 dollars .", "/ 4 + 4 1"),
    ("The wheel is 9 meters wide.", "the wheel is 9 meters wide .", "* 3.14 ^ / 9 2 2"),
    ("A shop sells 30 cakes, saves 25%, and pays 0.5 dollars for 2/5 grams and 1.5 liters.",  # every form; 0.5 is unused
     "a shop sells 30 cakes , saves 25% , and pays 0.5 dollars for 2/5 grams and 1.5 liters .", "- * 30 - 1 0.25 / 0.4 + 30 1.5"),
    ("Mia has 6", "mia has 6", "6"),
    ("The wheel is round.", "the wheel is round .", "* 3.14 2"),  # no quantity
    ("果园有苹果12千克，卖出芒果5千克，苹果呢？",  # the last clause has no verb
     "果园 有 苹果 12 千克 , 卖出 芒果 5 千克 , 苹果 呢 ?", "- 12 5"),
]
TAG_OF = {word: tag for tag, words in {
    "noun": "pens boxes apple apples wheel shop cakes 果园 苹果 芒果", "name": "mia tom",
    "verb": "has buys sells eats cost is saves pays 有 卖出", "adjective": "wide round",
    "measure": "dollars meters grams liters 千克", "preposition": "for", "conjunction": "and",
    "particle": "the an a 呢", "punctuation": ", . ?",
}.items() for word in words.split()}
WORDS = ["<unknown>", *TAG_OF]

# Each number's row among the kit's forms, and its kind: 1 an integer, 2 a decimal, 3 a fraction, 4 a percentage.
FORM_AND_KIND = {"25%": (0, 4), "2/5": (2, 3), "0.5": (4, 2), "1.5": (5, 2), "3": (11, 1), "4": (12, 1),
                 **{number: (15, 1) for number in "5679"}, "12": (16, 1), "30": (16, 1)}


def read(text, tokens, prefix):
    words = tokens.split()
    numbers = [word for word in words if word not in TAG_OF]
    return {
        "text": text, "words": words, "numbers": numbers,
        "tokens": [WORDS.index(word) if word in TAG_OF else QUANTITY for word in words],
        "tags": [TAG_OF.get(word, "quantity") for word in words],
        "values": [float(Fraction(number.replace("%", "/100"))) for number in numbers],
        "prefix": [item if item in OPERATORS else float(item) for item in prefix.split()],
    }


PROBLEMS = [read(*problem) for problem in TEXTS]
