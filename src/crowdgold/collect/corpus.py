"""Items from plain text: each use of a target word, after its three previous sentences."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import pandas as pd
import sentencex
import simplemma

from crowdgold.errors import quoted, refusal
from crowdgold.files import read_text
from crowdgold.spans.words import WORD

CONTEXT_SENTENCES = 3
COLUMNS = ("item", "group", "text", "target_start", "target_end", "local_start", "local_end", "agent", "verb", "source")


def lemma_of(target: str) -> str:
    """`bank.n` and `bank` both mean bank."""
    return re.sub(r"\.[nvajr]$", "", target).replace("_", " ")


def _sentences(text: str, language: str) -> list[str]:
    # Line breaks within a paragraph are only wrapping.
    paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", text))
    return [
        sentence.strip() for each in paragraphs for sentence in sentencex.segment(language, each) if sentence.strip()
    ]


def _uses(
    sentence: str, targets: dict[str, list[tuple[str, list[str]]]], language: str
) -> Iterator[tuple[str, int, int]]:
    words = list(WORD.finditer(sentence))
    forms = [_forms(word.group(), language) for word in words]
    for at, word in enumerate(words):
        for target, rest in sorted(each for form in forms[at] for each in targets.get(form, [])):
            following = forms[at + 1 : at + 1 + len(rest)]
            if len(following) == len(rest) and all(
                wanted in found for wanted, found in zip(rest, following, strict=True)
            ):
                yield target, word.start(), words[at + len(rest)].end()


@lru_cache(maxsize=200_000)
def _forms(word: str, language: str) -> frozenset[str]:
    return frozenset(
        form.casefold()
        for form in (word, simplemma.lemmatize(word, language), simplemma.lemmatize(word.lower(), language))
    )


def build_items(paths: Sequence[Path], words: Sequence[str], language: str) -> pd.DataFrame:
    """Ids hold the file, sentence and offset, so adding texts or words renames no item."""
    try:
        simplemma.lemmatize("a", language)
    except ValueError:
        raise refusal("--language", f"there are no word forms for {quoted(language)}") from None
    if len({path.stem for path in paths}) < len(paths):
        raise refusal(paths[0], "two texts have the same file name, which their items' ids would share")
    targets: dict[str, list[tuple[str, list[str]]]] = {}
    for target in dict.fromkeys(words):
        first, *rest = WORD.findall(lemma_of(target).casefold()) or [""]
        targets.setdefault(first, []).append((target, rest))
    rows = []
    for path in paths:
        sentences = _sentences(read_text(path), language)
        for at, sentence in enumerate(sentences):
            for target, start, end in _uses(sentence, targets, language):
                text = " ".join(sentences[max(0, at - CONTEXT_SENTENCES) : at + 1])
                local = len(text) - len(sentence)
                id_ = f"{target}.{path.stem}.{at + 1}.{start}"
                rows.append(
                    (
                        id_,
                        target,
                        text,
                        local + start,
                        local + end,
                        local,
                        len(text),
                        "",
                        sentence[start:end],
                        path.name,
                    )
                )
    return pd.DataFrame(rows, columns=list(COLUMNS))
