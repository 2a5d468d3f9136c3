"""The sentences that may bear on a claim, each made to stand alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from carl_kiosk.check.local.repair.claim import Claim
from carl_kiosk.check.local.repair.terms import Term, forms_in, is_small, words_of
from carl_kiosk.english.inflection import can_be, singular
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.passage import Passage, name_key, sentences
from carl_kiosk.knowledge.sources import Sources

#: Deeper in an article, a pronoun may stand for anything.
LEAD_PASSAGES = 4
_LONGEST_NAME_WORDS = 7
_ASIDE = re.compile(r" ?(?:\([^()]*\)|\[[^][]*\])")
_LIFESPAN = re.compile(r"\([^()]*?\b(\d{4})\b[^()\d]*[-–][^()]*?\b(\d{4})\) was an? ")
_PRONOUN = re.compile(r"^((?:[^,]{1,60}, )??)(?:(He|She|It|They|he|she)|His|Her|Its|Their) ")
_THE_THING = re.compile(r"The (?:[a-z]+ )??([a-z]+)(?=,| (?:is|was|has|had|[a-z]+ed)\b)")


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    text: str
    passage: Passage
    #: The claim's words for the subject of its article. Empty if the claim does not name it.
    link: str
    #: Whether the name more often means something else.
    is_namesake: bool
    #: Whether it is the sentence that says what the subject is.
    is_opening: bool
    #: Every form of its words, and of `link` if it speaks of the subject.
    forms: frozenset[str]

    @property
    def subject(self) -> str:
        return _subject(self.passage)

    @property
    def depth(self) -> int:
        return 0 if self.is_opening else self.passage.position + 1

    def is_about(self, term: Term) -> bool:
        """Whether the term is the claim's name for the subject of its article, or part of that."""
        return forms_in(self.link).issuperset(words_of(singular(term.text.lower()))) or (
            term.text in self.link
        )

    @property
    def premise(self) -> str:
        """What the model reads. It does not know that "bean curd" is the claim's "tofu"."""
        if not self.link or forms_in(self.text).issuperset(words_of(singular(self.link))):
            return self.text
        text, count = re.subn(
            re.escape(self.subject), self.link, self.text, count=1, flags=re.IGNORECASE
        )
        return text if count else f"{self.link}: {text}"


def without_asides(text: str) -> str:
    return _ASIDE.sub("", _ASIDE.sub("", text))


def gather(claim: Claim, terms: Sequence[Term], sources: Sources) -> list[Line]:
    names = _possible_subjects(claim, terms)
    keywords = tuple(word for term in terms if not term.figure for word in words_of(term.text))
    years = tuple(term.text for term in terms if term.figure and term.text.isdigit())
    results = sources.search(Query(tuple(names), keywords + years, claim.text))
    links = _links(names, list(chain.from_iterable(results)))
    # The dictionary knows that "Picasso" is Pablo Picasso, whom the encyclopedia knows better.
    proper = {name_key(term.text) for term in terms if term.is_name}
    fuller: dict[str, str] = {}
    for passage in chain.from_iterable(results):
        for name in _names_of(passage) & links.keys() & proper:
            if name not in fuller and passage.title.endswith(f" {links[name]}"):
                fuller[name] = passage.title
    if fuller:
        results += sources.search(Query(tuple(fuller.values()), keywords + years))
        links |= {name_key(title): links[name] for name, title in fuller.items()}
    if claim.fits_one_subject and terms[0].is_name:
        # Whoever did the deed is found by the deed alone.
        deed = [term.text for term in terms if term.start >= claim.verb_at]
        results += sources.search(Query((), tuple(words_of(" ".join(deed)))))
    lines: dict[str, Line] = {}
    for line in chain.from_iterable(_lines(passages, links) for passages in results):
        lines.setdefault(line.text, line)
    return list(lines.values())


