"""The agents' JSON, as Carl serves it and as a remote agent must."""

from dataclasses import asdict

from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.ratings import Alignment, Exhibit
from carl_kiosk.knowledge.online import json_api
from carl_kiosk.modes.debate.agent_pool import Report
from carl_kiosk.modes.debate.agents import LONGEST_ORDER, MOST_RECENCY_DAYS, Item, Order, Tool
from carl_kiosk.modes.debate.wording import one_line
from carl_kiosk.net.sse import Json

_LONGEST_SNIPPET, _LONGEST_PUBLISHER, _LONGEST_URL = 600, 80, 2000
#: For an item that has no score: enough to dispute a claim, and too little to settle it.
_UNSCORED = 0.5


def read_order(tool: Tool, request: Json) -> Order:
    """Raises Mistake."""
    text, days = request[tool.argument].line, request["recency_days"]
    if not text:
        raise Mistake(f'The body needs "{tool.argument}", as text.')
    if len(text) > LONGEST_ORDER:
        raise Mistake(f"The {tool.argument} is longer than {LONGEST_ORDER} characters.")
    if days.value is None or tool is Tool.CONTEXT:
        return Order(tool, text)
    if (count := days.number(1, MOST_RECENCY_DAYS, None)) is None:
        raise Mistake(f'"recency_days" must be a number from 1 to {MOST_RECENCY_DAYS:,}.')
    return Order(tool, text, round(count))


def write_order(order: Order) -> dict[str, object]:
    recency = {"recency_days": order.recency_days} if order.recency_days else {}
    return {order.tool.argument: order.text[:LONGEST_ORDER], **recency}


def write_report(tool: Tool, report: Report) -> dict[str, object]:
    if tool is Tool.CONTEXT:
        return {"warnings": list(report.warnings), "ok": not report.warnings}
    return {"items": [asdict(item.exhibit) for item in report.items]}


def read_item(item: Json) -> Item | None:
    """None unless it has a snippet, and says whose. Whatever else is amiss is left out."""
    url = json_api.address(item["url"]) if len(item["url"].text) <= _LONGEST_URL else None
    publisher = one_line(item["publisher"].text, _LONGEST_PUBLISHER) or json_api.site(url)
    snippet = one_line(item["snippet"].text, _LONGEST_SNIPPET)
    if not (publisher and snippet):
        return None
    sides = {side.value: side for side in Alignment}
    side = sides.get(item["alignment"].text.lower(), Alignment.NEUTRAL)
    score = item["score"].number(0, 1, _UNSCORED)
    return Item(Exhibit(publisher, url, json_api.date(item["as_of"]), snippet, side, score))
