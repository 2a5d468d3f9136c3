"""A debate's three agents, for other programs."""

from flask import Blueprint, abort

from carl_kiosk.core.errors import Fault
from carl_kiosk.net.sse import Json as Untrusted
from carl_kiosk.web.exchange import body, needs, site, waiting
from carl_kiosk.web.pairings import Scope
from carl_kiosk.web.story import Json

routes = Blueprint("tools", __name__, url_prefix="/api/tools")


@routes.post("/<name>")
@needs(Scope.SCRIPT)
def use(name: str) -> Json:
    # These bring in the libraries of the local models, which the page should not wait for.
    from carl_kiosk.modes.debate import contract
    from carl_kiosk.modes.debate.agents import Tool

    if name not in list(Tool):
        abort(404)
    order = contract.read_order(Tool(name), Untrusted(body()))
    with waiting():
        if not (agent_pool := site().bridge.agent_pool):
            raise Fault("Carl is starting.")
        report = agent_pool().serve(order)
    if report.trouble and not report.items:
        abort(504 if report.is_overdue else 503, report.trouble)
    return contract.write_report(order.tool, report)
