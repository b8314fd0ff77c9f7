"""Columns such as `OK` or `Failed`. They judge the part, which is a result, or say that a run gave none."""

import re
from typing import NamedTuple

import numpy as np

from products.reading.fields import Field
from products.reading.words import NO, YES, fold, says_failure, words_of

MOST_LEVELS = 8
_BAD = re.compile(r"\b(?:n ?i ?o|n(?:ot|icht)? ?ok|ng|ko|bad|invalid|ungültig|ausschuss|i ?err)\b")
_GOOD = re.compile(r"\b(?:ok(?:ay)?|i ?o|pass(?:ed)?|good|gut|valid|done|succe\w+|converged|erfolg\w*)\b")


class Flag(NamedTuple):
    marked: np.ndarray  # the runs that it singles out
    worded: bool  # its name or its cells say that those are the bad ones


def find_flags(fields: list[Field]) -> dict[str, Flag]:
    flags = {}
    for source in fields:
        if source.unit in ("", "-") and len(set(source.cells[:100].tolist())) <= MOST_LEVELS:
            flag = _read_flag(source)
            if flag and flag.marked.any() and not flag.marked.all():
                flags[source.name] = flag
    return flags


def _read_flag(source: Field) -> Flag | None:
    levels = set(source.cells.tolist())
    if len(levels) > MOST_LEVELS:
        return None

    def runs(texts: set[str]) -> np.ndarray:
        return np.isin(source.cells, list(texts))

    if bad := set(filter(_says_bad, levels)):
        return Flag(runs(bad), worded=True)
    yes, no = ({level for level in levels if answer.fullmatch(fold(level))} for answer in (YES, NO))
    yes |= {level for level in levels - no if no and level.lstrip("-").isdecimal()}  # codes of errors
    if levels - {""} != yes | no:
        return None
    name = words_of(source.name)
    if _says_bad(name) or _GOOD.search(name):
        return Flag(runs(yes if _says_bad(name) else no or {""}), worded=True)
    rarer = min(runs(yes), runs(no or {""}), key=np.sum)
    return Flag(rarer, worded="flag" in name.split()) if rarer.mean() < 1 / 3 else None


def _says_bad(text: str) -> bool:
    return says_failure(text) or bool(_BAD.search(words_of(text)))
