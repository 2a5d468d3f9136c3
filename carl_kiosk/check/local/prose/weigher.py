"""From a fact to its likeliest verdict, by what kind of thing was asked or said."""

import re
from collections.abc import Iterator
from dataclasses import replace

from carl_kiosk.check.local.checker import Explain
from carl_kiosk.check.local.headings import framed
from carl_kiosk.check.local.prose.answers import Answerer
from carl_kiosk.check.local.prose.claims import Verifier
from carl_kiosk.check.local.prose.closest import closest
from carl_kiosk.check.local.prose.definitions import definition
from carl_kiosk.check.local.prose.finding import Finding, Inquiry
from carl_kiosk.check.local.prose.rebuttals import Rebutter
from carl_kiosk.check.local.prose.writer import Kind, Reply, Sense, Writer
from carl_kiosk.check.retrieval import Retriever
from carl_kiosk.core.facts import Fact, Gap, Outcome, Verdict
from carl_kiosk.core.judgement import VoiceCommand
from carl_kiosk.english.keywords import keywords, overlap
from carl_kiosk.english.prose import capitalised
from carl_kiosk.english.words import is_english
from carl_kiosk.knowledge.almanac import Almanac
from carl_kiosk.knowledge.starter.synsets import SOURCE as DICTIONARY
from carl_kiosk.models.entailer import Entailer
from carl_kiosk.models.reader import Reader

#: Longer than anything that a table asks, and than the models can read.
_MOST_CHARS = 300
_YES, _NO = re.compile(r"(?i)(?:yes|yeah|yep|yup)\W*$"), re.compile(r"(?i)(?:no|nope|nah)\W*$")
_OPPOSITES = {Outcome.CORRECT: Outcome.CORRECTION, Outcome.CORRECTION: Outcome.CORRECT}
#: If their own steps cannot serve these, a sentence that seems to is sure to be wrong.
_NOT_IN_PROSE = (
    *(VoiceCommand.SPELL, VoiceCommand.ALIVE, VoiceCommand.MORE),
    *(VoiceCommand.TIME, VoiceCommand.DATE, VoiceCommand.OFFSET),
)
#: Two Winston Churchills were born three years apart, and no source has every namesake.
_OF_A_LIFE = re.compile(r"\b(?:born|died?)\b.*\b(?:\d{3,4}|\w+teen)\b")


