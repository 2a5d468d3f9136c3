import configparser
import fcntl
import os
import pty
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from carl_kiosk.app.settings import load
from tests.rigs.installer import CHECKOUT, Box

pytestmark = pytest.mark.skipif(not shutil.which("flock"), reason="the appliance is Linux only")

CONFIG = "etc/carl/config.ini"
KEY = "etc/carl/api-key"
CMDLINE = "boot/firmware/cmdline.txt"


@pytest.fixture
def box(tmp_path: Path) -> Box:
    return Box(tmp_path)


def test_a_first_install_lays_out_the_appliance(box: Box) -> None:
    box.install("--unattended")

    (release,) = (box / "opt/carl/releases").iterdir()
    assert (box / "usr/local/bin/carl").resolve() == release / "setup/carl"
    assert stat.S_IMODE(release.stat().st_mode) == 0o755
    packaged = (CHECKOUT / "config.ini").read_text()
    assert (box / CONFIG).read_text() == packaged.replace("\n[web]\n", "\n[web]\nbind = 0.0.0.0\n")
    assert (box / KEY).read_text() == ""
    assert (box / "etc/polkit-1/rules.d/50-carl.rules").is_file()
    (enabled,) = (call.split() for call in box.calls() if " enable " in call)
    assert {"carl.service", "carl-import.service"} <= set(enabled)


def test_an_upgrade_removes_the_units_that_it_lacks_but_not_the_owners(box: Box) -> None:
    helper = box.write("checkout/systemd/carl-old.service", "Documentation=file:///opt/carl/\n")
    own = box.write("etc/systemd/system/carl-mine.service", "ExecStart=/opt/carl/mine\n")
    box.install()
    assert own.with_name(helper.name).exists()
    assert not any(helper.name in call for call in box.calls())

    helper.unlink()
    box.install()
    assert (own.with_name(helper.name).exists(), own.exists()) == (False, True)


def test_only_a_running_system_is_tuned_and_started(box: Box) -> None:
    live = {"carl setup --tune", "systemctl restart carl.service"}
    box.install()
    assert not live & set(box.calls())
    box.install(BOOTED="1")
    assert live <= set(box.calls())


def test_on_trixie_the_wifi_and_the_log_outlive_a_power_cut(box: Box) -> None:
    box.as_trixie()
    box.install()
    # In a chroot, the networks in /run are another computer's.
    assert not (box / "etc/NetworkManager").exists()
    box.install(BOOTED="1")

    (spare,) = (box / "etc/NetworkManager/system-connections").iterdir()
    (profile := configparser.ConfigParser()).read(spare)
    assert dict(profile["connection"]) == {
        "id": "netplan-wlan0-Our home (spare)",
        "type": "wifi",
        "autoconnect-priority": "-10",
    }
    assert (profile["wifi"]["ssid"], profile["wifi-security"]["psk"]) == ("Our home", "open sesame")
    assert stat.S_IMODE(spare.stat().st_mode) == 0o600

    def storage() -> str:
        files = sorted(box.root.glob("**/journald.conf.d/*"), key=lambda file: file.name)
        (journal := configparser.ConfigParser()).read(files)
        return journal["Journal"]["Storage"]

    assert storage() == "persistent"
    box.run("uninstall")
    # By now the spare may be the only way to reach the Pi.
    assert (storage(), spare.exists()) == ("volatile", True)


def test_the_key_goes_to_a_private_file_and_nowhere_else(box: Box) -> None:
    done = box.run("install", "--unattended", GEMINI_API_KEY=' "AQ.secret-1_"\r\n')

    assert (box / KEY).read_text() == "AQ.secret-1_\n"
    assert stat.S_IMODE((box / KEY).stat().st_mode) == 0o600
    assert "secret" not in done.stdout + done.stderr + "".join(box.calls())


@pytest.mark.parametrize(
    ("options", "typed", "kept"),
    [((), "typed-key\n", "typed-key\n"), ((), "\n", ""), (("--unattended",), "typed-key\n", "")],
)
def test_a_terminal_is_asked_for_the_key(
    box: Box, options: tuple[str, ...], typed: str, kept: str
) -> None:
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed.encode())
    done = box.run("install", *options, stdin=terminal)
    os.close(keyboard)
    os.close(terminal)

    assert done.returncode == 0
    assert (box / KEY).read_text() == kept


def test_an_upgrade_keeps_settings_key_and_data(box: Box) -> None:
    box.install(GEMINI_API_KEY="first")
    old = (box / "opt/carl/current").resolve()
    config = box.write(CONFIG, "[screen]\nrotation = 90\n[Web]\nBind =\n")
    history = box.write("var/lib/carl/history", "dinner")

    box.install(EDITION="2", BOOTED="1")

    assert not old.exists()
    assert (box / "opt/carl/current/setup.sh").is_file()
    assert config.read_text() == "[screen]\nrotation = 90\n[Web]\nBind =\n"
    assert (box / KEY).read_text() == "first\n"
    assert history.read_text() == "dinner"
    assert (box / "var/lib/carl/cache/stamp").read_text() == "2\n"
    assert sorted(path.name for path in (box / "var/lib/carl").iterdir()) == ["cache", "history"]


def test_extras_come_from_their_locks_and_stay_until_others_are_named(box: Box) -> None:
    def extras_after(*options: str) -> set[str]:
        box.install(*options)
        lock = (box / "opt/carl/current/venv/libraries").read_text()
        assert "\nnumpy==" in lock
        return {name for name in ("livekit", "psycopg") if f"\n{name}==" in lock}

    assert extras_after() == set()
    assert extras_after("--extras=postgres,livekit") == {"livekit", "psycopg"}
    assert extras_after() == {"livekit", "psycopg"}
    assert extras_after("--extras=postgres") == {"psycopg"}
    assert extras_after("--extras=none") == set()


