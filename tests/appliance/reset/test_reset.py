import os
import pty
import re
import shutil
import signal
import sys
from contextlib import closing
from pathlib import Path

import pytest

import carl_kiosk
from carl_kiosk.app.loop.welcome import Welcome
from carl_kiosk.app.settings import load
from carl_kiosk.appliance.boot.card import import_card
from carl_kiosk.appliance.holdings import OWN
from carl_kiosk.cli.main import main
from carl_kiosk.config.saved import Saved, read_saved, write_saved
from carl_kiosk.config.schema import Key
from carl_kiosk.knowledge.library import changes
from carl_kiosk.knowledge.library.catalogue import Catalogue
from carl_kiosk.providers.budget import Budget
from carl_kiosk.web.pairings import Pairings
from tests.rigs.kiwix import small_wikipedia

KEY = "not-a-real-key-0123456789"
RECORD = '{"version": 1}'
KEPT = {
    "settings.json": '{"version": 1, "secrets": {"GEMINI_API_KEY": "' + KEY,
    ".settings.json.a1b2c3d4": KEY,
    "welcomed.json": RECORD,
    "history.sqlite": "talk",
    "history.sqlite-wal": "talk",
    "history.damaged-1.sqlite": "talk",
    "knowledge/catalogue.json": RECORD,
    "knowledge/volume-1.sqlite": "letters",
    "prompts/check.txt": "Be brief.",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def state(tmp_path, monkeypatch):
    for name in [name for name in os.environ if re.search("^CARL_|_API_KEY$", name)]:
        monkeypatch.delenv(name)
    folder = tmp_path / "var/lib/carl"
    monkeypatch.setenv("CARL_STATE_DIR", str(folder))
    monkeypatch.setenv("CARL_CACHE_DIR", str(folder / "cache"))
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"config.ini": ""})
    write(folder, KEPT | {"uploads/will.pdf": "mine", "cache/model": "weights"})
    return folder


def test_everything_but_the_cache_goes_though_the_settings_are_damaged(state, capsys, monkeypatch):
    write(Path(), {"config.ini": "nonsense", ".env": f"what\nGEMINI_API_KEY={KEY}\n"})
    monkeypatch.setenv("VECTARA_API_KEY", KEY)
    assert main(["reset", "--yes"]) == 0
    assert ([p.name for p in state.iterdir()], contents(state / "cache")) == (
        ["cache"],
        {"model": "weights"},
    )
    assert not Welcome(state).is_over
    assert Path(".env").read_text() == "what\nGEMINI_API_KEY=\n"
    out, err = capsys.readouterr()
    assert "VECTARA_API_KEY is set in the environment" in err
    assert KEY not in out + err


def test_the_next_owner_has_wikipedia_and_nothing_else_of_the_library(state):
    write(state, {"zim/wikipedia_en_all_mini_2026-06.zim.part": ""})
    wikipedia = small_wikipedia(state / "zim").rename(state / "zim/wikipedia_en_top_mini.zim")
    private = Path(shutil.copy(wikipedia, state / "zim/family.zim"))
    shutil.rmtree(state / "knowledge")
    write(state, {"uploads/will.txt": "Zebedee gets the piano."})
    changes.add(state, [wikipedia, private, state / "uploads/will.txt"])
    changes.add(state, [wikipedia], persona="Zebedee")
    for _ in range(2):
        assert main(["reset", "--yes"]) == 0
        assert [(each.path, each.persona) for each in Catalogue(state).entries()] == [
            (str(wikipedia), None)
        ]
        assert [*(state / "zim").iterdir()] == [wikipedia]
        assert not [p for p in state.rglob("*") if p.is_file() and b"Zebedee" in p.read_bytes()]


