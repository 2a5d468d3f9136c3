"""`carl persona list`, `show`, `add`, `edit` and `remove`."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from carl_kiosk.cli.terminal import how_many, say
from carl_kiosk.config.settings import Settings
from carl_kiosk.config.textfile import read_small
from carl_kiosk.core.errors import Mistake
from carl_kiosk.knowledge.personas import LONGEST_PROMPT, Persona, Personas, is_same, is_shipped


def run(args: Namespace, settings: Settings) -> int:
    _ACTIONS[args.action](args, settings, Personas(settings.state_dir))
    return 0


def _list(args: Namespace, settings: Settings, personas: Personas) -> None:
    describe = _as_json if args.json else _headline
    for persona in personas.all():
        say(describe(persona, settings, personas))


def _show(args: Namespace, settings: Settings, personas: Personas) -> None:
    persona = personas.read(args.name)
    if args.json:
        say(_as_json(persona, settings, personas))
        return
    say(_headline(persona, settings, personas), "", *persona.prompt.splitlines())
    if documents := personas.documents(persona.name):
        say("", *(f"  {entry.path}" for entry in documents))


def _add(args: Namespace, settings: Settings, personas: Personas) -> None:
    if known := personas.find(args.name):
        raise Mistake(f"There is a persona called {known.name!r} already: see `carl persona edit`.")
    prompt = _given_prompt(args)
    saved = personas.save(Persona(args.name) if prompt is None else Persona(args.name, prompt))
    command = f"carl knowledge add PATH --persona {shlex.quote(saved.name)}"
    say(f"Added {saved.name}. Give it documents with `{command}`.")


def _edit(args: Namespace, settings: Settings, personas: Personas) -> None:
    persona, prompt = personas.read(args.name), _given_prompt(args)
    personas.save(Persona(persona.name, _edited(persona.prompt) if prompt is None else prompt))
    say(f"Saved the prompt of {persona.name}.")


def _remove(args: Namespace, settings: Settings, personas: Personas) -> None:
    say(personas.remove(args.name, in_force=settings.assist.persona))


_ACTIONS = {"list": _list, "show": _show, "add": _add, "edit": _edit, "remove": _remove}


def _headline(persona: Persona, settings: Settings, personas: Personas) -> str:
    count = len(personas.documents(persona.name))
    details = [
        how_many(count, "document") if count else "sees the documents of no persona",
        "comes with Carl" * is_shipped(persona.name),
        "in use" * is_same(persona.name, settings.assist.persona),
    ]
    return f"{persona.name} ({', '.join(filter(None, details))})"


def _as_json(persona: Persona, settings: Settings, personas: Personas) -> str:
    return json.dumps(
        {
            "name": persona.name,
            "prompt": persona.prompt,
            "documents": [entry.path for entry in personas.documents(persona.name)],
            "shipped": is_shipped(persona.name),
            "in_use": is_same(persona.name, settings.assist.persona),
        }
    )


def _given_prompt(args: Namespace) -> str | None:
    prompt: str | None = args.prompt
    return read_small(args.prompt_file, LONGEST_PROMPT) if args.prompt_file else prompt


def _edited(prompt: str) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not (editor and sys.stdin and sys.stdin.isatty()):
        raise Mistake("Give --prompt or --prompt-file, or set EDITOR at a terminal.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "prompt.txt")
        path.write_text(f"{prompt}\n", encoding="utf-8")
        try:
            subprocess.run([*shlex.split(editor), path], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise Mistake(f"Nothing was changed, as the editor {editor!r} failed.") from error
        return read_small(path)
