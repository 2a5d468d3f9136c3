import os

import pytest
from hypothesis import settings

from tests.rigs.postgres import Postgres

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.register_profile(
    "long", max_examples=3000, derandomize=False, deadline=None, database=None, print_blob=True
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server
