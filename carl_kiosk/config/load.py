"""Laying the sources of settings over one another, and finding every mistake in them at once."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from carl_kiosk.config import paths
from carl_kiosk.config.files import read_env, read_ini, unquoted
from carl_kiosk.config.kinds import Kind
from carl_kiosk.config.saved import Saved, read_saved, saved_path
from carl_kiosk.config.schema import Key, Schema
from carl_kiosk.config.settings import GEMINI_KEY, Settings
from carl_kiosk.config.textfile import read_small
from carl_kiosk.core.wording import Phrase

SYSTEM_FOLDER = Path("/etc/carl")
_PLACES = ("CARL_CONFIG", "CARL_STATE_DIR", "CARL_CACHE_DIR")
_UNKNOWN = Phrase("{name} is not a setting ({origin}): {hint}.")


@dataclass(frozen=True, slots=True)
class Given:
    """A value as someone wrote it, and where."""

    key: Key
    text: str
    origin: str


def read_settings(
    schema: Schema,
    config: Path | None,
    flags: tuple[Given, ...],
    *,
    offline: bool,
    environ: Mapping[str, str],
    saved: Saved | None,
) -> tuple[Settings, list[str]]:
    """The settings, and a line for each one that is bad. Raises Mistake for an unreadable file.

    Later over earlier: the defaults, `config.ini`, the service's credential, `.env`, what is saved
    in the state folder, the environment, flags.
    """
    kinds = Settings(schema=schema).kinds()
    named = config or environ.get("CARL_CONFIG")
    ini = config_path(config, environ)
    dotenv = ini.parent / ".env"
    from_ini = read_ini(ini) if named or os.path.exists(ini) else {}  # noqa: PTH110
    from_dotenv = read_env(dotenv) if os.path.isfile(dotenv) else {}  # noqa: PTH113
    state_dir = paths.state_dir({**from_dotenv, **environ})
    saved = saved or read_saved(state_dir)
    layers = [
        *(Given(key, text, str(ini)) for key, text in from_ini.items()),
        *_variables(from_dotenv, kinds, f" in {dotenv}"),
        *(Given(key, text, str(saved_path(state_dir))) for key, text in saved.settings.items()),
        *_variables(environ, kinds),
        *flags,
    ]
    # A blank `GEMINI_API_KEY=` left in .env is a placeholder, and hides no credential.
    filled_in = {name: text for name, text in from_dotenv.items() if text}
    env = {**_credential(environ), **filled_in, **saved.secrets, **environ}
    secrets = {name: value for name in schema.secrets if (value := unquoted(env.get(name, "")))}
    defaults = Settings(
        schema=schema,
        secrets=secrets,
        offline=offline,
        state_dir=state_dir,
        cache_dir=paths.cache_dir(env),
    )
    winners = {given.key: given for given in layers}
    settings, problems = _apply(defaults, winners)
    return settings, [*_misspelt(from_dotenv, dotenv, kinds), *problems]


def config_path(config: Path | None, environ: Mapping[str, str] = os.environ) -> Path:
    """The `config.ini` in force, which need not exist. `.env` is beside it."""
    return Path(config or environ.get("CARL_CONFIG") or _default_folder() / "config.ini")


def _credential(environ: Mapping[str, str]) -> dict[str, str]:
    """The key that systemd hands to the service from a file that only root can read."""
    folder = environ.get("CREDENTIALS_DIRECTORY")
    if folder and (path := Path(folder, "api-key")).is_file():
        return {GEMINI_KEY: read_small(path)}
    return {}


def _default_folder() -> Path:
    here = Path.cwd()
    has_settings = any(os.path.isfile(here / name) for name in ("config.ini", ".env"))  # noqa: PTH113
    return here if has_settings else SYSTEM_FOLDER


def _variables(env: Mapping[str, str], keys: Iterable[Key], where: str = "") -> Iterator[Given]:
    for key in keys:
        if key.variable in env:
            yield Given(key, unquoted(env[key.variable]), key.variable + where)


def _misspelt(variables: Mapping[str, str], path: Path, keys: Iterable[Key]) -> Iterator[str]:
    """Only among Carl's own names: other programs may share the file."""
    known = [*(key.variable for key in keys), *_PLACES]
    for name in variables:
        if name.startswith("CARL_") and name not in known:
            hint = _guess(name, known) or Phrase("the form is CARL_<SECTION>_<KEY>")
            yield _UNKNOWN.format(name=name, origin=path, hint=hint)


def _apply(settings: Settings, winners: Mapping[Key, Given]) -> tuple[Settings, list[str]]:
    kinds = settings.kinds()
    problems: list[str] = []
    for key, given in winners.items():
        if key not in kinds:
            problems.append(_UNKNOWN.format(name=key, origin=given.origin, hint=_hint(key, kinds)))
            continue
        try:
            value = kinds[key].parse(given.text)
        except ValueError:
            problems.append(_refusal(given, kinds[key]))
            continue
        settings = settings.changed(key, value)
    origins = {key: given.origin for key, given in winners.items()}
    return replace(settings, origins=origins), problems


def _refusal(given: Given, kind: Kind) -> str:
    # A long value in the wrong place is likely to be a pasted key.
    if len(given.text) < 24:
        refusal = Phrase("{key} must be {allowed}, not {given} ({origin}).")
    else:
        refusal = Phrase("{key} must be {allowed} ({origin}).")
    return refusal.format(
        key=given.key, allowed=kind.allowed, given=repr(given.text), origin=given.origin
    )


def _hint(key: Key, kinds: Mapping[Key, Kind]) -> str:
    if key.name.endswith("key"):
        return Phrase("keys go in the file .env, as in GEMINI_API_KEY=...")
    if guess := _guess(str(key), map(str, kinds), cutoff=0.8):
        return guess
    if names := [known.name for known in kinds if known.section == key.section]:
        return Phrase("that section has {names}", names=", ".join(names))
    sections = dict.fromkeys(known.section for known in kinds)
    return Phrase("the sections are {names}", names=", ".join(sections))


def _guess(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    close = get_close_matches(name, known, n=1, cutoff=cutoff)
    return Phrase("did you mean {close}", close=close[0]) if close else None
