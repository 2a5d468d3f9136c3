"""Every setting, with its kind and its default. `config.ini` tells the owner what each means."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, get_args

from carl_kiosk.config import paths
from carl_kiosk.config.kinds import (
    ADDRESS,
    CONTACT,
    DOMAINS,
    FILE,
    FOLDER,
    INTERFACE,
    LANGUAGES,
    MODELS,
    NAME,
    ORIGIN,
    PLACE,
    SPEAKERS,
    SWITCH,
    TEXT,
    Coordinates,
    Kind,
    number,
    one_of,
    optional,
    whole,
)
from carl_kiosk.core.table.policy import Manner

STAGES = ("hear", "spot", "check")
GEMINI_KEY = "GEMINI_API_KEY"
DEEPGRAM_KEY = "DEEPGRAM_API_KEY"
OPENAI_KEY = "OPENAI_API_KEY"
VECTARA_KEY = "VECTARA_API_KEY"
POSTGRES_URL = "POSTGRES_URL"
LIVEKIT = ("LIVEKIT_URL", "LIVEKIT_API_KEY", "LIVEKIT_API_SECRET")
SECRETS = (GEMINI_KEY, DEEPGRAM_KEY, OPENAI_KEY, VECTARA_KEY, POSTGRES_URL, *LIVEKIT)

#: How much is kept from before a voice, and how long a silence ends it.
PRE_ROLL_SECONDS = 0.4
HOLD_SECONDS = 0.6
#: The quietest that a floor for voices can be, in dB of full scale.
LOWEST_FLOOR_DB = -90
#: An input whose name begins so is a LiveKit room.
ROOM_PREFIX = "livekit:"
WHISPER_SIZES = ("tiny", "base", "small")

_PIN = optional(whole(0, 27))


@dataclass(frozen=True, slots=True)
class Carl:
    mode: Annotated[str, one_of("table", "debate", "assist")] = "table"
    caution: Annotated[str, one_of("cautious", "normal", "eager")] = "normal"
    pause_after_minutes: Annotated[float, number(0, 1440)] = 15
    sitting_minutes: Annotated[float, number(0, 1440)] = 120
    stale_seconds: Annotated[float, number(1, 600)] = 30
    name: Annotated[str, NAME] = "Carl"
    languages: Annotated[tuple[str, ...], LANGUAGES] = ("en",)
    manner: Annotated[Manner, one_of(*Manner)] = Manner.ANSWERS_AND_CORRECTIONS
    politics: Annotated[bool, SWITCH] = False
    quote: Annotated[bool, SWITCH] = True


@dataclass(frozen=True, slots=True)
class Engines:
    hear: Annotated[str, one_of("auto", "local", "gemini", "deepgram")] = "auto"
    spot: Annotated[str, one_of("auto", "local", "gemini", "openai")] = "auto"
    check: Annotated[str, one_of("auto", "local", "gemini", "openai")] = "auto"


@dataclass(frozen=True, slots=True)
class Gemini:
    base_url: Annotated[str, ORIGIN] = "https://generativelanguage.googleapis.com"
    hear_models: Annotated[tuple[str, ...], MODELS] = (
        "gemini-3.5-transcribe-live",
        "gemini-transcribe-live-1",
    )
    spot_models: Annotated[tuple[str, ...], MODELS] = (
        "gemini-3.5-flash-lite",
        "gemini-flash-lite-latest",
        "gemini-3.8-flash",
    )
    check_models: Annotated[tuple[str, ...], MODELS] = (
        "gemini-3.8-flash",
        "gemini-flash-latest",
        "gemini-helium",
    )
    spots_per_minute: Annotated[float, number(1, 600)] = 12
    daily_cap_dollars: Annotated[float | None, optional(number(0, 10_000))] = 5


@dataclass(frozen=True, slots=True)
class Deepgram:
    base_url: Annotated[str, ORIGIN] = "https://api.deepgram.com"
    model: Annotated[str, TEXT] = "nova-3"


@dataclass(frozen=True, slots=True)
class OpenAI:
    base_url: Annotated[str, ADDRESS] = "http://localhost:11434"
    model: Annotated[str | None, optional(TEXT)] = None
    dollars_per_million_tokens: Annotated[float | None, optional(number(0, 1000))] = None


@dataclass(frozen=True, slots=True)
class Online:
    wikipedia_contact: Annotated[str | None, optional(CONTACT)] = None
    wikipedia_url: Annotated[str, ORIGIN] = "https://en.wikipedia.org"
    searxng_url: Annotated[str | None, optional(ADDRESS)] = None
    vectara_corpus: Annotated[str | None, optional(TEXT)] = None
    vectara_url: Annotated[str, ORIGIN] = "https://api.vectara.io"
    wait_seconds: Annotated[float, number(0.5, 10)] = 2.5


@dataclass(frozen=True, slots=True)
class Kiwix:
    catalogue_url: Annotated[str, ADDRESS] = "https://opds.library.kiwix.org/catalog/v2"


@dataclass(frozen=True, slots=True)
class Context:
    place: Annotated[str | Coordinates | None, optional(PLACE)] = None
    precision: Annotated[str, one_of("town", "street")] = "town"
    nominatim_url: Annotated[str, ADDRESS] = "https://nominatim.openstreetmap.org"


@dataclass(frozen=True, slots=True)
class Audio:
    device: Annotated[str | None, optional(TEXT)] = None
    second_device: Annotated[str | None, optional(TEXT)] = None
    vad: Annotated[str, one_of("silero", "rms")] = "silero"
    rms_threshold: Annotated[float, number(0.0001, 1)] = 0.05
    pre_roll_seconds: Annotated[float, number(0, 2)] = PRE_ROLL_SECONDS
    hold_seconds: Annotated[float, number(0.1, 3)] = HOLD_SECONDS
    floor_db: Annotated[float | None, optional(number(LOWEST_FLOOR_DB, -1))] = None


@dataclass(frozen=True, slots=True)
class Local:
    whisper: Annotated[str, one_of("auto", *WHISPER_SIZES)] = "auto"
    threads: Annotated[int | None, optional(whole(1, 64))] = None
    models_dir: Annotated[Path | None, optional(FOLDER)] = None


@dataclass(frozen=True, slots=True)
class Screen:
    rotation: Annotated[int, one_of(0, 90, 180, 270)] = 0
    layout: Annotated[str, one_of("upright", "both_sides")] = "upright"
    captions: Annotated[bool, SWITCH] = False
    sleep_after_minutes: Annotated[float, number(0, 1440)] = 10
    margin: Annotated[float, number(0, 20)] = 0
    font: Annotated[Path | None, optional(FILE)] = None


@dataclass(frozen=True, slots=True)
class Button:
    pin: Annotated[int | None, _PIN] = 17
    led_pin: Annotated[int | None, _PIN] = None
    power_off_seconds: Annotated[float | None, optional(number(3, 30))] = 5


@dataclass(frozen=True, slots=True)
class Debate:
    speakers: Annotated[tuple[str, ...], SPEAKERS] = ("A", "B")
    allow: Annotated[tuple[str, ...], DOMAINS] = (
        "wikipedia.org",
        "gov.uk",
        "nhs.uk",
        "europa.eu",
        "who.int",
        "un.org",
        "worldbank.org",
        "imf.org",
        "oecd.org",
        "ourworldindata.org",
        "apnews.com",
        "bbc.com",
        "bbc.co.uk",
    )
    corpus_url: Annotated[str | None, optional(ADDRESS)] = None
    web_url: Annotated[str | None, optional(ADDRESS)] = None
    context_url: Annotated[str | None, optional(ADDRESS)] = None


@dataclass(frozen=True, slots=True)
class Assist:
    persona: Annotated[str | None, optional(TEXT)] = None
    cooldown_seconds: Annotated[float, number(0, 600)] = 15
    own_voice: Annotated[str | None, optional(TEXT)] = None
    embeddings: Annotated[str, one_of("local", "gemini")] = "local"
    gemini_embedding_model: Annotated[str, TEXT] = "gemini-embedding-2"
    threshold: Annotated[float, number(-20, 20)] = 0


class Keep(StrEnum):
    NOTHING = "nothing"
    FACTS = "facts"
    TRANSCRIPT = "transcript"


@dataclass(frozen=True, slots=True)
class History:
    keep: Annotated[Keep, one_of(*Keep)] = Keep.FACTS
    retention_days: Annotated[int, whole(0, 3650)] = 90
    device_name: Annotated[str | None, optional(TEXT)] = None


@dataclass(frozen=True, slots=True)
class Web:
    bind: Annotated[str | None, optional(INTERFACE)] = "127.0.0.1"
    port: Annotated[int, whole(0, 65535)] = 8225


@dataclass(frozen=True, slots=True)
class Log:
    level: Annotated[str, one_of("auto", "debug", "info", "warning", "error")] = "auto"


class Billing(StrEnum):
    """Without billing, Google may train on what a Gemini key sends."""

    UNKNOWN = "unknown"
    FREE = "free"
    BILLED = "billed"


@dataclass(frozen=True, slots=True)
class Settings:
    carl: Carl = Carl()
    engines: Engines = Engines()
    gemini: Gemini = Gemini()
    deepgram: Deepgram = Deepgram()
    openai: OpenAI = OpenAI()
    online: Online = Online()
    kiwix: Kiwix = Kiwix()
    context: Context = Context()
    audio: Audio = Audio()
    local: Local = Local()
    screen: Screen = Screen()
    button: Button = Button()
    debate: Debate = Debate()
    assist: Assist = Assist()
    history: History = History()
    web: Web = Web()
    log: Log = Log()

    #: The API keys that are set, by the names of their variables.
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    #: Whether no connection may leave the machine.
    offline: bool = False
    #: What was known of the Gemini key when these were read.
    billing: Billing = Billing.UNKNOWN
    state_dir: Path = field(default_factory=paths.state_dir)
    cache_dir: Path = field(default_factory=paths.cache_dir)
    #: For each setting that is not at its default, the file, variable or flag that set it.
    origins: Mapping["Key", str] = field(default_factory=dict, compare=False)

    def is_auto(self, stage: str) -> bool:
        return bool(getattr(self.engines, stage) == "auto")

    def engine(self, stage: str) -> str:
        """The engine that a stage tries first."""
        is_held_back = stage in self.needing_billing and self.billing is not Billing.BILLED
        return "local" if is_held_back else self._chosen(stage)

    @property
    def needing_billing(self) -> tuple[str, ...]:
        """The stages at which `auto` would send Gemini more than a spotted fact."""
        # The other modes' checks carry the talk, or passages of the owner's documents.
        stages = ("hear", "spot") if self.carl.mode == "table" else STAGES
        return tuple(s for s in stages if self.is_auto(s) and self._chosen(s) == "gemini")

    def _chosen(self, stage: str) -> str:
        if stage == "spot" and self.carl.mode == "assist":
            return "local"  # Nothing is spotted, so nothing is sent to be.
        if not self.is_auto(stage):
            return str(getattr(self.engines, stage))
        return "gemini" if GEMINI_KEY in self.secrets and not self.offline else "local"


@dataclass(frozen=True, slots=True)
class Key:
    section: str
    name: str

    def __str__(self) -> str:
        return f"[{self.section}] {self.name}"

    @property
    def variable(self) -> str:
        return f"CARL_{self.section}_{self.name}".upper()

    def value_in(self, settings: Settings) -> Any:
        return getattr(getattr(settings, self.section), self.name)


def schema() -> Iterator[tuple[Key, Kind]]:
    for section in fields(Settings):
        if is_dataclass(section.default):
            for setting in fields(section.default):
                yield Key(section.name, setting.name), get_args(setting.type)[1]
