"""Imports point inward, as docs/architecture.md has it. Those inside functions count too."""

import ast
from functools import cache
from pathlib import Path

import pytest

import carl_kiosk

PACKAGE = Path(carl_kiosk.__file__).parent

#: From the outside in. A module may import its own layer and those after it.
LAYERS = [
    "__init__ __main__ cli arguments",
    "app",
    "web doctor reset boot",
    "engines runtime",
    "hear spot check screen",
    "evidence knowledge history device",
    "audio services models english config prompts",
    "caches checksum clock paths saving terminal textfile transcript vetoes",
    "core",
]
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
    "gpiozero": "device.button",
    "huggingface_hub": "models.download",
    "libzim": "evidence.zim",
    "livekit": "audio.speakers.room",
    "onnxruntime": "audio.voice models",
    "psycopg": "history.postgres",
    "pyaudio": "audio.microphone",
    "pygame": "screen",
    "requests": "services evidence.online knowledge.kiwix",
    "sqlite3": "evidence knowledge history.sqlite",
    "tokenizers": "models",
    "urllib3": "services evidence.online knowledge.kiwix",
    "websockets": "services.live",
    "werkzeug": "web",
}


@cache
def imports():
    """Each module, by its name within the package, with each full name that it imports."""
    found = []
    for path in sorted(PACKAGE.rglob("*.py")):
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found += [(module, alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                found += [(module, f"{node.module}.{alias.name}") for alias in node.names]
    return found


def is_within(name, package):
    return f"{name}.".startswith(f"{package}.")


def depth(name):
    top, *inner = name.split(".")
    # A subcommand is part of the command line, though it is kept beside its subject.
    if top != "core" and any(part.endswith("command") for part in inner):
        return 0
    depths = [at for at, layer in enumerate(LAYERS) if top in layer.split()]
    assert depths, f"{top} is in no layer"
    return depths[0]


def test_no_module_imports_from_a_layer_outside_its_own():
    outward = [
        (module, name)
        for module, name in imports()
        if is_within(name, "carl_kiosk") and depth(name.partition(".")[2]) < depth(module)
    ]
    assert outward == []


def test_the_core_imports_nothing_that_does_io_or_has_threads():
    allowed = {"carl_kiosk.core", *CORE_LIBRARIES}
    foreign = [
        (module, name)
        for module, name in imports()
        if is_within(module, "core") and not any(is_within(name, each) for each in allowed)
    ]
    assert foreign == []


@pytest.mark.parametrize("library", ADAPTERS)
def test_only_its_adapters_import_a_library(library):
    adapters = ADAPTERS[library].split()
    users = {module for module, name in imports() if is_within(name, library)}
    assert users
    assert {user for user in users if not any(is_within(user, each) for each in adapters)} == set()
