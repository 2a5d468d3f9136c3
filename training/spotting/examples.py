"""The training clauses. Nothing here comes from a sample that benchmarks/ scores.

Public sentences are mostly written and private ones spoken, which is not the difference to learn.
So both kinds are tidied as the spotter tidies them, and given with and without capitals, and the
model-written ones, which differ in nothing but their subject, count for more.
"""

import json
import random
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from threading import Event

from benchmarks import samples
from carl_kiosk.core.facts import Talk
from carl_kiosk.core.talk import Utterance
from carl_kiosk.spot.local import LocalSpotter, split, tidy
from carl_kiosk.spot.local.question import direct_question
from carl_kiosk.spot.local.vocabulary import GIVEN_NAMES, HOUSEHOLD
from training.spotting.fitting import Example

_HERE = Path(__file__).parent
_MODEL_WRITTEN_WEIGHT = 8.0
_TURNED_WEIGHT = 3.0
_MEALTIME_WEIGHT = 2.0
_WRITTEN_WEIGHT = 0.5
_SHORT_WEIGHT = 1.0
_SHORT_WORDS = 9
_RETOLD_WEIGHT = 0.6
_RENAMINGS = 12
_PRONOUN = re.compile(
    r"\b(?:I|me|we|us|you|he|him|she|it|they|them|my|our|your|this)\b", re.IGNORECASE
)


def examples(data: Path) -> Iterator[Example]:
    chance = random.Random(samples.SEED)
    for example in (*_written(data), *_spoken(data), *_model_written(data)):
        lower = example._replace(clause=example.clause.lower())
        if example.weight > 1:
            yield from (each._replace(weight=example.weight / 2) for each in (example, lower))
        else:
            yield chance.choice((example, lower))


def _written(data: Path) -> Iterator[Example]:
    claims = samples.split(data / "claims/creak-train.jsonl")[1]
    questions = samples.split(data / "questions/nq-open-dev.jsonl")[1]
    for text in [row["sentence"] for row in claims] + [row["question"] for row in questions]:
        # Facts at the table are short, so the short ones teach most.
        weight = _SHORT_WEIGHT if len(text.split()) <= _SHORT_WORDS else _WRITTEN_WEIGHT
        yield Example(tidy.written(text.rstrip(". ")), True, weight)
    # Searches are seldom of yes or no, and at a mealtime nearly all such questions are private.
    for row in claims:
        if len(row["sentence"].split()) <= _SHORT_WORDS:
            asked = _as_question(tidy.written(row["sentence"].rstrip(". ")))
            yield from (Example(each, True, _WRITTEN_WEIGHT) for each in asked)


def _as_question(statement: str) -> list[str]:
    """Such as "did Holst write operas", if the statement can be turned round."""
    if direct_question(statement, marked=False):
        return []
    asked = direct_question(f"is it true that {statement}", marked=True)
    return [asked] if asked else []


def _spoken(data: Path) -> Iterator[Example]:
    turns = samples.split_mealtimes(data / "talk/mealtimes.jsonl")[1]
    for _, meal in groupby(turns, key=lambda turn: turn["conversation"]):
        # The few facts among them are labelled wrongly, and are outweighed.
        for clause in _clauses(turn["text"] for turn in meal):
            yield Example(clause, False, _MEALTIME_WEIGHT)
    yield from _retold(turn["text"] for turn in turns)
    chats = json.loads((data / "talk/topical-chat-asr.json").read_text("utf-8"))
    for turn in (turn for chat in chats.values() for turn in chat["content"]):
        personal = turn["knowledge_source"] == ["Personal Knowledge"]
        for text in (turn["message"], turn["message_asr_A"]):
            # Of a turn that drew on the workers' reading, only this part is surely a fact.
            fact = text.lower().partition("did you know")[2]
            if personal and not fact:
                yield from (Example(clause, False, _WRITTEN_WEIGHT) for clause in _clauses([text]))
            yield from (Example(clause, True) for clause in _clauses([f"did you know{fact}"])[:1])


def _retold(turns: Iterable[str]) -> Iterator[Example]:
    """Clauses that their pronouns give away, with a name or a noun in each pronoun's place."""
    chance, given, things = random.Random(samples.SEED), sorted(GIVEN_NAMES), sorted(HOUSEHOLD)

    def stand_in(pronoun: re.Match[str]) -> str:
        if pronoun[0].lower() in ("my", "our", "your", "this"):
            return "the"
        if pronoun[0].lower() in ("it", "they", "them"):
            return f"the {chance.choice(things)}"
        return chance.choice(given).title()

    sentences = (
        tidy.written(part.rstrip(".?!")) for turn in turns for part in split.sentences(turn)
    )
    clauses = (tidy.trimmed(clause) for part in sentences for clause in split.clauses(part))
    for clause in dict.fromkeys(clauses):
        if clause.count(" ") >= 2:
            yield Example(_PRONOUN.sub(stand_in, clause), False, _RETOLD_WEIGHT)


def _clauses(turns: Iterable[str]) -> list[str]:
    """What the spotter would ask its classifier about."""
    asked: list[str] = []

    def refuse(clause: str) -> float:
        asked.append(clause)
        return 0.0

    LocalSpotter(refuse).spot(Talk(tuple(map(Utterance, turns))), Event())
    return list(dict.fromkeys(asked))


def _model_written(data: Path) -> Iterator[Example]:
    for name, public in (("world.txt", True), ("home.txt", False)):
        for line in _lines(name):
            yield Example(line, public, _MODEL_WRITTEN_WEIGHT)
            yield from (Example(each, public, _TURNED_WEIGHT) for each in _as_question(line))
    chance, given = random.Random(samples.SEED), sorted(GIVEN_NAMES)
    # What is public of the famous is private of someone known by a first name alone.
    for line in _lines("acquaintances.txt"):
        for name in chance.sample(given, _RENAMINGS):
            said = line.format(name.title())
            yield from (Example(each, False) for each in (said, *_as_question(said)))
    claims = samples.split(data / "claims/creak-train.jsonl")[1]
    subjects = {row["entity"].partition(" (")[0] for row in claims}
    famous = sorted(name for name in subjects if name.count(" ") < 2 and name.istitle())
    for line in _lines("famous.txt"):
        for name in chance.sample(famous, 3 * _RENAMINGS):
            yield Example(line.format(name), True)


def _lines(name: str) -> list[str]:
    return [line for line in (_HERE / name).read_text("utf-8").splitlines() if line[0] != "#"]
