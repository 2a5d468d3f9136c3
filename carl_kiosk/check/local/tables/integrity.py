"""Telling a damaged starter knowledge file from any other failure of a look-up."""

from dataclasses import dataclass
from pathlib import Path

from carl_kiosk.check.local.checker import Step
from carl_kiosk.core.facts import Fact, Verdict
from carl_kiosk.knowledge.starter.integrity import watching


@dataclass(frozen=True, slots=True)
class VerifiedStep:
    """Raises Broken if a look-up fails because the file at `path` has been damaged."""

    path: Path
    step: Step

    def settle(self, fact: Fact) -> Verdict | None:
        with watching(self.path):
            return self.step.settle(fact)
