"""The settings in force, written as a `config.ini` that says where each value came from."""

from itertools import groupby

from carl_kiosk.config.settings import SECRETS, STAGES, Settings, schema


def as_ini(settings: Settings) -> str:
    lines = [f"# CARL_STATE_DIR={settings.state_dir}", f"# CARL_CACHE_DIR={settings.cache_dir}"]
    lines += [f"# {name} is {'set' if name in settings.secrets else 'not set'}" for name in SECRETS]
    lines.append(f"# Engines: {', '.join(f'{each} by {settings.engine(each)}' for each in STAGES)}")
    if settings.needing_billing:
        lines.append(f"# The Gemini key, which auto sends talk only if billed: {settings.billing}")
    for section, keys in groupby(dict(schema()), lambda key: key.section):
        lines += ["", f"[{section}]"]
        for key in keys:
            line = f"{key.name} = {written(key.value_in(settings))}".rstrip()
            origin = settings.origins.get(key)
            lines.append(f"{line:<36}  # from {origin}" if origin else line)
    return "\n".join(lines)


def written(value: object) -> str:
    """As it would stand in `config.ini`."""
    match value:
        case None:
            return ""
        case bool():
            return "on" if value else "off"
        case float():
            return f"{value:.10g}"
        case tuple():
            return ", ".join(map(written, value))
    return str(value)
