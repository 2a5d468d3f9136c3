"""The keys that are kept outside the state folder."""

import io
import os
import re
from functools import partial
from pathlib import Path

from dotenv.parser import parse_stream

from carl_kiosk.appliance.reset.plan import Plan, Step
from carl_kiosk.config.files import unquoted
from carl_kiosk.config.saving import save
from carl_kiosk.config.textfile import read_small
from carl_kiosk.core.errors import Mistake
from carl_kiosk.providers.registry import SECRETS

_NAMES = sorted(SECRETS)
#: A key is still a key on a line that is commented out, or that has lost its equals sign.
_KEY_LINE = re.compile(
    rf"(?im)^(?P<lead>[ \t#]*(?:export +)?)['\"]?(?P<name>{'|'.join(_NAMES)})['\"]?"
    r"(?:[ \t]*[=:][ \t]*\S.*|[ \t]+\S{20,}[ \t]*$)"
)
_KEY_IN_INI = re.compile(r"(?im)^[ \t#;]*[\w-]*key[ \t]*[=:][ \t]*\S{20}")


def variables(dotenv: Path) -> dict[str, str]:
    """The environment, over whichever lines of `.env` can be read."""
    lines = parse_stream(io.StringIO(_text(dotenv) or ""))
    found = {line.key.upper(): unquoted(line.value) for line in lines if line.key and line.value}
    return found | dict(os.environ)


def plan(dotenv: Path, ini: Path) -> Plan:
    leftovers = [
        f"{name} is set in the environment, which Carl cannot wipe: remove it where it is set."
        for name in _NAMES
        if os.environ.get(name)
    ]
    if _KEY_IN_INI.search(_text(ini) or ""):
        leftovers.append(f"{ini} seems to hold a key: remove it yourself.")
    if (text := _text(dotenv)) is None:
        leftovers.append(f"Carl cannot read {dotenv}: remove any key in it yourself.")
    names = dict.fromkeys(line["name"].upper() for line in _KEY_LINE.finditer(text or ""))
    step = Step(f"{', '.join(names)} in {dotenv}", partial(_blank, dotenv, text or ""))
    return Plan((step,) if names else (), tuple(leftovers))


def _text(path: Path) -> str | None:
    try:
        return read_small(path) if os.path.isfile(path) else ""  # noqa: PTH113
    except Mistake:
        return None


def _blank(dotenv: Path, text: str) -> None:
    path = dotenv.resolve()
    before = path.stat()
    save(path, _KEY_LINE.sub(r"\g<lead>\g<name>=", text))
    # The service must still be able to read a file that root has rewritten.
    if os.geteuid() == 0:
        os.chown(path, before.st_uid, before.st_gid)
    path.chmod(before.st_mode)
