import os
from unittest.mock import patch

import pytest
from hypothesis import settings

from carl_kiosk.knowledge.kiwix import editions
from tests.rigs.postgres import Postgres

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# A test that plays the appliance must not reach this computer's own network or clock.
os.environ["DBUS_SYSTEM_BUS_ADDRESS"] = "unix:path=/nonexistent"

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.register_profile(
    "long", max_examples=3000, derandomize=False, deadline=None, database=None, print_blob=True
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session", autouse=True)
def only_the_loopback_kiwix():
    """Every download begins with the catalogue, whose default address is the real one."""
    fetch = editions._fetch

    def guarded(url):
        assert url.startswith("http://127.0.0.1:"), f"A test must not reach {url}"
        return fetch(url)

    with patch.object(editions, "_fetch", guarded):
        yield


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server
