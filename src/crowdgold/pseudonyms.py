"""Keyed pseudonyms: the same within a study, different between studies, and useless without the key."""

import hashlib
import re
from collections.abc import Iterable

DIGITS = 12
# An id this long is replaced even inside a longer word.
SHORTEST_EMBEDDED_ID = 6


class Pseudonyms:
    def __init__(self, key: bytes, study: str) -> None:
        self._key = hashlib.sha256(key + b"\0" + study.encode()).digest()

    def _of(self, prefix: str, id_: str) -> str:
        digest = hashlib.blake2b(f"{prefix}{id_}".encode(), key=self._key, digest_size=DIGITS // 2)
        return f"{prefix}-{digest.hexdigest()}" if id_ else ""

    def worker(self, id_: str) -> str:
        return self._of("w", id_)

    def submission(self, id_: str) -> str:
        return self._of("s", id_)

    def path(self, path: str, ids: Iterable[str]) -> str:
        """The path with these workers' ids replaced, in any letter case."""
        for id_ in sorted(filter(None, ids), key=len, reverse=True):
            edge = ("", "") if len(id_) >= SHORTEST_EMBEDDED_ID else (r"(?<![^\W_])", r"(?![^\W_])")
            path = re.sub(re.escape(id_).join(edge), self.worker(id_), path, flags=re.IGNORECASE)
        return path
