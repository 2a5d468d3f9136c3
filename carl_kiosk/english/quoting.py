"""How speech, and anything else that Carl did not write, goes into a language model's prompt."""

import json


def quoted(material: object) -> str:
    """As JSON on one line, so that no words can close their quotes or pass for a heading."""
    if isinstance(material, str):
        material = _one_line(material)
    # JSON leaves Unicode's own line breaks as they are.
    return _one_line(json.dumps(material, ensure_ascii=False))


def _one_line(text: str) -> str:
    return " ".join(text.split())
