"""A model's text without its markdown and citations, and with every word as it was."""

import re

#: Each pattern with what replaces it, in order. None needs its closing mark to have arrived.
_DRESSING = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"(?s)<think>.*?(?:</think>|\Z)", ""),
        (r"[\u200b\ufeff\r]", ""),
        (r"[^\S\n]+", " "),
        (r"^ ?(?:```|~~~)[a-z]* ?$|^ ?[-=_*]{3,} ?$|`", ""),
        # A list has to read as one line.
        (r"^( ?[-+*•] .*\w)(?=\n ?[-+*•] )", r"\1,"),
        (r"^ ?(?:(?:#{1,6}|[-+*•]) |> ?)+", ""),
        (
            r" ?(?:\[\^?\d{1,2}(?:[-–,.] ?\d{1,2})*\](?:\(http[^)\s]*\)?)?|【\d[\d:]*†[^】]*】)",
            "",
        ),
        (r"(?i) ?[\[(](?:cite|sources?:|passages? \d)[^\])\n]{0,200}[\])]?", ""),
        (r"\[([^\[\]\n]+)\]\((?:http[^)\s]*\)?|h?t?t?\Z)", r"\1"),
        # Between two figures, or between two spaces, a star is arithmetic.
        (r"(?<![\d )])\*{2,3}|\*{2,3}(?![\d (])|(?<= )\*{2,3}(?! )|(?<! )\*{2,3}(?= )|__", ""),
        (r"(?<![A-Za-z\d)*])\*(?![ *])([^*\n]+)(?:(?<! )\*|$)", r"\1"),
        (r"(?<!\w)_(?! )([^_\n]+)(?:_(?!\w)|$)", r"\1"),
        (r" {2,}", " "),
        (r"^ | $", ""),
    )
]


def plain(text: str) -> str:
    """The text without markdown or citations. Line breaks are kept."""
    for pattern, replacement in _DRESSING:
        text = pattern.sub(replacement, text)
    return text.strip()
