"""The command line's grammar."""

import argparse
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from carl_kiosk.config.kinds import one_of
from carl_kiosk.core.errors import Mistake
from carl_kiosk.modes.registry import MODES


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Mistake(f"{message} (see `{self.prog} --help`)")


def parser() -> argparse.ArgumentParser:
    configured = _Parser(add_help=False)
    configured.add_argument("--config", type=Path, metavar="FILE", help="the config.ini to use")
    configured.add_argument(
        "--offline", action="store_true", help="use the local engines and open no connection"
    )

    flowing = _Parser(add_help=False, parents=[configured])
    flowing.add_argument("--json", action="store_true", help="print one event a line")
    modes = one_of(*(mode.name for mode in MODES)).allowed
    flowing.add_argument("--mode", help=f"how Carl behaves ({modes})")
    flowing.add_argument("--persona", metavar="NAME", help="whose documents to use")

    explaining = _Parser(add_help=False, parents=[flowing])
    purpose = "say why Carl spoke or kept quiet"
    explaining.add_argument("--explain", action="store_true", help=purpose)

    shown = _Parser(add_help=False, parents=[flowing])
    screen = shown.add_mutually_exclusive_group()
    screen.add_argument("--windowed", action="store_true", help="a window, not the whole screen")
    screen.add_argument("--headless", action="store_true", help="no screen; print the banners")

    carl = _Parser(prog="carl", description="A live fact-checker for the dinner table.")
    carl.add_argument("--version", action="version", version=f"carl {version('carl-kiosk')}")
    commands = carl.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, purpose: str, *parents: _Parser) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose, parents=parents)

    run = command("run", "listen, and show banners", shown)
    purpose = "a microphone, a recording or livekit:ROOM; twice for two speakers"
    run.add_argument("--input", action="append", default=[], metavar="NAME_OR_FILE", help=purpose)
    run.add_argument("--listen", action="store_true", help="start without the button")
    command("demo", "run on a short recorded dinner", shown)
    check = command("check", "go through a recording or a transcript", explaining)
    check.add_argument("file", metavar="FILE", help="- reads a transcript from standard input")
    ask = command("ask", "check one question or claim", explaining)
    ask.add_argument("text", nargs="+", metavar="TEXT")
    _knowledge(command("knowledge", "give Carl an encyclopedia, or your own documents"), configured)
    purpose = "manage the personas, each a prompt and a set of documents"
    _persona(command("persona", purpose), configured)
    _history(command("history", "list, search, export or delete past sittings", configured))
    purpose = "listen to the table, so as to ignore quieter voices such as a television's"
    measure = command("measure", purpose, configured).add_mutually_exclusive_group()
    measure.add_argument("--input", metavar="NAME_OR_FILE", help="a microphone or a recording")
    measure.add_argument("--clear", action="store_true", help="forget what was measured")
    _pair(command("pair", "show the code that pairs a phone", configured))
    command("card", "write the card for the box, as a web page to print", configured)
    command("config", "print the settings in force", configured)
    setup = command("setup", "fetch the models and build the starter knowledge", configured)
    setup.add_argument("--tune", action="store_true", help="choose the Whisper size that keeps up")
    backup = command("backup", "save settings, history and documents in one file", configured)
    backup.add_argument("file", type=Path, metavar="FILE.zip")
    # The appliance's `carl` command opens the file, since Carl's user could not.
    backup.add_argument("--draft", type=int, help=argparse.SUPPRESS)
    restore = command("restore", "put a backup in place of what Carl has", configured)
    restore.add_argument("file", type=Path, metavar="FILE.zip")
    restore.add_argument("--yes", action="store_true", help="do not ask first")
    reset = command("reset", "wipe keys, history, documents and pairings", configured)
    reset.add_argument("--yes", action="store_true", help="do not ask first")
    # The appliance's `carl` command gives this the root of its file system.
    reset.add_argument("--appliance", type=Path, help=argparse.SUPPRESS)
    doctor = command("doctor", "say what is wrong, and how to mend it", configured)
    doctor.add_argument("--online", action="store_true", help="try each stage against its service")
    purpose = "with --online, mark the engines on thirty exchanges; it says the cost and asks"
    doctor.add_argument("--exam", action="store_true", help=purpose)
    doctor.add_argument("--yes", action="store_true", help="begin the exam without asking")
    doctor.add_argument("--json", action="store_true", help="print one finding a line")
    return carl


