"""The `carl` command: what each subcommand does, and its exit status.

Each imports what it needs when it runs, so that the first frame waits for none of it.
"""

import logging
import os
import signal
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pkgutil import resolve_name

from carl_kiosk.app import first_frame
from carl_kiosk.app.first_frame import Screens
from carl_kiosk.app.last_good import LastGood
from carl_kiosk.app.settings import load, state_folder, table_language
from carl_kiosk.appliance import systemd
from carl_kiosk.appliance.holdings import RESTORES
from carl_kiosk.cli.arguments import parser
from carl_kiosk.cli.config import as_ini
from carl_kiosk.cli.explain import explaining
from carl_kiosk.cli.output import print_banners, print_events, print_nothing
from carl_kiosk.cli.terminal import say, tell
from carl_kiosk.config.load import Given
from carl_kiosk.config.paths import ASSETS
from carl_kiosk.config.saved import Saved
from carl_kiosk.config.schema import Key
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.commands import Command, Output, ReportBanner
from carl_kiosk.core.errors import Broken, Fault, Mistake
from carl_kiosk.core.facts import Outcome
from carl_kiosk.core.wording import Phrase, joined
from carl_kiosk.models.memory import keep_one_heap
from carl_kiosk.screen import Screen
from carl_kiosk.screen.headless import Headless

_LONGEST_QUESTION = 2_000
_LAST_WORDS_SECONDS = 3.0
_NO_BANNER = {
    Outcome.CORRECT: "That is right.",
    Outcome.SKIP: "That is not a matter of public fact.",
    Outcome.UNVERIFIABLE: "Carl cannot settle that one.",
}


def main(argv: Sequence[str] | None = None) -> int:
    try:
        args = parser().parse_args(argv)
        if args.command == "reset":
            from carl_kiosk.cli import reset

            return reset.run(args)
        folder = partial(state_folder, args.config)
        args.last_good = LastGood(partial(_settings, args), folder, is_on=args.command == "run")
        settings = _recovered(args, _patient_settings(args))
        _start_log(settings.log.level)
        return _COMMANDS[args.command](args, settings)
    except Mistake as mistake:
        tell(str(mistake))
        return 2
    except (Fault, Broken) as failure:
        tell(str(failure))
        return 1
    except BrokenPipeError:
        return 128 + signal.SIGPIPE


def _run(args: Namespace, settings: Settings) -> int:
    try:
        screens = Screens(partial(_screen, args), settings)
    except Fault as fault:
        raise Mistake(f"{fault} Use --headless to run without one.") from fault
    return _kiosk(args, settings, screens)


def _demo(args: Namespace, settings: Settings) -> int:
    try:
        screens = Screens(partial(_screen, args), settings)
    except Fault:
        tell("There is no display, so the banners are printed.")
        screens = Screens(lambda _: Headless(), settings)
    tell("The demo is half a minute of a recorded dinner.")
    args.input, args.listen = [str(ASSETS / "demo.opus")], True
    return _kiosk(args, settings, screens)


def _kiosk(args: Namespace, settings: Settings, screens: Screens) -> int:
    keep_one_heap()
    with closing(screens):
        first_frame.announce(screens.current, Phrase("Waking up."), settings.carl.languages[0])
        from carl_kiosk.app.kiosk import Launch, Live

        # Beside a screen, banners stay off stdout: under systemd that is the log.
        prints = args.json or isinstance(screens.current, Headless)
        output = _output(args) if prints else print_nothing
        launch = Launch(
            args.input,
            args.listen,
            output,
            tell,
            partial(_settings, args),
            args.last_good,
            lambda changed: _start_log(changed.log.level),
            is_demo=args.command == "demo",
        )
        try:
            Live(settings, screens, launch).run(lambda: _await_settings(args, screens.current))
        except Broken as broken:
            if systemd.is_service():
                last_words = joined(str(broken), Phrase("Carl is restarting."))
                first_frame.announce(screens.current, last_words, table_language(args.config))
                time.sleep(_LAST_WORDS_SECONDS)
            raise
    return 0


def _await_settings(args: Namespace, screen: Screen) -> Settings:
    language = partial(table_language, args.config)
    return first_frame.await_settings(args.last_good.settings, language, screen, tell)


def _explained(args: Namespace) -> Output:
    return explaining(_output(args), json=args.json) if args.explain else _output(args)


def _check(args: Namespace, settings: Settings) -> int:
    from carl_kiosk.app import batch

    return 0 if batch.check(settings, args.file, _explained(args), tell) else 1


