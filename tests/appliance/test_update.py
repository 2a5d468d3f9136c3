"""The update, from a git source to its outcome, with the real scripts in a pretend system."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from carl_kiosk.appliance import systemd, update
from tests.rigs.installer import Box

CHECK, INSTALL, RECOVER = (f"carl-{job}.service" for job in ("update-check", "update", "recover"))
#: As it starts, the new Carl alters a large file in place, and renames, removes and adds others.
MIGRATES = """(cd "$STATE"; echo 2 >>history.sqlite; command mv personas people
    command rm zim/top.zim; echo 2 >personas; echo 2 >>"$CONFIG")"""


@pytest.fixture
def box(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Box:
    monkeypatch.setattr(systemd, "PROGRAM", tmp_path / "opt/carl")
    monkeypatch.setattr(update, "RUNNING", tmp_path / "run")
    return Box(tmp_path)


@pytest.fixture
def offered(box: Box) -> Box:
    """A Carl in use, which has found a newer one. A few units stand for all, to save time."""
    for unit in (box / "checkout/systemd").glob("carl-*"):
        if unit.name not in (CHECK, INSTALL, RECOVER):
            unit.unlink()
    box.publish("1.9")
    box.install()
    box.write("var/lib/carl/history.sqlite", "dinner" * 200_000)
    box.write("var/lib/carl/zim/top.zim", "article" * 200_000)
    box.write("var/lib/carl/personas/coach", "a prompt")
    (box / "var/lib/carl/zim/usb.zim").symlink_to("/mnt/unplugged")
    box.write("checkout/systemd/carl.service", "a newer unit")
    box.publish("1.10", "\n## 1.10\n\n- **Quicker**\n  [answers](docs/table.md).\n")
    box.start(CHECK)
    return box


def system(box: Box) -> dict[str, bytes | Path]:
    """All but the update's own notes, and what a power cut may leave that nothing reads."""
    current = f"opt/carl/{(box / 'opt/carl/current').readlink()}/"
    return {
        name: content
        for name, content in box.contents().items()
        if name.startswith((current, "var/")) or not (name.startswith("opt/") or "/." in name)
    }


def test_what_is_installed_is_what_was_shown_and_needs_no_download(offered: Box) -> None:
    shown = update.status()
    assert (shown.installed.version, shown.found, shown.offer.version) == ("1.9", "newer", "1.10")
    assert shown.changes == "1.10\n\n• Quicker answers."
    assert offered.calls() == []

    offered.publish("1.11")
    assert offered.start(INSTALL, NEW_CARL=MIGRATES).returncode == 0

    after = update.status()
    assert (after.installed, after.outcome, after.offer) == (shown.offer, "updated", None)
    assert not [call for call in offered.calls() if call.startswith(("download", "carl know"))]
    assert len(list((offered / "opt/carl/releases").iterdir())) == 1
    assert not (offered / "var/lib/carl/.before-upgrade").exists()
    assert offered.start(RECOVER) is None
    assert offered.start(INSTALL).returncode == 2

    offered.write("checkout/requirements/build.txt", "hatchling==99\n")
    offered.publish("1.11")
    offered.start(CHECK)
    assert (update.status().offer.version, update.status().outcome) == ("1.11", None)
    offered.start(INSTALL)
    assert "download" in offered.calls()
    offered.start(CHECK)
    assert update.status().found == "current"


@pytest.mark.parametrize(
    ("trouble", "step"),
    [
        ({"FREE_MB": "800"}, "space"),
        ({"FAIL": "apt"}, "packages"),
        ({"FAIL": "carl setup"}, "models"),
        ({"CRASHING": "1"}, "start"),
    ],
    ids=str,
)
def test_a_failed_update_leaves_the_old_carl_and_its_data(
    offered: Box, trouble: dict[str, str], step: str
) -> None:
    before = system(offered)
    offered.start(INSTALL, EDITION="2", NEW_CARL=MIGRATES, **trouble)

    assert system(offered) == before
    status = update.status()
    assert (status.outcome, status.step, status.offer.version) == ("failed", step, "1.10")


def test_a_carl_that_was_never_ready_can_still_be_updated(offered: Box) -> None:
    assert offered.start(INSTALL, STATUS="").returncode == 0


def cut_off(box: Box, unit: str, **moment: str) -> bool:
    box.write("changes", "")
    done = box.start(unit, EDITION="2", NEW_CARL=MIGRATES, **moment)
    assert not done or done.returncode in (0, -signal.SIGKILL), done.stderr
    return bool(done and done.returncode)


