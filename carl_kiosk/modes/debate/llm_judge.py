"""The judge that is a language model, and asks for its evidence through function calls."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace

from carl_kiosk.check.llm.referee import Referee
from carl_kiosk.config.prompts import Prompts
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.facts import Outcome, Verdict
from carl_kiosk.core.ratings import Label
from carl_kiosk.core.wording import Phrase, joined
from carl_kiosk.english.quoting import quoted
from carl_kiosk.modes.debate import amounts, verdicts
from carl_kiosk.modes.debate.agent_pool import AgentPool, Report
from carl_kiosk.modes.debate.agents import Order, Tool, closest
from carl_kiosk.modes.debate.check_state import CheckState
from carl_kiosk.modes.debate.contract import read_order, write_report
from carl_kiosk.modes.debate.reply import LONGEST_REPLY, SIDES, Reply, item_id, read_reply, schema
from carl_kiosk.modes.debate.vetting import is_sound
from carl_kiosk.net.language_model import (
    Calling,
    Calls,
    Function,
    LanguageModel,
    NoFunctions,
    Prompt,
    Round,
    whole,
)
from carl_kiosk.net.sse import Json

log = logging.getLogger(__name__)

_MOST_CALLS = 6
#: For each call. Three such results fit the 4,096 tokens that a home server allows by default.
_MOST_ITEMS = 5
_MOST_ITEMS_IF_SMALL = 3
_LONGEST_SMALL_REPLY = 800
_DESCRIPTIONS = {
    Tool.CORPUS: "Search the trusted corpus: reference works, tables and a calculator.",
    Tool.WEB: "Search official and reputable sites on the web.",
    Tool.CONTEXT: "Check a claim for time frames and measures that do not match the evidence.",
}
_REQUEST = "Rate the claim by these results. Reply with the JSON object."
#: A small model heeds the end of a prompt, and little else.
_SMALL_REQUEST = (
    "Copy the sentence of the results that settles the claim as the rationale. Then give the "
    "label: True if it agrees with the claim, False if it does not. Reply with a JSON object of "
    "rationale, label and sources, which lists the id of that result."
)
_UNREADABLE = Phrase("The language model gave no verdict that Carl could read.")
_SOFTER = {Label.TRUE: Label.MOSTLY_TRUE, Label.FALSE: Label.MOSTLY_FALSE}

_Result = dict[str, object]


class ModelJudge:
    def __init__(
        self,
        model: LanguageModel,
        prompts: Prompts,
        engine: str,
        pool: AgentPool,
        *,
        is_small: bool = False,
        referee: Referee | None = None,
    ) -> None:
        """Raises Mistake if the owner's prompt cannot be read."""
        self._is_small, self._referee = is_small, referee
        self._model = model
        self._prompts = prompts
        self._instructions = prompts.text("rate", is_small=is_small)
        self._engine = engine
        self._pool = pool
        self._functions = tuple(map(_function, pool.tools))

    def rate(self, state: CheckState) -> Verdict:
        claim = f"Claim: {quoted(state.claim)}"
        prompt = Prompt(self._prompts.with_context(self._instructions), claim)
        text = self._with_functions(prompt, state) if self._functions else None
        if text is None:
            text = self._without_functions(prompt, state)
        log.debug("The judge wrote %r", text)
        return replace(self._verdict(text, state), engine=self._engine)

    def _with_functions(self, prompt: Prompt, state: CheckState) -> str | None:
        """Its last words. None if it cannot ask for evidence, or did not."""
        prompt = replace(prompt, functions=self._functions, calling=Calling.MUST)
        try:
            text, calls = self._turn(prompt, state)
        except NoFunctions:
            log.warning("The model takes no function calls, so Carl asks the agents for it")
            self._functions = ()
            return None
        if self._is_small and not calls:
            # It would waste half of each later claim's time in the same way.
            self._functions = ()
        while calls and prompt.calling is not Calling.MAY_NOT:
            rounds = (*prompt.rounds, Round(calls, self._answer(calls, state)))
            may_ask_again = len(rounds) == 1 and state.seconds_left > state.timing.agent_seconds
            calling = Calling.MAY if may_ask_again else Calling.MAY_NOT
            prompt = replace(prompt, rounds=rounds, calling=calling)
            text, calls = self._turn(prompt, state)
        return text if prompt.rounds else None

    def _without_functions(self, prompt: Prompt, state: CheckState) -> str | None:
        """None if there is nothing for a small model to rate it by."""
        if state.closed.is_set():
            return None
        orders = [Order(tool, state.claim) for tool in self._pool.tools]
        results = dict(zip(self._pool.tools, self._results(orders, state), strict=True))
        if not self._is_small:
            text = f"{prompt.text}\n\nResults: {quoted(results)}\n\n{_REQUEST}"
            return self._turn(replace(prompt, text=text), state)[0]
        best = closest(state.items)[:_MOST_ITEMS_IF_SMALL]
        if not (snippets := {item_id(i, state.items): i.exhibit.snippet for i in best}):
            return None
        evidence = "\n".join(f"{name}: {quoted(snippet)}" for name, snippet in snippets.items())
        text = f"{evidence}\n\n{prompt.text}\n\n{_SMALL_REQUEST}"
        return self._turn(replace(prompt, text=text, schema=schema(snippets)), state)[0]

    def _turn(self, prompt: Prompt, state: CheckState) -> tuple[str, Calls | None]:
        pieces = self._model.stream(prompt, state.closed)
        if not self._is_small:
            return whole(pieces, LONGEST_REPLY)
        # It may share this processor, and so is waited for as the agents on the device are.
        state.stop_clock()
        try:
            return whole(pieces, _LONGEST_SMALL_REPLY)
        finally:
            state.restart_clock()

    def _answer(self, calls: Calls, state: CheckState) -> tuple[_Result, ...]:
        """Every call must have its result, in order, even one that makes no sense."""
        orders: dict[int, Order] = {}
        results: dict[int, _Result] = {}
        for at, call in enumerate(calls.calls):
            try:
                if call.name not in self._pool.tools or len(orders) == _MOST_CALLS:
                    raise Mistake("There is no such function, or there were too many calls.")
                orders[at] = read_order(Tool(call.name), Json(call.arguments))
            except Mistake as mistake:
                results[at] = {"error": str(mistake)}
        results |= zip(orders, self._results(list(orders.values()), state), strict=True)
        return tuple(results[at] for at in sorted(results))

    def _results(self, orders: Sequence[Order], state: CheckState) -> list[_Result]:
        reports = self._pool.ask(orders, state, weighs=False)
        return [_result(o.tool, r, state) for o, r in zip(orders, reports, strict=True)]

    def _verdict(self, text: str | None, state: CheckState) -> Verdict:
        reply = read_reply(text or "", state.items)
        if reply and reply.label is None:
            return Verdict(Outcome.SKIP)
        is_unsound = reply and self._is_small and not is_sound(reply, state.fact, self._referee)
        if reply and reply.label and _is_borne_out(reply) and not is_unsound:
            return self._rated(reply.label, reply, state)
        if state.is_incomplete:
            return verdicts.timed_out(state)
        why = "" if reply or text is None else _UNREADABLE
        return verdicts.unsettled(state, state.warnings, why)

    def _rated(self, label: Label, reply: Reply, state: CheckState) -> Verdict:
        side, rationale = SIDES.get(label), reply.rationale
        # A sum or a table that says otherwise is shown, whether or not the model owns up to it.
        exact = [each for each in state.items if each.finding and each.takes_a_side]
        rivals = [
            each for each in (*exact, *reply.cited) if side and each.exhibit.alignment is not side
        ]
        cited = sorted(reply.cited, key=lambda each: each.exhibit.alignment is not side)
        caveats = self._pool.caveats(state, cited[:1])
        if rivals and rivals[0] in exact:
            label = Label.MIXED
            rationale = joined(verdicts.DISAGREEMENT, rivals[0].finding, rationale)
        elif rivals or caveats:
            label = _SOFTER.get(label, label)
        elif label is Label.TRUE and (
            any(each.is_near for each in state.items)
            or not amounts.are_right(state.claim, rationale)
        ):
            label = Label.MOSTLY_TRUE
        cited = list(dict.fromkeys((cited[0], *rivals[:1], *cited)))
        return verdicts.rated(label, rationale, reply.confidence, cited, state, caveats)


def _is_borne_out(reply: Reply) -> bool:
    if reply.label is Label.MIXED:
        return bool(reply.cited)
    side = SIDES.get(reply.label or Label.UNVERIFIABLE)
    return any(item.exhibit.alignment is side for item in reply.cited)


def _function(tool: Tool) -> Function:
    properties = {tool.argument: {"type": "string"}}
    if tool is Tool.WEB:
        properties["recency_days"] = {"type": "integer", "description": "The oldest page to take."}
    schema = {"type": "object", "properties": properties, "required": [tool.argument]}
    return Function(tool.value, _DESCRIPTIONS[tool], schema)


def _result(tool: Tool, report: Report, state: CheckState) -> _Result:
    if report.trouble and not report.items:
        return {"error": report.trouble}
    if tool is Tool.CONTEXT:
        return write_report(tool, report)
    items = report.items[:_MOST_ITEMS]
    return {"items": [{"id": item_id(i, state.items), **asdict(i.exhibit)} for i in items]}
