"""`carl history`, and what the settings, the doctor and the screen say of the history."""

import json

import pygame
import pytest

from carl_kiosk.app.privacy import privacy_line
from carl_kiosk.app.settings import load
from carl_kiosk.appliance.doctor.history import examine_history
from carl_kiosk.cli.config import as_ini
from carl_kiosk.cli.main import main
from carl_kiosk.config.keeping import history_url
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.scene import Scene, State
from carl_kiosk.history import History
from carl_kiosk.history.entries import Said
from carl_kiosk.screen.painter import Painter
from carl_kiosk.screen.typeface import Typeface
from tests.rigs import carl as rig
from tests.rigs.history import questions, sitting

VENUE = "postgresql://carl:hunter2@db.example:5432/venue?sslmode=require"


@pytest.fixture
def settings(tmp_path):
    def settings(offline=False, **variables):
        environ = {"CARL_STATE_DIR": str(tmp_path)} | variables
        return load(tmp_path / "config.ini", offline=offline, environ=environ)

    (tmp_path / "config.ini").touch()
    return settings


@pytest.fixture
def carl(tmp_path, settings, monkeypatch, capsys):
    def carl(*arguments):
        status = main(["history", "--config", str(tmp_path / "config.ini"), *arguments])
        out, err = capsys.readouterr()
        return status, out or err

    monkeypatch.setenv("CARL_STATE_DIR", str(tmp_path))
    monkeypatch.delenv("POSTGRES_URL", raising=False)
    # `main` would leave Carl's log turned up for every later test.
    monkeypatch.setattr("carl_kiosk.cli.main._start_log", lambda level: None)
    return carl


def test_list_search_show_export_and_delete(carl, tmp_path):
    assert carl() == (0, "carl: The history is empty.\n")
    History(tmp_path).write(sitting(Said("Ann", "Pass the\x1b[2J salt"), "Mars?", "Venus?"))
    assert "2 facts, 1 line (table, kitchen)" in carl()[1]
    assert carl("--json", "list") == carl("list", "--json") == carl("--json")
    assert json.loads(carl("search", "mars", "--json")[1])["question"] == "Mars?"
    assert 'Ann: "Pass the [2J salt"\n  0:02  Fact 1: Mars?' in carl("show", "1")[1]
    assert len(json.loads(carl("show", "1", "--json")[1])["facts"]) == 2
    assert carl("delete", "--fact", "1") == (0, "Deleted fact 1.\n")
    assert "### Venus?" in carl("export")[1]
    assert "Mars" not in carl("export", "--format", "csv", "--sitting", "1")[1]
    assert carl("delete", "--all")[0] == 0
    for mistake in ("show 1", "show x", "delete", "delete --sitting 1", "export --sitting 1"):
        assert carl(*mistake.split())[0] == 2


@pytest.mark.parametrize(
    ("variables", "line"),
    [
        ({}, "Only checked facts are kept. Nothing leaves this device."),
        ({"CARL_HISTORY_KEEP": "transcript"}, "A transcript is kept. Nothing leaves this device."),
        (
            {"POSTGRES_URL": VENUE},
            "Only checked facts are kept on db.example. Nothing else leaves.",
        ),
        (
            {"POSTGRES_URL": VENUE, "CARL_HISTORY_KEEP": "nothing"},
            "Nothing is kept. Nothing leaves this device.",
        ),
    ],
)
def test_the_privacy_line_says_what_is_kept_and_where(settings, variables, line):
    assert privacy_line(settings(**variables)) == line


@pytest.mark.parametrize(
    ("url", "is_used"),
    [
        (VENUE, False),
        ("postgres://localhost,db.example/venue", False),
        ("postgres://localhost/venue?hostaddr=192.0.2.1", False),
        ("postgres://carl@[::1]:5432/venue", True),
        ("postgresql:///venue?host=/run/postgresql", True),
    ],
)
def test_offline_only_a_server_on_this_machine_is_used(settings, url, is_used):
    assert history_url(settings(offline=True, POSTGRES_URL=url)) == (url if is_used else None)


@pytest.mark.parametrize(
    "url", ["hunter2", "postgres://a:b@hunter2@db/v", "postgres://a:1/hunter2@db", "postgres:///v"]
)
def test_the_address_is_never_shown(settings, url):
    assert "hunter2" not in as_ini(settings(POSTGRES_URL=VENUE))
    with pytest.raises(Mistake, match="POSTGRES_URL must be like") as raised:
        settings(POSTGRES_URL=url)
    assert "hunter2" not in str(raised.value)


def test_the_doctor_finds_damage_and_mends_nothing(settings, tmp_path):
    [finding] = examine_history(settings(), thorough=True)
    assert finding.text == "Checked facts are kept on this device, for 90 days."
    (tmp_path / "history.sqlite").write_text("a ruin" * 100)
    [finding] = examine_history(settings(), thorough=True)
    assert (finding.health, "is damaged" in finding.text) == ("FAILED", True)
    assert (tmp_path / "history.sqlite").read_text() == "a ruin" * 100


@pytest.mark.parametrize("state", [State.PAUSED, State.LISTENING])
def test_the_strip_tells_of_a_transcript(state):
    painter, pictures = Painter((800, 480), Typeface()), set()
    for transcribing in (False, True):
        painter.paint(Scene(state, transcribing=transcribing), 0)
        pictures.add(pygame.image.tobytes(painter.canvas, "RGB"))
    assert len(pictures) == 2


def test_a_reset_takes_only_this_carls_rows_from_the_server(postgres, tmp_path):
    url = postgres.new_database()
    for name in ("mine", "other"):
        History(tmp_path / name, url).write(sitting(f"{name}?"))
    env = {"CARL_STATE_DIR": str(tmp_path / "mine"), "POSTGRES_URL": url}
    done = rig.carl("reset", "--yes", env=env)
    assert (done.returncode, url in done.stdout + done.stderr) == (0, False)
    assert questions(History(tmp_path, url)) == ["other?"]
