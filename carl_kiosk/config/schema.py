"""What the providers and the modes add to the settings. `app/settings.py` fills it in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from carl_kiosk.config.kinds import Kind

STAGES = ("hear", "spot", "check")
DEFAULT_MODE = "table"


@dataclass(frozen=True, slots=True)
class Key:
    section: str
    name: str

    def __str__(self) -> str:
        return f"[{self.section}] {self.name}"

    @property
    def variable(self) -> str:
        return f"CARL_{self.section}_{self.name}".upper()


@dataclass(frozen=True, slots=True)
class ModeTraits:
    """The little that providers and sources of evidence must know of the mode."""

    #: Whether a check sends more than a spotted fact: the talk, or the owner's documents.
    checks_carry_talk: bool
    stages: tuple[str, ...] = STAGES
    #: Whether evidence from the web may come only from the sites in `[debate] allow`.
    restricts_sites: bool = False


@dataclass(frozen=True, slots=True)
class Schema:
    #: Each provider's section, as a frozen dataclass, by its name.
    sections: Mapping[str, type] = field(default_factory=dict)
    #: For each setting that names a provider or a mode, which names it allows.
    choices: Mapping[Key, Kind] = field(default_factory=dict)
    #: The names of the variables that hold keys.
    secrets: tuple[str, ...] = ()
    modes: Mapping[str, ModeTraits] = field(
        default_factory=lambda: {DEFAULT_MODE: ModeTraits(checks_carry_talk=False)}
    )
