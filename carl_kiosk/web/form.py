"""The settings as the page shows them, and which of them a phone may change."""

import re
from contextlib import suppress
from dataclasses import asdict
from functools import cache

from carl_kiosk.config.kinds import SWITCH, Kind
from carl_kiosk.config.paths import ASSETS
from carl_kiosk.config.saved import saved_path
from carl_kiosk.config.schema import Key
from carl_kiosk.config.settings import Settings
from carl_kiosk.config.show import written
from carl_kiosk.config.textfile import read_lines
from carl_kiosk.core.errors import Mistake
from carl_kiosk.providers.registry import PROVIDERS
from carl_kiosk.web.story import Json

#: The addresses that a phone may change: those of the owner's own servers.
_OWN_SERVERS = {each.address_key: each for each in PROVIDERS if each.section and not each.company}
#: And these, to which no key is ever sent.
_KEYLESS = {Key("online", "searxng_url")} | {
    Key("debate", f"{agent}_url") for agent in ("corpus", "web", "context")
}
_WORDING = {
    Key(provider.name, name): asdict(wording)
    for provider in PROVIDERS
    for name, wording in provider.wording.items()
}


def id_of(key: Key) -> str:
    return f"{key.section}.{key.name}"


def fields(settings: Settings) -> list[Json]:
    defaults = Settings(schema=settings.schema)
    return [
        {
            "id": id_of(key),
            "section": key.section,
            "name": key.name,
            "kind": _control(kind),
            "choices": kind.choices,
            "labels": kind.labels,
            "wording": _WORDING.get(key),
            "low": kind.low,
            "high": kind.high,
            "optional": kind.is_optional,
            "allowed": kind.allowed,
            "about": _explanations().get(key, ""),
            "value": written(settings.value(key)),
            "default": written(defaults.value(key)),
            "origin": _origin(key, settings),
            "locked": lock_on(key, kind, settings),
        }
        for key, kind in settings.kinds().items()
    ]


def lock_on(key: Key, kind: Kind, settings: Settings) -> str | None:
    """Why the page may not change this setting, if it may not."""
    if _origin(key, settings) in ("environment", "flag"):
        return f"{settings.origins[key]} was given when Carl started, and overrides the page."
    if key.section == "web":
        return "A slip here would shut every phone out, so it is set in config.ini."
    if server := _OWN_SERVERS.get(key):
        if server.key and server.key.variable in settings.secrets:
            return f"{server.key.variable} is sent to this address: clear the key first."
        return None
    if kind.is_location and key not in _KEYLESS:
        return "Addresses and files are set in config.ini, so that no phone can send a key astray."
    return None


def _control(kind: Kind) -> str:
    if kind is SWITCH:
        return "switch"
    return "choice" if kind.choices else "text" if kind.low is None else "number"


def _origin(key: Key, settings: Settings) -> str:
    origin = settings.origins.get(key)
    if origin is None:
        return "default"
    if origin.startswith("--"):
        return "flag"
    return {key.variable: "environment", str(saved_path(settings.state_dir)): "saved"}.get(
        origin, "file"
    )


@cache
def _explanations() -> dict[Key, str]:
    """The comments of the packaged `config.ini`. One may stand over several settings."""
    # A wheel has it among the assets, and a checkout beside them.
    folder = ASSETS if (ASSETS / "config.ini").is_file() else ASSETS.parent
    found: dict[Key, str] = {}
    comment: list[str] = []
    section = last = ""
    with suppress(Mistake):
        for line in read_lines(folder / "config.ini"):
            if heading := re.match(r"\[(\w+)\]", line):
                section, last, comment = heading[1], "", []
            elif line.startswith("#"):
                comment.append(line.lstrip("# "))
            elif setting := re.match(r";?(\w+) *=", line):
                last = " ".join(comment) or ("" if setting[1].endswith("_url") else last)
                found[Key(section, setting[1])], comment = last, []
    return found
