"""The agents of the trusted corpus."""

from collections.abc import Callable, Sequence
from itertools import chain

from carl_kiosk.check import Checker
from carl_kiosk.check.local.checker import LocalChecker, Step
from carl_kiosk.check.retrieval import query_for
from carl_kiosk.core.facts import Fact, Outcome
from carl_kiosk.knowledge import Evidence
from carl_kiosk.knowledge.online.allowlist import AllowList
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.modes.debate.agents import Errand
from carl_kiosk.modes.debate.reader import Reader, as_items, weigh


class KnowledgeAgent:
    """Carl's own knowledge, with its tables and its calculator."""

    def __init__(
        self,
        exact: Sequence[Step],
        checker: Callable[[], Checker],
        sources: Sources,
        reader: Reader,
    ) -> None:
        """`checker` gives the one that also reads prose, and is not called until it is needed."""
        self._exact = exact
        self._checker = checker
        self._sources = sources
        self._reader = reader

    def run(self, errand: Errand) -> None:
        errand.is_on_device = True
        # The verdict comes first: on a slow machine there may be no time for the rest.
        verdict = weigh(errand, self._checker() if errand.weighs else LocalChecker(self._exact))
        is_settled = verdict.outcome in (Outcome.CORRECT, Outcome.CORRECTION)
        is_exact = verdict.confidence is None
        if errand.dropped.is_set() or (is_settled and (errand.weighs or is_exact)):
            return
        # The order may itself be a sum, or a question that a table answers.
        order = Fact(errand.fact.number, errand.order.text, None, errand.fact.utterance)
        answers = (step.settle(order) for step in self._exact)
        if answer := next(filter(None, answers), None):
            errand.items += as_items(answer)
        self._reader.pick(errand, [*chain(*self._sources.search(query_for(errand.order.text)))])


class ServiceAgent:
    """A corpus on the network, such as Vectara. One on the web is held to the allow-list."""

    def __init__(self, service: Evidence, reader: Reader, allowed: AllowList | None = None) -> None:
        self._service = service
        self._allowed = allowed
        self._reader = reader

    def run(self, errand: Errand) -> None:
        found = self._service.search(query_for(errand.order.text))
        if self._allowed is not None:
            found = [each for each in found if self._allowed.admits(each.source.url)]
        self._reader.study(errand, found)
