"""`carl reset`: wiping what the owner added, so that Carl can be given away.

It loads no settings, since damaged ones are a reason to reset.
"""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import nullcontext

from carl_kiosk.appliance.reset import appliance, keys, server, state
from carl_kiosk.appliance.reset.plan import Plan, Step
from carl_kiosk.cli.terminal import agrees, say, tell
from carl_kiosk.config.load import config_path
from carl_kiosk.core.errors import Mistake


def run(args: Namespace) -> int:
    """Exits 1 if the owner says no, or if something of the plan could not be wiped."""
    plan = _plan(args)
    if plan.steps:
        say("This wipes, for good:", *(f"  {step.what}" for step in plan.steps))
        say("The models, the starter knowledge, a downloaded Wikipedia and config.ini stay.")
        say("So do the settings for how the screen, the button and the LED are fitted.")
        if not (args.yes or agrees("Reset Carl?")):
            return 1
    with appliance.stopped(args.appliance) if args.appliance and plan.steps else nullcontext():
        # Carl may have saved more while the question waited, or as it stopped.
        plan = _plan(args)
        failures = list(_carry_out(plan.steps))
        tell("\n".join((*plan.leftovers, *failures)))
        if not failures:
            rest = ", apart from the above" if plan.leftovers else ""
            say(f"Carl is reset{rest}. Its next start begins with the welcome.")
    return 1 if failures else 0


def _plan(args: Namespace) -> Plan:
    if args.config and not args.config.is_file():
        raise Mistake(f"There is no file {args.config}.")
    ini = config_path(args.config)
    dotenv = ini.parent / ".env"
    env = keys.variables(dotenv)
    plan = server.plan(env, offline=args.offline) + state.plan(env) + keys.plan(dotenv, ini)
    return plan + appliance.plan(args.appliance) if args.appliance else plan


def _carry_out(steps: Iterable[Step]) -> Iterator[str]:
    """One failure must not spare the rest."""
    for step in steps:
        try:
            step.wipe()
        except OSError as error:
            yield f"Cannot wipe {step.what}: {error.strerror or error}."