def test_a_power_cut_before_any_change_leaves_the_old_carl_until_the_new_has_passed(
    offered: Box,
) -> None:
    before, moment = system(offered), 0
    while update.status().outcome != "updated":
        assert system(offered) == before, (offered / "changes").read_text()
        moment += 1
        assert cut_off(offered, INSTALL, CUT_AT=str(moment))
        was_watched = "systemctl --quiet is-active carl.service" in offered.calls()
        offered.start(RECOVER)
        # A release that is left over would shift the count.
        for release in (offered / "opt/carl/releases").iterdir():
            if not release.samefile(offered / "opt/carl/current"):
                shutil.rmtree(release)

    assert was_watched
    assert (offered / "var/lib/carl/personas").read_text() == "2\n"
    assert not (offered / "var/lib/carl/.before-upgrade").exists()


def test_the_way_back_survives_power_cuts_too(offered: Box) -> None:
    before, moment = system(offered), 1
    assert cut_off(offered, INSTALL, CUT_IN="systemctl restart")
    assert system(offered) != before
    while cut_off(offered, RECOVER, CUT_AT=str(moment)):
        assert "systemctl stop carl.service" not in offered.calls()
        moment += 1

    assert moment > 5
    assert system(offered) == before
    assert update.status().outcome == "interrupted"


def test_a_killed_installer_is_undone_without_a_boot(offered: Box) -> None:
    before = system(offered)
    assert cut_off(offered, INSTALL, CUT_IN="systemctl restart")
    (watcher,) = (call.split()[-2:] for call in offered.calls() if call.startswith("systemd-run"))
    offered.run(watcher[1], of=str(Path(watcher[0]).parent), BOOTED="1")

    assert system(offered) == before
    assert offered.calls()[0] == "systemctl stop carl.service"
    assert offered.calls()[-1] == "systemctl --no-block start carl.service"


def test_packages_that_were_cut_off_are_finished_at_the_boot(offered: Box) -> None:
    assert cut_off(offered, INSTALL, CUT_IN="apt")
    offered.start(RECOVER, UNFINISHED="1")
    assert offered.calls()[0].endswith("dpkg --configure --pending")


def origin(box: Box) -> dict[str, str]:
    lines = (box / "opt/carl/current/.origin").read_text().splitlines()
    return dict(line.split("=", 1) for line in lines)


def test_the_source_is_the_checkouts_remote_and_branch_without_its_password(box: Box) -> None:
    commit = box.publish("1.0")
    box.git("checkout", "--quiet", "-b", "mine")
    box.git("remote", "add", "home", "https://me:secret@example.org/carl.git")
    box.git("config", "branch.mine.remote", "home")
    box.git("config", "branch.mine.merge", "refs/heads/stable")
    done = box.run("install")

    wanted = {"source": "https://example.org/carl.git", "branch": "stable", "commit": commit}
    assert wanted.items() <= origin(box).items()
    assert "secret" not in done.stdout + done.stderr + str(origin(box))


@pytest.mark.parametrize(
    ("named", "source", "branch"),
    [
        ("https://secret@example.org/carl?token=secret#next", "https://example.org/carl", "next"),
        ("ssh://git:secret@example.org:22/carl", "ssh://git@example.org:22/carl", "HEAD"),
        ("git@example.org:us/carl.git", "git@example.org:us/carl.git", "HEAD"),
        ("file:///srv/our carl#main", "/srv/our carl", "main"),
    ],
)
def test_a_source_can_be_named(box: Box, named: str, source: str, branch: str) -> None:
    box.install(f"--source={named}")
    assert (origin(box)["source"], origin(box)["branch"]) == (source, branch)


def test_an_older_source_or_a_missing_one_offers_nothing(offered: Box) -> None:
    offered.install()
    assert update.status().found is None
    offered.git("reset", "--quiet", "--hard", "HEAD~")
    offered.start(CHECK)
    assert (update.status().found, update.status().offer) == ("current", None)

    offered.git("rm", "--quiet", "setup/update.sh")
    offered.publish("2.0")
    offered.start(CHECK)
    assert (update.status().found, update.status().offer) == ("unusable", None)

    shutil.rmtree(offered / "checkout")
    offered.start(CHECK)
    assert update.status().found == "unreachable"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_a_checkout_must_still_be_its_owners(box: Box) -> None:
    def found_when_owned_by(user: str) -> str | None:
        subprocess.run(["chown", "--recursive", user, box / "checkout"], check=True)
        box.start(CHECK)
        return update.status().found

    box.publish("1.0")
    os.chown(box / "checkout", 1234, -1)
    box.install()
    assert (found_when_owned_by("1234"), found_when_owned_by("1235")) == ("current", "unreachable")


def test_a_plain_folder_is_newer_by_its_version_alone(box: Box) -> None:
    box.install()
    box.start(CHECK)
    assert update.status().found == "current"

    box.write("checkout/pyproject.toml", '[project]\nversion = "99.0"\n')
    box.start(CHECK)
    box.start(INSTALL)
    status = update.status()
    assert (status.installed.version, status.installed.date) == ("99.0", None)
    assert status.outcome == "updated"
