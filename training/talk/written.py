"""The model-written, model-labelled rows in `rows/`.

A line is `LABEL | earlier turn | last turn => REWRITE`. The label is `chat`, `fact` or `carl.WISH`,
with `+SUBJECT` if it is delicate; or, for talk on a call, `inquiry` or `remark`. Braces mark the
term that a wish is about. A rewrite opens with `Q:`, `C:` or `R:`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from carl_kiosk.models.talk_format import HEADS

_FOLDER = Path(__file__).with_name("rows")
_OF_FACT = ("ask", "spell", "define", "offset", "age", "alive")


@dataclass(frozen=True, slots=True)
class Row:
    #: The last is the one that is judged.
    turns: tuple[str, ...]
    #: None where the row teaches nothing.
    matter: str | None = None
    subject: str | None = "none"
    wish: str | None = "none"
    rewrite: str | None = None
    term: str | None = None
    #: Where the rewrite does not show it.
    given_aim: str | None = None

    @property
    def form(self) -> str | None:
        return self.rewrite and ("question" if self.rewrite.startswith("Q:") else "claim")

    @property
    def aim(self) -> str | None:
        return self.given_aim or {"question": "inquiry", "claim": "remark"}.get(self.form or "")


def written(files: str = "*.txt") -> Iterator[Row]:
    for path in sorted(_FOLDER.glob(files)):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.strip() and not line.startswith("#"):
                try:
                    yield _row(line)
                except ValueError as error:
                    raise ValueError(f"{path}, line {number}: {error}") from None


def _row(line: str) -> Row:
    talk, _, rewrite = line.partition(" => ")
    label, *turns = (part.strip() for part in re.sub("[{}]", "", talk).split(" | "))
    if label in HEADS["aim"]:
        return Row(tuple(turns), given_aim=label)
    kind, _, subject = label.partition("+")
    matter, wish = kind, "none"
    if kind.startswith("carl."):
        wish = kind.removeprefix("carl.")
        matter = "fact" if wish in _OF_FACT else "chat"
    labels = {"matter": matter, "subject": subject or "none", "wish": wish}
    if not turns or any(label not in HEADS[head] for head, label in labels.items()):
        raise ValueError(f"{label!r} is no label, or it has no turn")
    if rewrite and not rewrite.startswith(("Q: ", "C: ", "R: ")):
        raise ValueError("the rewrite has no kind")
    term = next(iter(re.findall("{(.+?)}", talk)), None)
    # A private question may be one for the documents too.
    aim = "remark" if kind == "chat" and "?" not in turns[-1] else None
    return Row(tuple(turns), **labels, rewrite=rewrite.strip() or None, term=term, given_aim=aim)
