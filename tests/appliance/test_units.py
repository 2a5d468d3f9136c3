import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from carl_kiosk.config.load import SYSTEM_FOLDER
from carl_kiosk.config.paths import boot_notice
from tests.rigs.installer import CHECKOUT

UNITS = CHECKOUT / "systemd"

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")


def values(unit: str, key: str) -> list[str]:
    return " ".join(re.findall(rf"^{key}=(.*)", (UNITS / unit).read_text(), re.MULTILINE)).split()


def output(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@needs_systemd
def test_systemd_accepts_the_units(tmp_path: Path) -> None:
    for unit in UNITS.glob("carl*"):
        # The check looks for the program, which is not installed here.
        text = re.sub(
            r"^ExecStart=\S+", "ExecStart=/bin/true", unit.read_text(), flags=re.MULTILINE
        )
        (tmp_path / unit.name).write_text(text)
    # Without the flag, a misspelt key passes.
    check = ("systemd-analyze", "verify", "--recursive-errors=no", "--man=no")
    assert output(*check, *tmp_path.iterdir()) == ""


@needs_systemd
def test_the_service_is_hardened() -> None:
    report = output("systemd-analyze", "security", "--offline=true", UNITS / "carl.service")
    (exposure,) = re.findall(r"Overall exposure level for carl.service: ([\d.]+)", report)
    assert float(exposure) <= 3.0


def test_the_first_frame_waits_for_no_network_clock_or_failed_import() -> None:
    for unit in ("carl.service", "carl-import.service"):
        for key in ("After", "Wants", "Requires", "Requisite", "BindsTo"):
            assert not re.search("network|time-|carl", " ".join(values(unit, key)), re.IGNORECASE)
    assert "carl.service" in values("carl-import.service", "Before")
    assert int(*values("carl-import.service", "TimeoutStartSec")) <= 15


def test_the_units_the_installer_and_carl_agree_on_places() -> None:
    names = "CURRENT KEY STATE CONFIG CARL_CONFIG CARL_STATE_DIR CACHE CARL_CACHE_DIR DEVICE_GROUPS"
    script = "cd $0; . ./layout.sh; . ./environment; . ./account.sh"
    script += "".join(f'; echo "${{{name}[*]}}"' for name in names.split())
    lines = output("bash", "-c", script, CHECKOUT / "setup").splitlines()
    place = dict(zip(names.split(), lines, strict=True))

    assert place["CARL_CONFIG"] == place["CONFIG"] == str(SYSTEM_FOLDER / "config.ini")
    assert place["CARL_CACHE_DIR"] == place["CACHE"]
    (state,) = values("carl.service", "StateDirectory")
    assert place["CARL_STATE_DIR"] == place["STATE"] == f"/var/lib/{state}"
    assert values("carl.service", "LoadCredential") == [f"api-key:{place['KEY']}"]
    assert values("carl.service", "SupplementaryGroups") == place["DEVICE_GROUPS"].split()
    assert values("carl-import.service", "RuntimeDirectory") == [boot_notice("en").parent.name]
    for unit in ("carl.service", "carl-import.service"):
        assert values(unit, "EnvironmentFile") == [f"{place['CURRENT']}/setup/environment"]


def test_every_unit_names_its_manual_so_that_the_installer_knows_it() -> None:
    for unit in UNITS.glob("carl*"):
        assert values(unit.name, "Documentation")[0].startswith("file:///opt/carl/")


def polkit(user: str, action: str, **details: str) -> str:
    if not shutil.which("duk"):
        pytest.skip("needs duktape, polkit's own interpreter")
    stand_in = f"""var polkit = {{
        Result: {{YES: "yes", NO: "no", NOT_HANDLED: null}},
        addRule: function (rule) {{
            var lookup = function (key) {{ return {json.dumps(details)}[key]; }};
            print(rule({{id: "org.freedesktop.{action}", lookup: lookup}}, {{user: "{user}"}}));
        }}
    }};"""
    return output("duk", "-e", stand_in + (UNITS / "50-carl.rules").read_text()).strip()


@pytest.mark.parametrize(
    ("user", "action", "result"),
    [
        ("carl", "login1.power-off", "yes"),
        ("carl", "login1.power-off-multiple-sessions", "yes"),
        ("carl", "login1.power-off-ignore-inhibit", "no"),
        ("carl", "login1.reboot", "no"),
        ("carl", "systemd1.manage-units", "no"),
        ("carl", "NetworkManager.wifi.share.protected", "yes"),
        ("carl", "NetworkManager.wifi.share.open", "no"),
        ("carl", "timedate1.set-time", "no"),
        ("pi", "login1.power-off", "null"),
    ],
)
def test_polkit_allows_carl_only_the_listed_actions(user: str, action: str, result: str) -> None:
    assert polkit(user, action) == result


@pytest.mark.parametrize(
    ("verb", "unit", "result"),
    [
        ("start", "carl-update.service", "yes"),
        ("stop", "carl-update.service", "no"),
        ("start", "carl-update.service.mount", "no"),
        ("start", "carl-portal.socket", "yes"),
        ("start", "carl-country@GB.service", "yes"),
        ("start", "carl-country@GB-x.service", "no"),
        ("start", "carl-clock@1798761600.service", "yes"),
        ("start", "carl-clock@now.service", "no"),
        ("start", "ssh.service", "no"),
        ("start", "carl-reset.service", "yes"),
        ("start", "carl-disk@1A2B-3C4D.service", "yes"),
        ("start", "carl-disk@sda1.service", "no"),
    ],
)
def test_polkit_lets_carl_start_only_its_helpers(verb: str, unit: str, result: str) -> None:
    assert polkit("carl", "systemd1.manage-units", verb=verb, unit=unit) == result
