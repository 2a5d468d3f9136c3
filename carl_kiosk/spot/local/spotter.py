"""The pipeline: each utterance is read in the light of the few before it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event

from carl_kiosk.core.facts import Fact, Spot, Talk
from carl_kiosk.core.talk import Utterance
from carl_kiosk.spot.local import (
    claim,
    household,
    mend,
    private,
    refer,
    sincerity,
    split,
    sums,
    tidy,
)
from carl_kiosk.spot.local.classifier import Classifier
from carl_kiosk.spot.local.ellipsis import follow_up
from carl_kiosk.spot.local.lexicon import lexicon
from carl_kiosk.spot.local.question import direct_question, is_yes_or_no
from carl_kiosk.spot.local.reply import reply, restates
from carl_kiosk.spot.local.topics import Mention, mentions
from carl_kiosk.spot.local.words import bare, capitalised, is_content, plain

#: How many earlier utterances are read again for what they asked and mentioned.
_CONTEXT_UTTERANCES = 4
#: For how many utterances after its own a topic or a question can be taken up.
_REACH_UTTERANCES = 3
#: How sure the classifier must be. docs/measurements.md has what this lets through.
_LIKELY = 0.45
#: The same, for a claim that was cut from a ramble or rests on a guess at a pronoun's meaning,
#: and for a question of yes or no, which at a meal is seldom about the world.
_VERY_LIKELY = 0.75
#: The same, for what has the form of a plan, an opinion or a passing remark.
_CERTAIN = 0.93
#: A bare "yes" or "three" is a reply only so soon after its question.
_REPLY_UTTERANCES = 2

#: From 0 to 1, how likely a clause is to be about the world.
Judge = Callable[[str], float]


class LocalSpotter:
    def __init__(self, judge: Judge | None = None) -> None:
        lexicon()  # Loaded now, so that the first utterance does not wait for it.
        self._judge = judge or Classifier.load()

    def spot(self, talk: Talk, cancelled: Event) -> list[Spot]:
        reader = self._reader(talk.facts)
        for utterance in talk.earlier[:-_CONTEXT_UTTERANCES]:
            for sentence in split.sentences(utterance.text):
                reader.household |= household.introduced(tidy.written(sentence))
        for utterance in talk.earlier[-_CONTEXT_UTTERANCES:]:
            reader.read(utterance)
        reader.spots.clear()
        for utterance in talk.new:
            reader.read(utterance)
        return [_with_borrowed_doubt(spot, talk) for spot in reader.spots]

    def _reader(self, facts: tuple[Fact, ...]) -> "Reader":
        return Reader(self._judge, facts)


@dataclass(slots=True)
class Reader:
    """What a listener keeps in mind through one stretch of talk."""

    judge: Judge
    facts: tuple[Fact, ...]
    spots: list[Spot] = field(default_factory=list)
    household: set[str] = field(default_factory=set)
    topics: list[Mention] = field(default_factory=list)
    topics_age: int = 0
    #: The latest question or claim, while it can still be answered, corrected or followed up.
    last: Spot | None = None
    last_age: int = 0
    in_story: bool = False
    previous_sentence: str = ""

    def read(self, utterance: Utterance) -> None:
        self._grow_older()
        sentences = split.sentences(utterance.text)
        whole = " ".join(map(tidy.written, sentences)).rstrip(".")
        story = sincerity.is_make_believe(whole)
        sincere = not (story or self.in_story or sincerity.is_disowned(whole))
        self.in_story = story
        for sentence in sentences:
            self.household |= household.introduced(tidy.written(sentence))
        for sentence in sentences:
            self._read_sentence(sentence, utterance, sincere=sincere)

    def _grow_older(self) -> None:
        self.topics_age += 1
        self.last_age += 1
        if self.topics_age > _REACH_UTTERANCES:
            self.topics = []
        if self.last_age > _REACH_UTTERANCES:
            self.last = None

    def _read_sentence(self, sentence: str, utterance: Utterance, *, sincere: bool) -> None:
        marked = sentence.endswith("?")
        spoken = sentence.rstrip(".?!;, ")
        text = tidy.written(spoken)
        if self._take_up(text, utterance) or self._calculate(spoken, utterance, marked=marked):
            return
        untagged = tidy.without_tag(text)
        mended = mend.mended(untagged) or ""
        clauses = split.clauses(claim.straightened(tidy.trimmed_start(mended)))
        rambling = len(clauses) > 2
        for clause in clauses:
            if self._answer(clause, utterance):
                continue
            if asked := direct_question(clause, marked=marked and untagged == text):
                self._ask(asked, utterance)
            else:
                self._state(tidy.without_tag(clause), utterance, sincere=sincere, rambling=rambling)

    def _take_up(self, text: str, utterance: Utterance) -> bool:
        """Deal with a sentence that leans on the last spot: a reply, correction or follow-up."""
        if self.last is None:
            return False
        stated = _statement_of(self.last)
        if asked := follow_up(text, stated or self.last.question.rstrip("?")):
            self._ask(asked, utterance)
            return True
        if stated is None:
            return self._answer(mend.afterthought(text) or tidy.without_tag(text), utterance)
        if mend.takes_back(text) and self.last in self.spots:
            self.spots.remove(self.last)
            return True
        fragment = mend.afterthought(text)
        corrected = mend.replaced(stated, fragment) if fragment else None
        # Most of it has been judged once already.
        if corrected is None or not self._is_public(corrected, _LIKELY / 2):
            return False
        number = self.last.amends or self._number_of(self.last)
        if self.last in self.spots:
            self.spots.remove(self.last)
        self._keep(Spot.claim(capitalised(corrected), utterance, number))
        return True

    def _calculate(self, spoken: str, utterance: Utterance, *, marked: bool) -> bool:
        sentence = tidy.trimmed(tidy.without_short_tag(tidy.without_fillers(spoken)))
        text = sums.carried_over(sentence, self.previous_sentence)
        self.previous_sentence = sentence
        if sums.states_sum(text):
            if stated := mend.mended(text):
                self._keep(Spot.claim(capitalised(stated), utterance))
        elif sums.asks_sum(text + "?" * marked):
            self._keep(Spot(f"{capitalised(text)}?", None, utterance))
        else:
            return False
        self.topics = []
        return True

    def _ask(self, question: str, utterance: Utterance) -> None:
        likely = _VERY_LIKELY if is_yes_or_no(question) else _LIKELY
        if text := self._standing_alone(question, likely):
            self._keep(Spot(f"{text}?", None, utterance))
        else:
            # Whatever is said next answers this question, and not the one before.
            self.last = None

    def _answer(self, clause: str, utterance: Utterance) -> bool:
        if self.last is None or _statement_of(self.last) or self.last_age > _REPLY_UTTERANCES:
            return False
        answer = reply(clause, self.last.question)
        if answer is None or self.household.intersection(answer.lower().split()):
            return False
        self._keep_answer(self.last, answer, utterance)
        asked_who = self.last.question.startswith("Who ")
        others = [
            replace(topic, personal=topic.personal and not asked_who) for topic in self.topics
        ]
        self.topics = [*others, *mentions(answer, public=False)]
        return True

    def _state(self, clause: str, utterance: Utterance, *, sincere: bool, rambling: bool) -> None:
        stated = claim.statement(clause)
        leans = stated is not None and refer.has_pronoun(stated)
        likely = _VERY_LIKELY if leans or rambling else _LIKELY
        if stated is None or (leans and not private.is_informative(stated)):
            self._notice(tidy.trimmed(clause), public=False)
        elif (text := self._standing_alone(stated, likely)) and sincere:
            if self.last and not _statement_of(self.last) and restates(text, self.last.question):
                self._keep_answer(self.last, text, utterance)
            else:
                self._keep(Spot.claim(text, utterance))

    def _standing_alone(self, clause: str, likely: float) -> str | None:
        """The clause with its references resolved, if they can be and it is public."""
        text = refer.resolved(clause, self.topics)
        if text and self._is_public(text, likely):
            self._notice(text, public=True)
            return capitalised(text)
        if not (refer.has_pronoun(clause) and self.topics and text):
            # Otherwise the talk is still about what the pronoun stands for.
            self._notice(clause, public=False)
        return None

    def _is_public(self, text: str, likely: float) -> bool:
        """Whether a stranger with a library could settle the question or statement."""
        if private.is_empty(text) or private.is_private(text) or sincerity.is_playful(text):
            return False
        likely = _CERTAIN if private.seems_passing(text) else likely
        return not household.is_meant(text, self.household) and self.judge(text) >= likely

    def _notice(self, clause: str, *, public: bool) -> None:
        if clause and (topics := mentions(clause, public=public)):
            self.topics, self.topics_age = topics, 0

    def _keep_answer(self, asked: Spot, answer: str, utterance: Utterance) -> None:
        number = asked.amends or self._number_of(asked)
        # The ledger's wording stands: the question may have been spotted with more context.
        question = next((f.question for f in self.facts if f.number == number), asked.question)
        self._keep(Spot(question, answer, utterance, number))

    def _keep(self, spot: Spot) -> None:
        self.spots.append(spot)
        self.last, self.last_age = spot, 0

    def _number_of(self, spot: Spot) -> int | None:
        worded = [fact for fact in self.facts if fact.question == spot.question]
        # A fact's utterance may carry borrowed doubt.
        said = replace(spot.utterance, doubtful=())
        heard = [fact for fact in self.facts if replace(fact.utterance, doubtful=()) == said]
        if worded:
            return worded[-1].number
        return heard[0].number if len(heard) == 1 and spot not in self.spots else None


def _statement_of(spot: Spot) -> str | None:
    """A claim's sentence, or None for a question and its reply."""
    if spot.answer and Spot.claim(spot.answer, spot.utterance).question == spot.question:
        return spot.answer.rstrip(".")
    return None


def _with_borrowed_doubt(spot: Spot, talk: Talk) -> Spot:
    """A word that may have been misheard is no surer for being brought back by a pronoun."""
    wording = _statement_of(spot) or f"{spot.question} {spot.answer or ''}"
    borrowed = set(plain(wording)) - set(plain(spot.utterance.text[: split.MAX_CHARACTERS]))
    doubted = [
        bare(word)
        for other in (*talk.earlier, *talk.new)
        if other.is_doubtful
        # Of an utterance that is doubtful as a whole, every word is.
        for word in (
            other.text[: split.MAX_CHARACTERS].split()
            if replace(other, doubtful=()).is_doubtful
            else other.doubtful
        )
        if any(is_content(part) and {part, f"{part}s"} & borrowed for part in plain(word))
    ]
    if not doubted:
        return spot
    doubtful = tuple(dict.fromkeys([*spot.utterance.doubtful, *doubted]))
    return replace(spot, utterance=replace(spot.utterance, doubtful=doubtful))
