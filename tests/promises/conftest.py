import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.rigs.carl import Running, carl
from tests.rigs.served import Client, until

#: What `carl pair --token` printed when the folder was made.
OWNER_TOKEN = "carl_TEqrE7RIX5AURgSX7qzAPhpn38ZielM3dcIyz6PNWzs"


class Upgraded:
    """Today's Carl, on a copy of the released state folder."""

    def __init__(self, folder):
        self.state = shutil.copytree(Path(__file__).with_name("state"), folder / "state")
        self.env = {"CARL_STATE_DIR": str(self.state), "CARL_WEB_PORT": "0"}

    def command(self, *arguments):
        done = carl(*arguments, "--offline", env=self.env)
        assert done.returncode == 0, done.stderr
        return done

    @contextmanager
    def page(self, *arguments):
        with Running("--offline", *arguments, env=self.env) as self.running:
            found = until(lambda: re.search(r"page is at http\S+:(\d+)", self.running.log), 60)
            self.port = int(found[1])
            page = Client(self.port, OWNER_TOKEN)
            until(lambda: page.get("/api/state").json()["state"] != "starting", 120)
            yield page


@pytest.fixture
def upgraded(tmp_path):
    return Upgraded(tmp_path)