def _ask(args: Namespace, settings: Settings) -> int:
    from carl_kiosk.app import batch

    # Bytes that are not text arrive as lone surrogates, which nothing after this could encode.
    text = " ".join(args.text).encode(errors="replace").decode().strip()
    if not text:
        raise Mistake("Give a question or a claim to check.")
    if len(text) > _LONGEST_QUESTION:
        raise Mistake(f"The text is longer than {_LONGEST_QUESTION:,} characters.")
    output = _explained(args)
    reports: list[Command] = []

    def watched(command: Command, latency_s: float | None) -> None:
        reports.append(command)
        output(command, latency_s)

    verdict = batch.ask(settings, text, watched, tell)
    has_shown = any(isinstance(each, ReportBanner) for each in reports)
    if verdict and verdict.outcome in _NO_BANNER and not (args.json or has_shown):
        tell(_NO_BANNER[verdict.outcome])
    return 1 if verdict and verdict.outcome is Outcome.ERROR else 0


def _in_own_module(name: str) -> Callable[[Namespace, Settings], int]:
    """`name` is that of a function in this package, as "module:function"."""
    return lambda args, settings: resolve_name(f"{__package__}.{name}")(args, settings)


def _card(args: Namespace, settings: Settings) -> int:
    from carl_kiosk.app.privacy import privacy_line
    from carl_kiosk.web.box_card import box_card

    # As ASCII, the page is the same whatever the terminal's encoding.
    page = box_card(settings, privacy_line(settings)).encode("ascii", "xmlcharrefreplace")
    say(*page.decode().splitlines())
    return 0


def _config(args: Namespace, settings: Settings) -> int:
    say(*as_ini(settings).splitlines())
    return 0


def _setup(args: Namespace, settings: Settings) -> int:
    from carl_kiosk.models.catalog import VOICE
    from carl_kiosk.providers.local.engines import LocalEngines

    local = LocalEngines(settings, tell)
    local.prepare()
    if settings.voice.is_on:
        try:
            # Speaker or not: one may be plugged in where there is no network.
            local.model_cache.path(VOICE)
        except (Fault, Mistake) as failure:
            tell(f"Carl will have no voice. {failure}")
    if args.tune:
        from carl_kiosk.appliance.doctor.tune import tune

        tune(settings, tell)
    return 0


def _doctor(args: Namespace, settings: Settings) -> int:
    if args.exam:
        from carl_kiosk.cli import exam

        return exam.run(args, settings)

    from carl_kiosk.appliance.doctor.examine import examine
    from carl_kiosk.appliance.doctor.finding import Health
    from carl_kiosk.appliance.doctor.online import examine_services

    healthy = True
    for finding in examine_services(settings, tell) if args.online else examine(settings):
        say(*(finding.as_json() if args.json else str(finding)).splitlines())
        healthy &= finding.health is not Health.FAILED
    return 0 if healthy else 1


_COMMANDS: dict[str, Callable[[Namespace, Settings], int]] = {
    "run": _run,
    "demo": _demo,
    "check": _check,
    "ask": _ask,
    "knowledge": _in_own_module("knowledge:run"),
    "persona": _in_own_module("persona:run"),
    "pair": _in_own_module("pair:run"),
    "history": _in_own_module("history:run"),
    "backup": _in_own_module("backup:backup"),
    "restore": _in_own_module("backup:restore"),
    "measure": _in_own_module("measure:run"),
    "card": _card,
    "config": _config,
    "setup": _setup,
    "doctor": _doctor,
}


def _patient_settings(args: Namespace) -> Settings:
    try:
        settings: Settings = args.last_good.settings()
        return settings
    except Mistake:
        if args.command != "run" or not systemd.is_service():
            raise
    with closing(_screen(args, Settings())) as screen:
        return _await_settings(args, screen)


def _recovered(args: Namespace, settings: Settings) -> Settings:
    """A restore that was cut short is finished, or undone, before anything else is read."""
    if not any(os.path.exists(settings.state_dir / name) for name in RESTORES):  # noqa: PTH110
        return settings
    from carl_kiosk.appliance.backup.switch import recover

    try:
        recover(settings)
    except Fault as fault:
        tell(str(fault))
    return _patient_settings(args)


def _settings(args: Namespace, saved: Saved) -> Settings:
    flags = tuple(
        Given(key, text, f"--{key.name}")
        for key in (Key("carl", "mode"), Key("assist", "persona"))
        if (text := getattr(args, key.name, None)) is not None
    )
    settings = load(args.config, flags, offline=args.offline, saved=saved)
    # Only for the commands that use it: the others are how an unknown one is created.
    if "persona" in args and settings.assist.persona:
        from carl_kiosk.knowledge.personas import Personas

        Personas(settings.state_dir).read(settings.assist.persona)
    return settings


def _screen(args: Namespace, settings: Settings) -> Screen:
    if args.headless:
        return Headless()
    return first_frame.window(settings, fullscreen=not args.windowed)


def _output(args: Namespace) -> Output:
    return print_events if args.json else print_banners


def _start_log(level: str) -> None:
    if level == "auto":
        level = "warning" if sys.stderr.isatty() else "info"
    logging.basicConfig(format="%(levelname)s %(message)s", level=logging.WARNING)
    # Only Carl's own log is turned up: at debug level, other libraries print request headers.
    logging.getLogger("carl_kiosk").setLevel(level.upper())
