"""Imports point inward, as docs/architecture.md has it. Those inside functions count too."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

import carl_kiosk
from carl_kiosk.modes.registry import MODES
from carl_kiosk.providers.registry import PROVIDERS

PACKAGE = Path(carl_kiosk.__file__).parent

#: From the outside in, each room with exactly the rooms that it imports. All may use the core.
ROOMS = {
    "cli": "app web appliance modes providers screen knowledge history models audio config",
    "app": (
        "web appliance modes providers screen hear check spot knowledge history models audio"
        " english config"
    ),
    "web": "appliance modes providers hear knowledge history audio net config",
    "appliance": "modes providers screen check knowledge history models audio net config",
    "modes": "providers check spot knowledge net english config",
    "providers": "hear check spot knowledge models audio net english config",
    "screen": "",
    "hear": "models audio english config",
    "check": "knowledge models net english config",
    "spot": "models net english config",
    "knowledge": "net english config",
    "history": "config",
    "models": "audio net english config",
    "audio": "net config",
    "net": "config",
    "english": "config",
    "config": "",
    "core": "",
}
#: The parts of the modes that decide, as the core does. All that they import is held to it too.
POLICIES = [f"modes.{path.parent.name}.policy" for path in PACKAGE.glob("modes/*/policy.py")]
#: With these it can reach no file, socket, thread or clock.
CORE_LIBRARIES = {
    "collections",
    "dataclasses",
    "enum",
    "functools",
    "hashlib",
    "itertools",
    "math",
    "rapidfuzz",
    "re",
    "typing",
    "unicodedata",
    "weakref",
}
#: The library of each device and service, and the modules or packages that alone may import it.
ADAPTERS = {
    "asyncio": "audio.speakers.room",
    "av": "audio",
    "cheroot": "web.server",
    "cryptography": "web.certificate",
    "ctranslate2": "models",
    "faster_whisper": "models",
    "flask": "web",
    "gpiozero": "appliance.button",
    "jeepney": "appliance.network.manager",
    "libzim": "knowledge.zim",
    "livekit": "audio.speakers.room",
    "onnx": "models.convert",
    "onnxruntime": "audio.voice models",
    "psycopg": "history.postgres",
    "pyaudio": "audio.microphone",
    "pygame": "screen",
    "requests": "net providers knowledge.online knowledge.kiwix",
    "sentencepiece": "models",
    "sqlite3": "knowledge history.sqlite history.words",
    "tokenizers": "models",
    "urllib3": "net knowledge.online knowledge.kiwix",
    "websockets": "providers.streaming",
    "werkzeug": "web",
    "wyoming": "providers.wyoming",
}
#: Where an HTML tag is compared that has a mode's name.
HTML = ("knowledge.zim", "knowledge.formats", "knowledge.online.webpage")


@cache
def modules():
    """Each one's syntax tree, by its name within the package."""
    return {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
        for path in sorted(PACKAGE.rglob("*.py"))
    }


@cache
def imports():
    """Each module, with each full name that it imports."""
    found = []
    for module, tree in modules().items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                found += [(module, alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                found += [(module, f"{node.module}.{alias.name}") for alias in node.names]
    return found


def is_within(name, package):
    return f"{name}.".startswith(f"{package}.")


def test_there_are_at_most_eighteen_rooms_and_no_loose_modules():
    assert {module.partition(".")[0] for module in modules()} == {*ROOMS, "__init__", "__main__"}
    assert all((PACKAGE / room).is_dir() for room in ROOMS)
    assert len(ROOMS) <= 18


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_touches_exactly_its_listed_rooms_and_all_lie_inward(room):
    touched = {
        name.split(".")[1]
        for module, name in imports()
        if is_within(module, room) and is_within(name, "carl_kiosk")
    }
    listed, order = set(ROOMS[room].split()), list(ROOMS)
    assert touched - {room, "core"} == listed
    assert listed <= set(order[order.index(room) + 1 :])


@pytest.mark.parametrize("start", ["core", *POLICIES])
def test_the_core_and_the_policies_import_nothing_that_does_io_or_has_threads(start):
    pure = [module for module in modules() if is_within(module, start)]
    assert pure
    for module in pure:
        for name in (name for importer, name in imports() if importer == module):
            if any(is_within(name, each) for each in ("carl_kiosk.core", *CORE_LIBRARIES)):
                continue
            assert is_within(name, f"carl_kiosk.{start.removesuffix('.policy')}"), (module, name)
            pure += [m for m in modules() if is_within(name, f"carl_kiosk.{m}") and m not in pure]


def is_declaration(node):
    """A docstring, an export, a protocol, or a record with no methods that a protocol passes."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom():
            return True
        case ast.Assign([ast.Name("__all__")]):
            return True
        case ast.Expr(ast.Call(function)):
            # Some libraries read a variable as they are imported, and only here is early enough.
            return ast.unparse(function) == "os.environ.setdefault"
        case ast.If(ast.Name("TYPE_CHECKING"), body) | ast.ClassDef(body=body):
            return all(isinstance(each, ast.AnnAssign) or is_declaration(each) for each in body)
        case ast.FunctionDef(body=body):
            return all(isinstance(each, ast.Expr) and is_declaration(each) for each in body)
    return False


def test_an_init_file_holds_no_logic():
    logic = [
        f"{module}:{node.lineno}"
        for module, tree in modules().items()
        for node in tree.body
        if module.endswith("__init__") and not is_declaration(node)
    ]
    assert logic == []


def compared(tree):
    """The strings that are compared or matched."""
    for node in ast.walk(tree):
        match node:
            case ast.Compare(left, _, others):
                sides = [left, *others]
            case ast.MatchValue(value):
                sides = [value]
            case _:
                continue
        for side in sides:
            items = getattr(side, "elts", [side])
            yield from (item.value for item in items if isinstance(item, ast.Constant))


def test_no_engine_or_mode_is_compared_by_name_outside_its_own_folder():
    homes = {each.name: f"providers.{each.name}" for each in PROVIDERS}
    homes |= {each.name: f"modes.{each.name}" for each in MODES}
    strays = [
        (module, name)
        for module, tree in modules().items()
        for name in compared(tree)
        if name in homes and not any(is_within(module, each) for each in (homes[name], *HTML))
    ]
    assert strays == []
    comparison = re.compile(rf"""(?:[=!]==?|case) *["'](?:{"|".join(homes)})["']""")
    scripts = (PACKAGE / "web").rglob("*.js")
    assert [path.name for path in scripts if comparison.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("library", ADAPTERS)
def test_only_its_adapters_import_a_library(library):
    adapters = ADAPTERS[library].split()
    users = {module for module, name in imports() if is_within(name, library)}
    assert users
    assert {user for user in users if not any(is_within(user, each) for each in adapters)} == set()
