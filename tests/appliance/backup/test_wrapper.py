"""`setup/carl`, with `nobody` for Carl's user and a script for Carl."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SETUP = Path(__file__).parents[3] / "setup"
CARL = """#!/bin/bash
[[ $* == *letter* ]] && exit 2
touch planted 2>/dev/null
id -un >&"${!#}"
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_a_backup_lands_in_a_folder_that_carl_cannot_write_and_is_the_callers(tmp_path):
    wrapper = shutil.copytree(SETUP, tmp_path / "setup") / "carl"
    text = wrapper.read_text().replace("/run/", f"{tmp_path}/").replace("$KEY", "/nonexistent")
    text = text.replace("--reuid carl --regid carl", "--reuid nobody --regid nogroup")
    wrapper.write_text(text.replace("chown carl:", "chown nobody:"))
    (program := tmp_path / "venv/bin/carl").parent.mkdir(parents=True)
    program.write_text(CARL)
    program.chmod(0o755)
    (home := tmp_path / "home").mkdir(0o700)
    (home / "letter.zip").write_text("Dear")

    def status(*words):
        env = {"PATH": os.environ["PATH"], "SUDO_UID": "1234", "SUDO_GID": "1234"}
        return subprocess.run([wrapper, "backup", *words], cwd=home, env=env).returncode

    assert status("--config", "my.ini", "my carl.zip") == 0
    assert (status("letter.zip"), status("no/carl.zip")) == (2, 2)
    assert {path.name: path.read_text() for path in home.iterdir()} == {
        "my carl.zip": "nobody\n",
        "letter.zip": "Dear",
    }
    made = (home / "my carl.zip").stat()
    assert (made.st_uid, made.st_mode & 0o777) == (1234, 0o600)
