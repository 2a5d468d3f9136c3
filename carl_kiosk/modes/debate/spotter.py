"""Spotting in a debate, where a turn is long and may hold many claims."""

import re

from carl_kiosk.english.words import sentences
from carl_kiosk.spot.local.spotter import LocalSpotter

#: "That's nonsense" may disown the sentence before it, so the two are read together.
_COMMENT = re.compile(r"(?:\w+,? )?(?:that|this|which)\b\S*(?: \S+){1,4}", re.IGNORECASE)


class DebateSpotter(LocalSpotter):
    def _is_public(self, words: str, public: float) -> bool:
        """What a speaker has done would be private at a table, so less will do."""
        return public >= 0.5

    def _pieces(self, text: str) -> list[str]:
        pieces: list[str] = []
        for sentence in sentences(text):
            is_comment = pieces and _COMMENT.fullmatch(sentence)
            pieces.append(f"{pieces.pop()} {sentence}" if is_comment else sentence)
        return pieces