class Prose:
    """A Weigher. Any thread may use it. Raises Fault if no source is working."""

    def __init__(
        self,
        retriever: Retriever,
        almanac: Almanac,
        reader: Reader,
        writer: Writer,
        entailer: Entailer,
    ) -> None:
        self._retriever = retriever
        self._almanac = almanac
        self._writer = writer
        self._answerer = Answerer(reader, writer, entailer)
        self._verifier = Verifier(self._answerer, Rebutter(reader, entailer), writer, entailer)

    def weigh(self, fact: Fact, explain: Explain) -> Verdict | None:
        best = max(self.findings(fact, explain), key=lambda each: each.confidence, default=None)
        if best is None or not (text := framed(best.text, best.passage)):
            return None
        return replace(best.passage.verdict(best.outcome, text), confidence=best.confidence)

    def instead(self, fact: Fact) -> Verdict | None:
        if not _is_readable(fact):
            return None
        read = self._writer.of_claim if fact.is_claim else self._writer.of_question
        sense = read(fact.wording if fact.is_claim else fact.question)
        if fact.command is VoiceCommand.OTHER or sense.kind is Kind.HERE:
            return Verdict(Outcome.UNVERIFIABLE, gap=Gap.HOUSEHOLD)
        if fact.command is VoiceCommand.AGE:
            return None
        if sense.kind is Kind.CHANGES:
            return Verdict(Outcome.UNVERIFIABLE, gap=Gap.TOO_RECENT)
        # The online sources have been asked once already.
        inquiry = replace(self._inquiry(fact, lambda _: None), stays_on_device=True)
        return closest(fact.wording, inquiry)

    def findings(self, fact: Fact, explain: Explain) -> Iterator[Finding]:
        if not _is_readable(fact):
            return iter(())
        inquiry = self._inquiry(fact, explain)
        if fact.errand and fact.command is VoiceCommand.DEFINE:
            term, said = fact.errand.term, fact.utterance.text
            is_word = not _is_of_a_name(term, said)
            if is_word and (defined := definition(term, said, self._almanac, inquiry)):
                return iter([defined])
        if fact.is_claim:
            return self._of_claim(fact.wording, inquiry)
        sense = self._writer.of_question(fact.question)
        inquiry = _suited(inquiry, sense)
        if sense.kind is Kind.YES_OR_NO:
            return self._of_yes_or_no(sense.words, fact.answer, inquiry)
        if fact.answer is None:
            return self._of_question(fact.question, sense, inquiry)
        return self._of_reply(Reply(fact.question, fact.answer.rstrip(".!")), sense, inquiry)

    def _inquiry(self, fact: Fact, explain: Explain) -> Inquiry:
        talk = " ".join(turn.text for turn in fact.context)
        is_for_documents = fact.command is VoiceCommand.CURRENT
        return Inquiry(self._retriever, explain, talk, not fact.is_claim, is_for_documents)

    def _of_question(self, question: str, sense: Sense, inquiry: Inquiry) -> Iterator[Finding]:
        if sense.kind is Kind.DEFINITION and not _is_of_a_name(sense.words, question):
            defined = definition(sense.words, question, self._almanac, inquiry)
            yield from filter(None, [defined])
            # What is left may be a description, such as "What is a baby goat?".
            if defined or len(keywords(sense.words)) < 2 or inquiry.retriever.openings(sense.words):
                return
        finds = self._answerer.finds(question, inquiry)
        for answer in self._answerer.answers(question, finds, is_sole=sense.has_one_answer):
            passage = answer.find.excerpt.hit.passage
            yield Finding(Outcome.ANSWER, answer.banner, passage, "answers", answer.signals)

    def _of_reply(self, reply: Reply, sense: Sense, inquiry: Inquiry) -> Iterator[Finding]:
        is_sentence = overlap(reply.question, reply.said) > 0.5 and len(reply.said.split()) > 3
        if is_sentence:
            return self._of_claim(f"{reply.said}.", inquiry)
        if not (claim := self._writer.statement(reply.question, reply.said)):
            inquiry.explain("The reply does not fit the question.")
            return iter(())
        # A public question may get a private reply: "Who plays the oboe?" "My cousin Sarah."
        if self._writer.of_claim(claim).may_be_private:
            inquiry = replace(inquiry, stays_on_device=True)
        return self._verifier.findings(claim, [reply] if sense.has_one_answer else [], inquiry)

    def _of_yes_or_no(self, claim: str, reply: str | None, inquiry: Inquiry) -> Iterator[Finding]:
        if reply is None:
            findings = self._of_claim(claim, inquiry)
            return (replace(each, outcome=Outcome.ANSWER) for each in findings)
        if _NO.match(reply):
            return map(_opposite, self._of_claim(claim, inquiry))
        return self._of_claim(claim, inquiry) if _YES.match(reply) else iter(())

    def _of_claim(self, claim: str, inquiry: Inquiry) -> Iterator[Finding]:
        sense = self._writer.of_claim(claim)
        is_denial = sense.kind is Kind.DENIAL
        if is_denial:
            claim = f"{capitalised(sense.words).rstrip('.')}."
            sense = self._writer.of_claim(claim)
        replies = self._writer.replies(claim) if sense.kind is not Kind.SEVERAL else []
        for finding in self._verifier.findings(claim, replies, _suited(inquiry, sense)):
            ruling = _opposite(finding) if is_denial else finding
            is_unasked_correction = ruling.outcome is Outcome.CORRECTION and not inquiry.is_asked
            if is_unasked_correction and _OF_A_LIFE.search(claim):
                inquiry.explain("The year of a birth or a death may be a namesake's.")
            elif not is_denial or _may_rule_on_denial(finding, claim):
                yield ruling


def _is_of_a_name(term: str, question: str) -> bool:
    """What a name means is not what it names."""
    is_common = term.islower() or (question.startswith(term) and is_english(term))
    return "mean" in question and not is_common


def _is_readable(fact: Fact) -> bool:
    is_short = len(fact.wording) <= _MOST_CHARS
    return is_short and bool(keywords(fact.wording)) and fact.command not in _NOT_IN_PROSE


def _may_rule_on_denial(finding: Finding, denied: str) -> bool:
    """Only the subject's own article refutes one, and "It has" is no answer to "It hasn't".

    People mostly deny the loose and the old usage that a dictionary records: a peanut is no nut.
    """
    if finding.outcome is not Outcome.CORRECT:
        return True
    is_plain = finding.signals["linked"] and not finding.signals["qualifier_added"]
    return bool(is_plain) and finding.text != denied and finding.passage.source != DICTIONARY


def _suited(inquiry: Inquiry, sense: Sense) -> Inquiry:
    """Each reading of the words can only add a caution."""
    if sense.is_for_documents:
        inquiry.explain("It is about the household or the present, so only documents are read.")
        inquiry = replace(inquiry, is_for_documents=True)
    if sense.may_be_private:
        inquiry = replace(inquiry, stays_on_device=True)
    return replace(inquiry, doubt=max(inquiry.doubt, sense.doubt))


def _opposite(finding: Finding) -> Finding:
    return replace(finding, outcome=_OPPOSITES.get(finding.outcome, finding.outcome))
