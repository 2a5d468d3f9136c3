"""An encyclopedia's articles: their clean text, their other names and their prominence."""

import math
import re
from collections.abc import Iterator

from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.passage import Article, name_key, sentences

_RESIDUE = (
    (r"[\xa0\u2009\u202f]", " "),
    # A formula is flattened into indented lines, with its TeX at the end.
    (r"\n(?: [^\n]*\n|\n){0,400}? +\{\\(?:display|text)style[^\n]*\n *", " "),
    (r"\bformula_\d+|\[(?:\d{1,3}|citation needed|note \d+)\]|<[^<>\n]{0,20}ref[^<>\n]{0,80}>", ""),
    (r"\(\s?(?:listen|help·info)\)", ""),
    (r"</?(?:small|math|su[bp]|br|nowiki|span) ?/?>", ""),
    # Phonetic letters, and respellings such as "DAHR-win".
    (r"\u200b?\[(?=[^\]\n]{0,80}[ˈˌːəɐ-ʯ])[^\]\n]{1,80}\]", ""),
    (r"(?<=\(); ?(?:[a-zə]+-)*[A-Z]{2,}(?:-[A-Za-zə]+)+(?=[;,)])", ""),
    (r"(?<=\() (?:[a-zə]+-)*[A-Z]{2,}(?:-[A-Za-zə]+)*(?=[;,)])", ""),
    # The end of a link whose start is lost.
    (r"(?<=[(,;: ])\]+(?=[;,) ])", ""),
    # What a pronunciation leaves behind: "Albedo ()", "(; born 1950)", "(French: ; 1802-85)".
    (r"(?<=[(;,]) ?(?:(?:[A-Z][a-z]+ ){0,2}(?:[A-Z][A-Za-z]+|pronunciation): +)(?=[;,)])", ""),
    (r"\((?:[ ;,]|(?:or|and|also|pronounced) +(?=[;,)]|or ))+", "("),
    (r"(?<![ ;,])[ ;,]+(?:(?:or|and|pronounced) +){0,2}\)", ")"),
    (r" ?\(\)", ""),
    (r"(?<=[;,])(?: ?[;,])+", ""),
    (r"(?<=\S) +(?=[,;.](?:\s|$))", ""),
)
_ASIDE = re.compile(r" ?\([^()]*\)")
_COPULA = re.compile(r",? (?:is|was|are|were|refers) ")
_CALLED = re.compile(
    r"(?:\b(?:also|commonly|better|often|officially|popularly|simply|widely|sometimes|formally) "
    r"(?:(?:known|referred to) (?:simply )?as|called|spelled|spelt)|, known as|, officially(?= the)"
    r"|\babbreviated(?: as| to)?) ([^;:()]+)"
)
_LIFE = re.compile(r"\([^()]*(?:\bborn\b[^()]*\d{4}|\d{3,4}(?: BCE?)? ?[–-] ?[^()]*\d{2,4})")
_PERSON = re.compile(r"(?:[A-ZÀ-Þ][\w.'’-]* )(?:(?:[A-ZÀ-Þ][\w.'’-]*|van|von|de|da) ){0,3}(\S{3,})")
_PRONOUN = re.compile(r"\b(?:[Hh]e|[Hh]is|[Ss]he|[Hh]er)\b")
_NO_NAME = re.compile(
    r"\b(?:in|by|as|to|from|its|his|her|their|which|when|with|for|an?|through|meaning|abbreviated)\b"
    r"|^(?:[a-z]+ly|also|and|sometimes|more|less)\b"
)
_OPENING_CHARS = 1_500
_MOST_NAME_WORDS = 6
_ADJACENT_CHARS = 30


def article(title: str, text: str, source: Source, aliases: tuple[str, ...] = ()) -> Article:
    for residue, replacement in _RESIDUE:
        text = re.sub(residue, replacement, text)
    subject = _subject(text[:_OPENING_CHARS].strip().partition("\n")[0])
    names = {name_key(name): name for name in (*_other_names(title, subject), *aliases)}
    names.pop(name_key(title), None)
    surname = _surname(title, subject, text[:_OPENING_CHARS])
    prominence = _prominence(title, text, source.as_of)
    return Article(title, text, source, tuple(names.values()), prominence, lesser_aliases=surname)


def _subject(opening: str) -> str:
    """The words before the first sentence's verb. A full stop in brackets ends no sentence."""
    subject, *rest = _COPULA.split(opening, maxsplit=1)
    return subject if rest and len(sentences(_ASIDE.sub("", subject))) == 1 else ""


def _other_names(title: str, subject: str) -> Iterator[str]:
    """From the first sentence's subject, if that begins with the article's name."""
    plain = _ASIDE.sub("", _ASIDE.sub("", subject))
    head, *others = re.split(r",? or ", plain.partition(", ")[0])
    own, said = name_key(title).split(), re.sub("^an? ", "", name_key(head)).split()
    if not own or not said:
        return
    found = []
    if said == own:
        # In "A red or white wine", the two names share a word.
        found += others if len(own) == 1 or head.istitle() else []
    elif len(own) > 1 and own[-1] == said[-1] and _PERSON.fullmatch(head) and _LIFE.search(subject):
        found.append(head)
    elif not set(own) <= set(said):
        return
    for called in _CALLED.finditer(subject):
        # Further on, the words may be about something else.
        if len(_ASIDE.sub("", subject[: called.start()])) <= len(head) + _ADJACENT_CHARS:
            found += re.split(r",? or |, ", called[1])
    initials = "".join(word[0] for word in title.split() if word not in ("of", "and", "the", "for"))
    if len(initials) > 1 and re.search(rf"\({re.escape(initials.upper())}[);,]", subject):
        found.append(initials.upper())
    for each in found:
        name = re.sub(r"^(?:(?:simply|just|the|The|an?) )+", "", each).strip(' ,"“”')
        is_short = len(name) > 1 and len(name.split()) <= _MOST_NAME_WORDS
        is_name = re.fullmatch(r"[\w .'’-]+", name) and not _NO_NAME.search(name)
        if is_short and is_name:
            yield name


def _surname(title: str, subject: str, opening: str) -> tuple[str, ...]:
    person = _PERSON.fullmatch(title.partition(" (")[0])
    if person and _LIFE.search(subject) and _PRONOUN.search(opening):
        surname = person[1]
        # Which rules out "Henry VIII" and "Sammy Davis Jr.".
        if surname[0].isupper() and surname[-1].islower() and surname in subject:
            # "Van Gogh" as well as "Gogh".
            return (surname, *re.findall(r"\b(?:van|von|de|da) \S+$", person[0]))
    return ()


def _prominence(title: str, text: str, as_of: str | None) -> float:
    """Editors write most about what matters most, and give the bare title to the usual meaning."""
    length = min(max(math.log10(len(text) + 1) - 2, 0) / 3, 1)
    newness = min(max(int((as_of or "0")[:4]) - 2000, 0) / 50, 1)
    return round(0.1 + 0.35 * (" (" not in title) + 0.4 * length + 0.15 * newness, 4)
