"""The one value that describes a provider of engines.

The values are read before the first frame, so each imports its clients only inside its functions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from carl_kiosk.config.loopback import is_loopback
from carl_kiosk.config.schema import Key

if TYPE_CHECKING:
    from carl_kiosk.config.settings import Settings
    from carl_kiosk.hear import Hearer
    from carl_kiosk.knowledge.semantic.index import Embedder
    from carl_kiosk.net.language_model import LanguageModel
    from carl_kiosk.net.outage import Cause, Outage
    from carl_kiosk.providers.budget import Budget


@dataclass(frozen=True, slots=True)
class Resources:
    """What the engines that are built on one set of settings share."""

    settings: Settings
    budget: Budget
    #: For the voices that a service tells apart. No number is given twice.
    speaker_numbers: Iterator[int] = field(default_factory=lambda: count(1))


@dataclass(frozen=True, slots=True)
class ApiKey:
    variable: str
    #: On the phone, before the word "key".
    label: str
    #: The smallest real request, with no talk in it. Raises Fault; may return a remark.
    test: Callable[[str, Settings], str | None]
    is_required: bool = True


@dataclass(frozen=True, slots=True)
class Wording:
    """A setting as the phone shows it."""

    label: str
    hint: str = ""
    #: What an empty value means.
    empty: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Provider:
    #: As `[engines]` names it, and the name of its own section.
    name: str
    #: As the phone lists it.
    label: str
    #: As it stands in the sentence of an outage.
    service: str
    #: Only this makes a provider private wherever it is pointed.
    is_on_device: bool = False
    #: Who receives what is sent. None for a server of the owner's, which goes by its host's name.
    company: str | None = None

    #: Its settings: a frozen dataclass like those in `config/settings.py`.
    section: type | None = None
    #: The one among them that says where to connect.
    address_setting: str = "base_url"
    #: Those that the phone shows under "Engines and models".
    wording: Mapping[str, Wording] = field(default_factory=dict)
    key: ApiKey | None = None
    #: What else it needs and has not been given, to follow "needs".
    lacks: Callable[[Settings], str | None] = lambda settings: None
    #: Whether `auto` tries it first at this stage.
    serves_auto: Callable[[Settings, str], bool] = lambda settings, stage: False
    #: What `carl doctor --online` advises, where the general advice will not do.
    advice: Mapping[Cause, str] = field(default_factory=dict)
    #: For the exam's report: a stage's models, in order of preference.
    models: Callable[[Settings, str], Sequence[str]] = lambda settings, stage: ()
    #: For the exam's estimate: what a usual request to spot or check costs.
    request_dollars: Callable[[Settings, str], float] = lambda settings, stage: 0.0

    # Its engines. Each makes one attempt and raises Outage: the failover waits and retries.
    #: For one channel.
    hearer: Callable[[Resources], Hearer] | None = None
    #: For the stage given, which is spot or check.
    language_model: Callable[[Resources, str], LanguageModel] | None = None
    #: One that searches the web itself, and so needs none of Carl's evidence.
    searching_model: Callable[[Resources], LanguageModel] | None = None
    #: Whether its model is a small one, which is asked less and held to what it was given.
    is_small: Callable[[Settings], bool] = lambda settings: False
    spots_per_minute: Callable[[Settings], float | None] = lambda settings: None
    #: It is given a function to call when the daily cap stops it.
    embedder: Callable[[Resources, Callable[[Outage], None]], Embedder] | None = None
    #: Called when its engines are closed.
    close: Callable[[], None] = lambda: None

    def can(self, job: str) -> bool:
        """`job` is a stage, or "embed"."""
        model = self.language_model
        builders = {"hear": self.hearer, "spot": model, "check": model, "embed": self.embedder}
        return self.is_on_device or builders[job] is not None

    @property
    def address_key(self) -> Key:
        return Key(self.name, self.address_setting)

    def address(self, settings: Settings) -> str:
        return str(getattr(settings.of(self.section), self.address_setting)) if self.section else ""

    def is_forbidden(self, settings: Settings) -> bool:
        """Whether `--offline` rules it out."""
        return settings.offline and not (self.is_on_device or is_loopback(self.address(settings)))

    def receiver(self, settings: Settings) -> str | None:
        """For the privacy line. None only if it is known that nothing leaves this device."""
        address = self.address(settings)
        if self.is_on_device or (is_loopback(address) and not self.company):
            return None
        return self.company or urlsplit(address).hostname or self.name