def _possible_subjects(claim: Claim, terms: Sequence[Term]) -> dict[str, tuple[int, int]]:
    """Runs of whole terms, with their spans. Names and long runs are the likeliest titles."""
    runs = [
        (first, last)
        for at, first in enumerate(terms)
        for last in terms[at : at + 4]
        if not (first is last and (first.figure or first.start == claim.verb_at))
        and claim.text.count(" ", first.start, last.end) < _LONGEST_NAME_WORDS
        and not first.start < claim.verb_at < last.end
    ]
    runs.sort(key=lambda run: (not run[1].is_name, run[0].start - run[1].end))
    names = {}
    for first, last in runs:
        name = claim.text[first.start : last.end]
        names[name] = (first.start, last.end)
        if not last.is_name and name.endswith("s"):
            stem, space, noun = name.lower().rpartition(" ")
            one = singular(noun) if can_be(noun, "NNS") else noun[:-1]
            names[stem + space + one] = (first.start, last.end)
    return names


def _links(names: dict[str, tuple[int, int]], passages: Sequence[Passage]) -> dict[str, str]:
    """The names that have an article, by key, without the "Liberty" of "Statue of Liberty"."""
    titles = set().union(*map(_names_of, passages))
    found = {name: span for name, span in names.items() if name_key(name) in titles}
    return {
        name_key(name): name
        for name, (start, end) in found.items()
        if not any(a <= start and end <= b and b - a > end - start for a, b in found.values())
    }


def _names_of(passage: Passage) -> set[str]:
    return {name_key(name) for name in (passage.title, *passage.aliases)}


def _subject(passage: Passage) -> str:
    return passage.title.partition(" (")[0]


def _lines(passages: Sequence[Passage], links: dict[str, str]) -> Iterator[Line]:
    """Each passage's sentences, linked to the claim's subject where their article is on it.

    `passages` are from one search, so the most prominent namesake comes first.
    """
    met: Counter[tuple[str, str]] = Counter()
    namesakes: dict[str, bool] = {}
    openings: dict[str, str] = {}
    for passage in passages:
        key = max(sorted(_names_of(passage) & links.keys()), key=len, default="")
        link = links.get(key, "")
        if passage.position == 0:
            met[key, passage.source.name] += 1
            is_lesser = met[key, passage.source.name] > 1 or " (" in passage.title
            # A common noun is only a loose alias of another: "clay" is one of "mud".
            is_loose = passage.title.islower() and name_key(passage.title) != key
            namesakes[passage.title] = bool(key) and (is_lesser or is_loose)
            openings[passage.title] = without_asides(passage.text)
        if "disambiguation" in passage.title or "may refer to" in passage.text[:120]:
            continue
        subject = forms_in(_subject(passage))
        for at, text in enumerate(_standing_alone(passage, openings.get(passage.title, ""))):
            forms = forms_in(text)
            is_opening = passage.position == at == 0
            is_named = any(not is_small(word) for word in forms & subject)
            if link and (is_named or passage.position < LEAD_PASSAGES):
                forms |= forms_in(link)
            yield Line(text, passage, link, namesakes.get(passage.title, False), is_opening, forms)


def _standing_alone(passage: Passage, opening: str) -> Iterator[str]:
    subject = _subject(passage)
    if re.match(rf"The \"?{re.escape(subject)}\b", opening):
        subject = f"The {subject}"
    # "The tower" is the Eiffel Tower in an article that opens by calling it one.
    defined_as = re.split(r" (?:by|in|on|of|that|which|who|from) |\. ", opening)[0].split()
    nouns = {*subject.lower().split(), *defined_as[-1:]}
    for sentence in sentences(passage.text):
        text = without_asides(sentence)
        text = " ".join(re.sub(r'["“”]', "", text).replace("’", "'").split())
        if passage.position < LEAD_PASSAGES:
            if found := _PRONOUN.match(text):
                name = re.sub("^The ", "the ", subject) if found[1] else subject
                text = f"{found[1]}{name}{'' if found[2] else chr(39) + 's'} {text[found.end() :]}"
            elif (found := _THE_THING.match(text)) and found[1] in nouns and subject[:4] == "The ":
                text = subject + text[found.end() :]
        yield text
    if passage.position == 0 and (life := _LIFESPAN.search(passage.text[:250])):
        yield f"{subject} was born in {life[1]} and died in {life[2]}."