@pytest.mark.parametrize(
    "trouble",
    [
        {"FAIL": "apt"},
        {"FAIL": "pip"},
        {"FAIL": "carl setup"},
        {"FAIL": "carl ask"},
        {"SILENT": "1"},
        {"INTERRUPT": "ask"},
        {"FAIL": "systemctl restart"},
        {"CRASHING": "1"},
        {"NEW_CARL": "STATUS=Starting"},
    ],
    ids=str,
)
def test_a_failed_upgrade_leaves_the_old_carl_as_it_was(box: Box, trouble: dict[str, str]) -> None:
    box.install()
    before = box.contents()
    box.write("checkout/systemd/carl.service", "a newer unit")

    done = box.run("install", BOOTED="1", EDITION="2", CARL_LOCAL_WHISPER="small", **trouble)

    assert done.returncode != 0
    assert "still in place" in done.stderr
    assert box.contents() == before
    assert box.calls()[-1] == "systemctl --no-block start carl.service"


def test_a_failed_first_install_starts_nothing_and_keeps_its_downloads(box: Box) -> None:
    assert box.run("install", FAIL="carl ask").returncode == 1
    assert not (box / "etc/systemd/system/carl.service").exists()
    assert not list((box / "opt/carl/releases").iterdir())
    assert (box / "var/lib/carl/cache/model").exists()


@pytest.mark.parametrize(
    "config",
    [
        (CHECKOUT / "config.ini").read_text(),
        "",
        "[screen]\nrotation = 90",
        "\ufeff[Local]\r\nthreads = 2\r\nWhisper = small\r\n[screen]\r\nrotation = 90\r\n",
    ],
    ids=["packaged", "empty", "no section", "notepad"],
)
def test_the_service_uses_the_whisper_size_that_was_fetched(box: Box, config: str) -> None:
    path = box.write(CONFIG, config)
    environ = {"CARL_STATE_DIR": str(box / "state")}
    before = load(path, environ=environ)

    box.install(CARL_LOCAL_WHISPER="tiny")

    after = load(path, environ=environ)
    assert (after.local.whisper, after.web.bind) == ("tiny", "0.0.0.0")
    assert (after.screen, after.local.threads) == (before.screen, before.local.threads)


@pytest.mark.parametrize("own", ["", " consoleblank=600", " consoleblank=0"])
def test_the_console_stops_blanking_until_uninstall(box: Box, own: str) -> None:
    line = box.write(CMDLINE, f"console=tty1 rootwait{own}\n")
    box.install()
    box.install()
    assert line.read_text() == "console=tty1 rootwait consoleblank=0\n"
    box.run("uninstall")
    assert line.read_text() == f"console=tty1 rootwait{own}\n"


def test_uninstall_keeps_what_is_the_owners_until_told_to_purge(box: Box) -> None:
    box.install()

    assert box.run("uninstall").returncode == 0
    assert set(box.contents()) == {
        CONFIG,
        KEY,
        "var/lib/carl/cache/model",
        "var/lib/carl/cache/stamp",
    }
    assert "remove_account" not in box.calls()

    assert box.run("uninstall", "--purge").returncode == 0
    assert box.contents() == {}
    assert "remove_account" in box.calls()


@pytest.mark.parametrize(
    ("arguments", "machine", "cause"),
    [
        ("install --force", {"BITS": "32"}, "32-bit"),
        ("install", {"MEMORY_MB": "900"}, "2 GB Pi"),
        ("install", {"FREE_MB": "800"}, "800 MB free"),
        ("install", {"UNPRIVILEGED": "1"}, "sudo ./setup.sh install"),
        ("install --force", {"CARL_HOME": "/home/carl"}, "already lives in /home/carl"),
        ("install", {"GEMINI_API_KEY": "my key is secret"}, "not a key"),
        ("install --key=secret", {}, "takes only"),
        ("install --extras=test", {}, "livekit, postgres"),
        ("install --extras=", {}, "livekit, postgres"),
        ("install --source=--upload-pack=x", {}, "a git address"),
        ("install --source=https://me:secret#1@example.org/carl", {}, "a git address"),
        ("uninstall --prge", {}, "takes only"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(
    box: Box, arguments: str, machine: dict[str, str], cause: str
) -> None:
    done = box.run(*arguments.split(), **machine)

    assert done.returncode == 2
    assert cause in done.stderr
    assert "secret" not in done.stderr
    assert (box.calls(), box.contents()) == ([], {})


def test_a_desktop_is_in_the_way_only_if_it_starts(box: Box) -> None:
    (box / "etc/systemd/system/display-manager.service").symlink_to("lightdm.service")
    assert "set-default multi-user.target" in box.run("install").stderr
    assert box.calls() == []
    box.install(TARGET="multi-user.target")
    box.install("--force", MEMORY_MB="900", FREE_MB="800")


def test_one_installer_at_a_time(box: Box) -> None:
    with (box / "run/carl-setup.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Another install" in box.run("install").stderr


def test_the_proof_of_the_libraries_passes_on_this_checkout() -> None:
    proof = [sys.executable, "-I", str(CHECKOUT / "setup/prove.py")]
    done = subprocess.run(proof, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


def test_a_named_wikipedia_is_asked_for_last_and_its_failure_is_forgiven(box: Box) -> None:
    done = box.run("install", WIKIPEDIA="top", WIKIPEDIA_FOLDER="/mnt/usb", FAIL="carl knowledge")
    assert box.calls()[-1] == "carl knowledge get top --to /mnt/usb --installer image"
    assert done.returncode == 0
    assert "'carl knowledge get top --to /mnt/usb' tries again" in done.stderr
