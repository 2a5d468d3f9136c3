import fcntl
import os
import shutil
from pathlib import Path

import pytest

from carl_kiosk.config.paths import cache_dir
from tests.appliance.vm.diner import Diner
from tests.appliance.vm.image import Image
from tests.appliance.vm.machine import Machine


@pytest.fixture(scope="session")
def folder():
    """Holds the base system between runs, and the last run's image, screenshots and logs."""
    if os.geteuid() != 0:
        pytest.exit("Building the virtual machine needs root: sudo ./setup.sh test --appliance", 2)
    folder = Path(os.environ.get("APPLIANCE_VM_DIR") or cache_dir() / "vm").absolute()
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            pytest.exit(f"Another run is using {folder}.", 2)
        yield folder


@pytest.fixture(scope="session")
def seen(folder):
    seen = folder / "seen"
    shutil.rmtree(seen, ignore_errors=True)
    seen.mkdir()
    return seen


@pytest.fixture(scope="session")
def image(folder):
    image = Image(folder)
    if not (os.environ.get("APPLIANCE_VM_REUSE") and image.card.exists()):
        image.build()
    return image


@pytest.fixture(scope="session")
def machine(image, seen):
    """One for all the tests, as a boot takes minutes. Each leaves Carl working."""
    with Machine(image, seen / "console.log") as machine:
        yield machine


@pytest.fixture
def diner(machine, seen, request):
    yield Diner(machine, seen)
    if machine.is_on:
        journal = machine.run("journalctl --boot --no-hostname --output short-monotonic")
        (seen / f"{request.node.name}.log").write_text(journal)
