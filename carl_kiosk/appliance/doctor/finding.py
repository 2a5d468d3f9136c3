"""What one examination found."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    #: Carl works, and the owner should know.
    NOTE = "note"
    FAILED = "FAILED"


@dataclass(frozen=True, slots=True)
class Finding:
    part: str
    health: Health
    text: str
    mend: str | None = None

    def as_json(self) -> str:
        return json.dumps(asdict(self) | {"health": self.health.lower()})

    def __str__(self) -> str:
        line = f"{self.health:<7}{self.part:<11}{self.text}"
        return f"{line}\n{'':<18}{self.mend}" if self.mend else line
