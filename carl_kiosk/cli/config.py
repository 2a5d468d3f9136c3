"""`carl config`: the settings in force, as a `config.ini` that says where each came from."""

from itertools import groupby

from carl_kiosk.config.settings import Settings
from carl_kiosk.config.show import written
from carl_kiosk.providers.gemini.settings import needing_billing
from carl_kiosk.providers.registry import SECRETS, engines


def as_ini(settings: Settings) -> str:
    lines = [f"# CARL_STATE_DIR={settings.state_dir}", f"# CARL_CACHE_DIR={settings.cache_dir}"]
    lines += [f"# {name} is {'set' if name in settings.secrets else 'not set'}" for name in SECRETS]
    lines.append(f"# Engines: {', '.join(map(' by '.join, engines(settings).items()))}")
    if needing_billing(settings):
        lines.append(f"# The Gemini key, which auto sends talk only if billed: {settings.billing}")
    for section, keys in groupby(settings.kinds(), lambda key: key.section):
        lines += ["", f"[{section}]"]
        for key in keys:
            line = f"{key.name} = {written(settings.value(key))}".rstrip()
            origin = settings.origins.get(key)
            lines.append(f"{line:<36}  # from {origin}" if origin else line)
    return "\n".join(lines)
