"""The prompts: text files that the owner can override, with the time and place after them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from carl_kiosk.config.paths import ASSETS
from carl_kiosk.config.textfile import read_small
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.wording import Phrase

_EXAMPLES = re.compile(r"\n+examples?:?\n.*", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Prompts:
    #: The owner's folder. A file in it replaces the packaged one of the same name.
    overrides: Path
    #: A line or two on when and where the table is. It may be empty.
    context: Callable[[], str] = str

    def text(self, name: str, *, is_small: bool = False) -> str:
        """A small model would copy Carl's examples, so it gets none. An owner's file goes whole.

        Raises Mistake if that file cannot be read, or is empty.
        """
        own = self.overrides / f"{name}.txt"
        path = own if own.is_file() else ASSETS / "prompts" / own.name
        if not (text := read_small(path).strip()):
            raise Mistake(
                Phrase("{path} is empty: delete it to have Carl's own prompt again.", path=path)
            )
        return _EXAMPLES.sub("", text) if is_small and path != own else text

    def with_context(self, instructions: str) -> str:
        # A server reads a prompt afresh from its first change, and the time changes every minute.
        return f"{instructions}\n\n{self.context()}".rstrip()
