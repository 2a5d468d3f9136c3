"""The writer's examples, from the model-written, model-labelled rows in `rows/`.

A question's row is `KIND | question`. After `one` or `several` may come an answer and the sentence
that states it, after `define` the term, and after `claim` the statement that a yes asserts.

A claim's row is `claim | TEST`. The test is `also`, `changes`, `here`, `not:` with what is denied,
or questions that have one answer, each with the claim's own, joined by ` ; `.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from carl_kiosk.models.talk_format import SEPARATOR, uncapitalised, writer_input
from training.subjects import in_the_same_case, renamed, scored_subjects, strange_names
from training.t5 import Example

_FOLDER = Path(__file__).with_name("rows")
#: Most questions have one answer, which is soon learnt.
_PLAIN_KINDS_SHARE = 0.4
#: Some recognisers give no capitals.
_LOWER_CASE_SHARE = 0.12


def passes(data: Path, seed: int, count: int) -> list[list[Example]]:
    random, names = Random(seed), strange_names(data)
    questions, claims = _rows("questions"), _rows("claims")

    def one_pass() -> Iterator[Example]:
        for row in questions:
            yield from _of_question(_as_heard(renamed(row, names, random), random), random)
        for row in claims:
            yield from _of_claim(_as_heard(renamed(row, names, random), random), random)

    return [list(one_pass()) for _ in range(count)]


def _rows(name: str) -> list[list[str]]:
    scored = scored_subjects()
    texts = (path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob(f"{name}-*.txt")))
    lines = (line for text in texts for line in text.splitlines())
    return [line.split(" | ") for line in lines if not scored.search(line)]


def _as_heard(row: Sequence[str], random: Random) -> Sequence[str]:
    return [part.lower() for part in row] if random.random() < _LOWER_CASE_SHARE else row


def _of_question(row: Sequence[str], random: Random) -> Iterator[Example]:
    kind, question, *rest = row
    if kind != "one" or not rest or random.random() < _PLAIN_KINDS_SHARE:
        words = [_copied(rest[0], question)] if len(rest) == 1 else []
        yield writer_input("kind", question), ": ".join([kind, *words])
    if len(rest) > 1:
        answer, statement = rest
        yield writer_input("state", question, answer), _copied(statement, question, answer)


def _of_claim(row: Sequence[str], random: Random) -> Iterator[Example]:
    claim, test = row
    has_questions = "? " in test
    if has_questions:
        yield writer_input("test", claim), _copied(test, claim)
    if not has_questions or random.random() < _PLAIN_KINDS_SHARE:
        yield writer_input("sort", claim), "one" if has_questions else _copied(test, claim)
    if has_questions and random.random() < _PLAIN_KINDS_SHARE / 3:
        question, _, _ = random.choice(test.split(SEPARATOR)).rpartition("? ")
        yield writer_input("kind", f"{question}?"), "one"


def _copied(wanted: str, first: str, *rest: str) -> str:
    return in_the_same_case(wanted, " ".join([uncapitalised(first), *rest]))
