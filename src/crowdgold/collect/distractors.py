"""Wrong answers for a word's test question: harmless, and of the right answer's part of speech."""

import random
import re
from collections.abc import Iterable

DISTRACTORS = 3
POOLS = {
    "n": (
        "a small yellow songbird|a soft cheese made from goat's milk|a brass instrument with three valves|"
        "a warm scarf knitted from wool|a moon of the planet Saturn|a sour green citrus fruit|"
        "a tool for peeling potatoes|a slow lizard that changes colour|a bone in the inner ear|a thick pea soup"
    ),
    "v": (
        "fry lightly in butter|sneeze several times|knit with two needles|hibernate through the winter|"
        "whistle through the teeth|peel the skin from an orange|shear the wool from sheep|"
        "yawn from boredom|sprinkle with cinnamon|gargle with salt water"
    ),
    "a": (
        "made from goat's milk|shaped like a pine cone|covered in feathers|tasting of liquorice|"
        "having exactly six legs|native to the Arctic|woven from bamboo|allergic to pollen|"
        "pickled in vinegar|relating to volcanoes"
    ),
    "r": (
        "while standing on one leg|by way of the North Pole|every second Tuesday|with a mouth full of bread|"
        "in alphabetical order|on the back of a camel|in a squeaky voice|with a wooden spoon"
    ),
}


def distractors(word: str, part_of_speech: str, definitions: Iterable[str], seed: int) -> list[str]:
    """Those that share the fewest words with the word's own definitions."""
    taken = {word, *re.findall(r"\w{4,}", " ".join(definitions))}
    pool = POOLS[part_of_speech].split("|")
    random.Random(f"{seed} {word}").shuffle(pool)
    return sorted(pool, key=lambda text: len(taken.intersection(text.split())))[:DISTRACTORS]
