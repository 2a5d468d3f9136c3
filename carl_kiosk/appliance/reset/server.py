"""This Carl's part of a history on a PostgreSQL server."""

from collections.abc import Mapping

from carl_kiosk.appliance.reset.plan import Plan, Step
from carl_kiosk.config import paths
from carl_kiosk.config.files import unquoted
from carl_kiosk.config.keeping import remote_hosts
from carl_kiosk.config.settings import POSTGRES_URL
from carl_kiosk.core.errors import Fault
from carl_kiosk.history import History
from carl_kiosk.history.erasure import Erasure

_WHAT = "this Carl's history on the PostgreSQL server"


def plan(env: Mapping[str, str], *, offline: bool) -> Plan:
    if not (url := unquoted(env.get(POSTGRES_URL, ""))):
        return Plan()
    if offline and remote_hosts(url):
        return Plan(leftovers=(f"With --offline, {_WHAT} is left to you.",))

    def wipe() -> None:
        try:
            History(paths.state_dir(env), url).erase(Erasure.everything())
        except Fault as fault:
            raise OSError(str(fault).rstrip(".")) from None

    return Plan((Step(_WHAT, wipe),))