def _persona(persona: argparse.ArgumentParser, configured: _Parser) -> None:
    actions = persona.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, purpose in {
        "list": "list the personas",
        "show": "print one's prompt and documents",
        "add": "create one",
        "edit": "change one's prompt; with neither flag, in your editor",
        "remove": "delete one, and Carl's copy of its documents",
    }.items():
        action = actions.add_parser(name, help=purpose, description=purpose, parents=[configured])
        if name != "list":
            action.add_argument("name", metavar="NAME")
        if name in ("list", "show"):
            action.add_argument("--json", action="store_true", help="print one persona a line")
        if name in ("add", "edit"):
            prompt = action.add_mutually_exclusive_group()
            prompt.add_argument("--prompt", metavar="TEXT", help="what a language model is told")
            prompt.add_argument("--prompt-file", type=Path, metavar="FILE", help="or from a file")


def _pair(pair: argparse.ArgumentParser) -> None:
    instead = pair.add_mutually_exclusive_group()
    instead.add_argument("--token", action="store_true", help="print a bearer token for a script")
    instead.add_argument("--overlay", action="store_true", help="print an address for OBS")
    instead.add_argument("--list", action="store_true", help="list the phones and tokens")
    instead.add_argument("--revoke", metavar="ID", help="end one of them, or all")
    pair.add_argument("--name", help="what the token is for")
    scopes = ("read", "script", "owner")
    pair.add_argument("--scope", choices=scopes, help="what the token may do (script)")


def _history(history: argparse.ArgumentParser) -> None:
    def listing(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one item a line")
        parser.add_argument("--limit", type=_count, metavar="N", help="only the latest N")

    def action(name: str, purpose: str) -> argparse.ArgumentParser:
        # With defaults of its own, an action would undo the flags that were given before it.
        parser = actions.add_parser(
            name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS
        )
        parser.add_argument("--config", type=Path, metavar="FILE", help="the config.ini to use")
        parser.add_argument("--offline", action="store_true", help="open no connection")
        return parser

    listing(history)
    actions = history.add_subparsers(dest="action", metavar="ACTION")
    listing(action("list", "list the sittings, newest first (the default)"))
    listing(search := action("search", "find the facts that have all of these words"))
    search.add_argument("words", nargs="+", metavar="WORD")
    show = action("show", "print one sitting")
    show.add_argument("sitting", type=_count, metavar="SITTING")
    show.add_argument("--json", action="store_true", help="print it as one object")
    export = action("export", "write the history to standard output")
    export.add_argument("--format", choices=("markdown", "json", "csv"), default="markdown")
    export.add_argument("--sitting", type=_count, default=None, metavar="N", help="only this one")
    export.add_argument("--search", default="", metavar="WORDS", help="only the facts with these")
    what = action("delete", "delete for good").add_mutually_exclusive_group(required=True)
    what.add_argument("--fact", type=_count, default=None, metavar="N")
    what.add_argument("--sitting", type=_count, default=None, metavar="N")
    what.add_argument("--all", action="store_true", default=False, help="all that this Carl kept")


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 16 and int(text)):
        raise argparse.ArgumentTypeError("it must be a whole number from 1")
    return int(text)


def _knowledge(knowledge: argparse.ArgumentParser, configured: _Parser) -> None:
    actions = knowledge.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, purpose: str) -> argparse.ArgumentParser:
        parser = actions.add_parser(name, help=purpose, description=purpose, parents=[configured])
        parser.add_argument("--persona", dest="scope", metavar="NAME", help="whose knowledge it is")
        return parser

    add = action("add", "add ZIM files, JSON Lines, documents or folders")
    add.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    purpose = "download an edition of Wikipedia, and add it"
    get = actions.add_parser("get", help=purpose, description=purpose, parents=[configured])
    purpose = "auto is the best that fits; without one, they are listed"
    get.add_argument("edition", nargs="?", metavar="EDITION", help=purpose)
    # The installer says which kind of install it makes, and leaves the rest to this command.
    get.add_argument("--installer", choices=("first", "image", "upgrade"), help=argparse.SUPPRESS)
    get.add_argument("--to", type=Path, metavar="FOLDER", help="where to keep it: a USB disk, say")
    listing = action("list", "list what has been added")
    listing.add_argument("--json", action="store_true", help="print one file a line")
    remove = action("remove", "delete what was added")
    remove.add_argument("names", nargs="+", metavar="NAME", help="a title, a file or a folder")