def test_the_next_owners_screen_is_the_right_way_up(state):
    fitted = {Key("screen", "rotation"): "180", Key("button", "led_pin"): "27"}
    write_saved(state, Saved(fitted | {Key("context", "place"): "Leeds"}, {"GEMINI_API_KEY": KEY}))
    assert main(["reset", "--yes"]) == 0
    assert read_saved(state) == Saved(fitted)
    assert contents(state).keys() == {"settings.json", "cache/model"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_keys_are_blanked_and_other_lines_kept(state, encoding):
    others = "CARL_CONTEXT_PLACE=Málaga\nOTHER_API_KEY=theirs\n# GEMINI_API_KEY is optional\n"
    keys = f'export gemini_api_key = "{KEY}"\n# OPENAI_API_KEY={KEY}\nVECTARA_API_KEY {KEY}\n'
    Path(".env").write_text(keys + others, encoding, newline="\r\n")
    assert main(["reset", "--yes"]) == 0
    blanks = "export gemini_api_key=\n# OPENAI_API_KEY=\nVECTARA_API_KEY=\n"
    assert Path(".env").read_text("utf-8") == blanks + others
    assert not load().secrets


def test_the_state_folder_may_be_named_in_a_damaged_dotenv(state, monkeypatch):
    monkeypatch.delenv("CARL_STATE_DIR")
    monkeypatch.setenv("XDG_STATE_HOME", str(Path.cwd() / "elsewhere"))
    write(Path(), {".env": f"what ever\nCARL_STATE_DIR={state}\n"})
    assert main(["reset", "--yes"]) == 0
    assert list(contents(state)) == ["cache/model"]


def test_in_a_home_folder_only_carls_own_files_go(state, tmp_path, monkeypatch, capsys):
    theirs = {
        ".bashrc": "",
        "usage.json": '{"gas": 3}',
        "history.sqlite.bak": "",
        "knowledge/notes.md": "",
        "prompts/poem.txt": "",
        "uploads/photo.jpg": "",
    }
    write(home := tmp_path / "home/carl", KEPT | theirs)
    monkeypatch.setenv("CARL_STATE_DIR", str(home))
    assert main(["reset", "--yes"]) == 0
    assert contents(home) == theirs
    assert str(home / "uploads") in capsys.readouterr().err


def test_carls_own_locks_do_not_make_its_folder_look_shared(state, tmp_path, monkeypatch):
    monkeypatch.setenv("CARL_STATE_DIR", str(folder := tmp_path / "elsewhere"))
    write(folder, {"uploads/will.pdf": "mine"})
    Pairings(folder).invite()
    with closing(Budget(folder, None)) as budget:
        budget.spend(14)
    assert len(list(folder.glob("*.lock"))) == 2
    assert main(["reset", "--yes"]) == 0
    assert list(folder.iterdir()) == []


def test_a_link_is_removed_and_what_it_points_to_is_not(state, tmp_path):
    write(tmp_path, {"disk/photo.jpg": ""})
    (state / "personas").symlink_to(tmp_path / "disk")
    assert main(["reset", "--yes"]) == 0
    assert not (state / "personas").is_symlink()
    assert (tmp_path / "disk/photo.jpg").exists()


def test_without_a_terminal_it_refuses(state):
    before = contents(state)
    assert (main(["reset"]), contents(state)) == (2, before)


@pytest.mark.parametrize(("typed", "status"), [(b"Yes\n", 0), (b"\n", 1), (b"\x04", 1)])
def test_it_says_what_will_go_and_asks(state, monkeypatch, capsys, typed, status):
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        keys.write(typed)
        assert main(["reset"]) == status
    assert (state / "history.sqlite").exists() == bool(status)
    assert f"documents ({state / 'knowledge'})" in capsys.readouterr().out


def test_the_list_has_every_name_that_the_source_puts_in_the_state_folder():
    source = "".join(path.read_text() for path in Path(carl_kiosk.__file__).parent.rglob("*.py"))
    used = set(re.findall(r'state_dir / "([^"/]+)', source))
    assert "settings.json" in used
    assert used <= {name.rstrip("/") for name in OWN}


@pytest.mark.parametrize("stops", [True, False])
def test_the_appliance_loses_what_the_card_gave_it(state, tmp_path, monkeypatch, stops):
    (state / "settings.json").unlink()
    card = f"key = {KEY}\nplace = Leeds\nwifi = Home\npassword = open sesame\ncountry = GB\n"
    profiles = "etc/NetworkManager/system-connections"
    write(tmp_path, {"boot/firmware/carl.txt": card, f"{profiles}/carl-work.nmconnection": ""})
    (tmp_path / "run/systemd/system").mkdir(parents=True)
    # Each stand-in notes its call, and whether the history was still there.
    note = f'#!/bin/sh\n[ -e {state}/history.sqlite ]\necho "$? $*" >>{tmp_path}/calls\n'
    for name in ("systemctl", "nmcli", "iw"):
        write(tmp_path, {f"bin/{name}": f"{note}exit {int(not stops)}\n"})
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    import_card(tmp_path)
    (tmp_path / "calls").unlink()
    before, on_hangup = contents(tmp_path), signal.getsignal(signal.SIGHUP)
    status = main(["reset", "--appliance", str(tmp_path), "--yes"])
    signal.signal(signal.SIGHUP, on_hangup)
    after = contents(tmp_path)
    calls = after.pop("calls").splitlines()
    if not stops:
        assert (status, after) == (1, before)
        return
    assert calls == ["0 stop carl.service", "1 start carl.service", "1 connection reload"]
    assert (status, after["etc/carl/api-key"]) == (0, "")
    assert not re.search(f"{KEY}|Leeds|sesame", "".join(after.values()))
    assert f"{profiles}/carl-work.nmconnection" in after


def test_the_wifi_that_imager_left_on_trixie_is_named(tmp_path, state, capsys):
    wifi = 'wifis:\n  wlan0:\n    access-points:\n      "Home":\n        password: "open sesame"\n'
    holding = ("boot/firmware/network-config", "etc/netplan/90-NM-1.yaml")
    write(tmp_path, dict.fromkeys(holding, wifi))
    write(tmp_path, {"etc/netplan/90-NM-2.yaml": "ethernets: {}\n#    access-points:\n"})
    assert main(["reset", "--appliance", str(tmp_path), "--yes"]) == 0
    said = capsys.readouterr()
    assert re.findall(rf"{re.escape(str(tmp_path))}/(\S+) may hold", said.err) == list(holding)
    assert ("apart from the above" in said.out, "sesame" in said.err) == (True, False)


def test_a_network_from_the_phone_is_wiped_wherever_it_was_kept(tmp_path, state, capsys):
    own = "carl-0b7e4a52-93c1-4f0e-8d55-6f1d2c3b4a59"
    keyfile = f"[connection]\nid={own}\n[wifi-security]\npsk=open sesame\n"
    kept = {
        f"etc/NetworkManager/system-connections/{own}.nmconnection": keyfile,
        "etc/NetworkManager/system-connections/spare-netplan-NM-1.nmconnection": keyfile,
        "run/NetworkManager/system-connections/netplan-NM-1.nmconnection": keyfile,
        "etc/netplan/90-NM-1.yaml": f'access-points:\n  password: "open sesame"\n  name: "{own}"\n',
    }
    write(tmp_path, kept)
    assert main(["reset", "--appliance", str(tmp_path), "--yes"]) == 0
    assert not set(kept) & set(contents(tmp_path))
    assert "apart from the above" not in capsys.readouterr().out
