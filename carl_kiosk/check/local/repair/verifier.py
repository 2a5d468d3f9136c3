"""Verifying a claim against prose.

An entailment model finds a contradiction wherever a sentence is merely about something else. So a
claim is corrected only if it can be repaired: one term is blanked and filled from the source, and
the source must contradict the claim, agree with the repair, and nowhere support the claim.
"""

from collections.abc import Mapping, Sequence

from carl_kiosk.check.local.checker import Explain
from carl_kiosk.check.local.confidence import Scale
from carl_kiosk.check.local.repair.claim import Claim, read_claim
from carl_kiosk.check.local.repair.findings import ENTAILED, REPAIRED, Entails, Finding, Inquiry
from carl_kiosk.check.local.repair.lines import gather
from carl_kiosk.check.local.repair.places import Atlas
from carl_kiosk.check.local.repair.terms import Lexicon
from carl_kiosk.core.facts import Outcome, Verdict
from carl_kiosk.knowledge.almanac import Almanac
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.knowledge.thesaurus import Thesaurus

SCALES = (ENTAILED, REPAIRED)


def likeliest(findings: Sequence[Finding], scales: Mapping[str, Scale]) -> tuple[Finding, float]:
    """The finding with the highest confidence, and that confidence."""
    weighed = [(each, scales[each.scale].confidence(each.signals)) for each in findings]
    return max(weighed, key=lambda pair: pair[1])


def _outcome(claim: Claim, finding: Finding) -> Outcome:
    if claim.believed is None:
        return Outcome.ANSWER
    if finding.is_near:
        return Outcome.UNVERIFIABLE
    if finding.holds != claim.believed:
        return Outcome.CORRECTION
    return Outcome.CORRECT if claim.is_whole else Outcome.UNVERIFIABLE


class ClaimVerifier:
    """Weighs claims, replies in whole sentences, and questions of yes or no."""

    def __init__(
        self, sources: Sources, almanac: Almanac, thesaurus: Thesaurus, model: Entails
    ) -> None:
        self._sources = sources
        self._lexicon = Lexicon(Atlas(almanac), thesaurus)
        self._model = model
        self._scales = {name: Scale.named(name) for name in SCALES}

    def weigh(self, question: str, answer: str | None, explain: Explain) -> Verdict | None:
        claim = read_claim(question, answer)
        findings = self.findings(claim, explain) if claim else []
        if not (claim and findings):
            return None
        best, confidence = likeliest(findings, self._scales)
        passage = best.line.passage
        return Verdict(
            _outcome(claim, best),
            best.text,
            (passage.source,),
            passage=passage.text,
            confidence=confidence,
        )

    def findings(self, claim: Claim, explain: Explain) -> list[Finding]:
        """All that `weigh` chooses from, and that the scales are fitted on."""
        terms = self._lexicon.terms(claim.text)
        if len(terms) < 2:
            explain(f"“{claim.text}” says too little to be looked up.")
            return []
        lines = gather(claim, terms, self._sources)
        titles = dict.fromkeys(line.passage.title for line in lines if line.link)
        explain(f"The claim “{claim.text}” links to {', '.join(titles) or 'no article'}.")
        return Inquiry(claim, lines, self._lexicon, self._model, explain).findings()
