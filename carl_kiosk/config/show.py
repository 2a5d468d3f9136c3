"""Writing a setting's value as text."""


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
