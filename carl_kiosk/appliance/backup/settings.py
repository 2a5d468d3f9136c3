"""The settings in a backup: what was set, in a file or on the phone, and never a key."""

import re
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import suppress
from urllib.parse import urlsplit

from carl_kiosk.config.saved import Saved, read_saved, saved_path
from carl_kiosk.config.schema import Key
from carl_kiosk.config.settings import GEMINI_KEY, Settings
from carl_kiosk.config.show import written
from carl_kiosk.core.errors import Mistake
from carl_kiosk.knowledge.personas import Personas
from carl_kiosk.providers.local.provider import LOCAL
from carl_kiosk.providers.registry import PROVIDERS

#: Gives the settings as they would be with these saved. Raises Mistake if they could not work.
Settle = Callable[[Saved], Settings]

_PERSONA = Key("assist", "persona")
#: Some servers take a token as part of their path.
_TOKEN_IN_PATH = re.compile(r"://[^/]*/.*?[^/]{16}")
#: A shorter one, such as "none" for a server that wants no key, is part of many innocent words.
_SHORTEST_SECRET = 8


def to_back_up(settings: Settings, notes: list[str]) -> dict[Key, str]:
    """Variables and flags are for one run, and the page's address is for one card."""
    texts = _from_files(settings) | dict(read_saved(settings.state_dir).settings)
    secrets = [*settings.secrets.values()]
    with suppress(ValueError):
        secrets += [urlsplit(each).password or "" for each in settings.secrets.values()]
    kinds, kept = settings.kinds(), {}
    for key, text in texts.items():
        has_secret = any(each in text for each in secrets if len(each) >= _SHORTEST_SECRET)
        if has_secret or (kinds[key].is_location and _TOKEN_IN_PATH.search(text)):
            notes.append(f"{key} is left out, as it may hold a key.")
        elif key.section != "web":
            kept[key] = text
    return kept


def to_restore(
    wanted: Mapping[Key, str],
    current: Settings,
    settle: Settle,
    personas: Personas,
    notes: list[str],
    locked: Set[Key],
) -> Saved:
    """As much of what is wanted as is safe and can work here, with this Carl's own keys."""
    before, fixed = read_saved(current.state_dir), _fixed(current) | locked
    staying = {key: text for key, text in before.settings.items() if key in fixed}
    coming = dict(_allowed(wanted, current, fixed, notes))

    def trouble(trial: Mapping[Key, str]) -> str | None:
        try:
            # The persona comes with the backup, and is not there yet.
            settle(Saved({**trial, _PERSONA: ""}, before.secrets))
        except Mistake as mistake:
            return str(mistake).replace(f" ({saved_path(current.state_dir)})", "")
        return None

    texts = _workable(staying, coming, trouble)
    for key in [key for key in coming if key not in texts]:
        notes.append(f"Left out: {trouble(texts | {key: coming[key]})}")
        # Left to choose, Carl would send Google the talk that was meant for another.
        if key.section == "engines" and GEMINI_KEY in current.secrets:
            texts[key] = LOCAL.name
    if mistake := trouble(texts):
        raise Mistake(f"Nothing was changed, as Carl could not start on those settings: {mistake}")
    # Or config.ini could name one that the restore takes away.
    if _PERSONA in wanted or _PERSONA in current.origins:
        persona = wanted.get(_PERSONA, "")
        texts[_PERSONA] = persona if personas.find(persona) else ""
    return Saved(texts, before.secrets)


def _allowed(
    wanted: Mapping[Key, str], current: Settings, fixed: Set[Key], notes: list[str]
) -> Iterator[tuple[Key, str]]:
    kinds, from_files = current.kinds(), _from_files(current)
    for key, text in wanted.items():
        if key not in kinds:
            notes.append(f"{key} is left out: this Carl has no such setting.")
        elif key in fixed:
            if text != written(current.value(key)):
                notes.append(f"{key} stays as it is: set that address or file yourself.")
        # If config.ini says so already, it goes on deciding.
        elif text != from_files.get(key):
            yield key, text


def _workable(
    texts: dict[Key, str], more: dict[Key, str], trouble: Callable[[Mapping[Key, str]], str | None]
) -> dict[Key, str]:
    """One setting may need another, so the rest are tried again after each that goes in."""
    if not trouble(texts | more):
        return texts | more
    for key, text in more.items():
        if key not in texts and not trouble(texts | {key: text}):
            return _workable(texts | {key: text}, more, trouble)
    return texts


def _from_files(settings: Settings) -> dict[Key, str]:
    """Those that `config.ini` or `.env` decides."""
    saved = str(saved_path(settings.state_dir))
    return {
        key: written(settings.value(key))
        for key, origin in settings.origins.items()
        if origin not in (key.variable, saved) and not origin.startswith("--")
    }


def _fixed(settings: Settings) -> set[Key]:
    """What could shut the phone out, or send a key astray."""
    fixed = {key for key in settings.kinds() if key.section == "web"}
    for each in PROVIDERS:
        # A company's key may be entered later, with no thought of where it goes.
        if each.company or (each.key and each.key.variable in settings.secrets):
            fixed.add(each.address_key)
    return fixed | {Key("online", "vectara_url")}
