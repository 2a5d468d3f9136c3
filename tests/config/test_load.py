import re
from dataclasses import replace
from pathlib import Path

import pytest

from carl_kiosk.app.settings import load
from carl_kiosk.check.local.confidence import CAUTIONS
from carl_kiosk.cli.config import as_ini
from carl_kiosk.config.files import read_ini
from carl_kiosk.config.load import Given
from carl_kiosk.config.saved import Saved, amend_saved, saved_path
from carl_kiosk.config.schema import Key
from carl_kiosk.config.settings import Billing
from carl_kiosk.core.errors import Mistake
from carl_kiosk.providers.registry import engines

SHIPPED = Path(__file__).parents[2] / "config.ini"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config.ini").touch()


def loaded(ini="", dotenv="", flags=(), encoding="utf-8", **environ):
    Path("config.ini").write_bytes(ini.encode(encoding))
    Path(".env").write_bytes(dotenv.encode(encoding))
    return load(None, flags, environ=environ)


def test_the_shipped_file_shows_every_setting_at_its_default():
    defaults = loaded()
    assert loaded(re.sub(r"(?m)^;", "", SHIPPED.read_text())) == defaults
    assert read_ini(Path("config.ini")).keys() == defaults.kinds().keys()


def test_each_source_overrides_the_one_before():
    settings = loaded(
        "[screen]\nrotation = 90\nmargin = 1\n[button]\npin = 1\nled_pin = 2",
        "CARL_SCREEN_MARGIN=2\nCARL_BUTTON_PIN=3\nCARL_BUTTON_LED_PIN=4\nCARL_CACHE_DIR=/models",
        (Given(Key("button", "led_pin"), "7", "--flag"),),
        CARL_BUTTON_PIN="5",
        CARL_BUTTON_LED_PIN="6",
    )
    screen, button = settings.screen, settings.button
    assert (screen.rotation, screen.margin, button.pin, button.led_pin) == (90, 2, 5, 7)
    assert settings.cache_dir == Path("/models")


def test_the_dotenv_is_the_one_beside_the_named_file():
    Path(".env").write_text("CARL_SCREEN_ROTATION=90")
    Path("other").mkdir()
    Path("other/mine.ini").touch()
    Path("other/.env").write_text("CARL_SCREEN_MARGIN=3")
    screen = load(Path("other/mine.ini"), environ={}).screen
    assert (screen.rotation, screen.margin) == (0, 3)


def test_all_bad_settings_are_reported_together_with_what_is_allowed():
    with pytest.raises(Mistake) as raised:
        loaded(
            "[screen]\nrotation = 45\nmargn = 1\n[engines]\nhear = ears\n[colours]\nbar = red",
            CARL_AUDIO_HOLD_SECONDS="nan",
        )
    lines = str(raised.value).splitlines()
    expected = [
        "[screen] rotation must be 0, 90, 180 or 270, not '45'",
        "did you mean [screen] margin",
        "[engines] hear must be auto",
        "[colours] bar is not a setting",
        "[audio] hold_seconds must be a number from 0.1 to 3, not 'nan' (CARL_AUDIO_HOLD_SECONDS)",
    ]
    assert all(part in line for part, line in zip(expected, lines, strict=True))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_files_as_people_save_them(encoding):
    ini = "[Audio]\r\n  Device = “Café mic” # by the salt\r\n  hold-seconds: 0,7\r\nVAD = RMS\r\n"
    settings = loaded(ini, "export CARL_SCREEN_ROTATION = '180'\r\n", encoding=encoding)
    audio = settings.audio
    assert (audio.device, audio.hold_seconds, audio.vad) == ("Café mic", 0.7, "rms")
    assert settings.screen.rotation == 180


@pytest.mark.parametrize(
    ("ini", "dotenv", "cause"),
    [
        ("rotation = SECRET", "", "line 1: a [section] must come"),
        ("[screen]\nSECRET", "", "line 2: it must look like name = value"),
        ("[screen]\nmargin = 1\nmargin = 2", "", "line 3: [screen] margin is set twice"),
        ("[button]\nled_pin = 17", "", "another pin"),
        ("[screen]\nmargin = " + "SECRET" * 6, "", "must be a number"),
        ("{\\rtf1 SECRET", "", "save it as plain text"),
        ("#\n" * 60_000, "", "longer than 100,000"),
        ("", "A=1\n\nSECRET\n", ".env, line 3"),
        ("[gemini]\napi_key = SECRET", "", "keys go in the file .env"),
        ("[gemini]\nbase_url = https://example.org/?key=SECRET", "", "with no path"),
        ("[engines]\ncheck = gemini", "", "needs GEMINI_API_KEY"),
        ("[engines]\nspot = openai", "", "[openai] model"),
        ("", "GEMINI_API_KEY=SECRET…", "paste it again"),
        ("", "CARL_SCREEN_MARGN=SECRET", "did you mean CARL_SCREEN_MARGIN"),
    ],
    ids=range(14),
)
def test_a_broken_file_is_explained_without_being_quoted(ini, dotenv, cause):
    with pytest.raises(Mistake, match=re.escape(cause)) as raised:
        loaded(ini, dotenv)
    assert "SECRET" not in str(raised.value)


def test_the_printed_settings_read_back_the_same():
    settings = loaded("[audio]\ndevice = USB mic\n[button]\npin =", CARL_SCREEN_MARGIN="2.5")
    assert re.search(r"margin = 2.5 +# from CARL_SCREEN_MARGIN", as_ini(settings))
    assert loaded(as_ini(settings)) == settings


def test_auto_is_gemini_only_with_a_key_that_has_billing_and_a_network():
    assert engines(loaded(dotenv="GEMINI_API_KEY="))["hear"] == "local"
    settings = loaded("[engines]\nspot = local", "GEMINI_API_KEY = “HIDDEN\u200b” ")
    assert list(engines(settings).values()) == ["local", "local", "gemini"]
    billed = replace(settings, billing=Billing.BILLED)
    assert list(engines(billed).values()) == ["gemini", "local", "gemini"]
    assert settings.secrets == {"GEMINI_API_KEY": "HIDDEN"}
    assert "HIDDEN" not in as_ini(settings) + repr(settings)
    assert engines(load(offline=True, environ={}))["check"] == "local"


def test_offline_refuses_a_named_engine_unless_it_is_on_this_machine():
    loaded("[engines]\ncheck = openai\n[openai]\nmodel = llama")
    assert engines(load(offline=True, environ={}))["check"] == "openai"
    with pytest.raises(Mistake, match="needs the network"):
        load(offline=True, environ={"CARL_OPENAI_BASE_URL": "http://study.example:11434"})


def test_a_saved_key_overrides_the_credential_and_saved_settings_the_files(tmp_path):
    (tmp_path / "api-key").write_text("installed\n")
    service = {"CREDENTIALS_DIRECTORY": str(tmp_path), "CARL_STATE_DIR": str(tmp_path)}
    assert loaded(dotenv="GEMINI_API_KEY=", **service).secrets == {"GEMINI_API_KEY": "installed"}
    amend_saved(tmp_path, Saved({Key("screen", "margin"): "3"}, {"GEMINI_API_KEY": "saved"}))
    amend_saved(tmp_path, Saved({Key("screen", "rotation"): "90"}))
    settings = loaded("[screen]\nmargin = 1", CARL_SCREEN_ROTATION="180", **service)
    assert (settings.screen.margin, settings.screen.rotation) == (3, 180)
    assert settings.secrets == {"GEMINI_API_KEY": "saved"}
    assert saved_path(tmp_path).stat().st_mode & 0o077 == 0
    amend_saved(tmp_path, Saved(secrets={"GEMINI_API_KEY": ""}))
    assert engines(loaded(**service))["hear"] == "local"


@pytest.mark.parametrize(("text", "cause"), [("{", "damaged"), ('{"version": 2}', "later Carl")])
def test_unreadable_saved_settings_are_not_passed_over(tmp_path, text, cause):
    saved_path(tmp_path).write_text(text)
    with pytest.raises(Mistake, match=cause):
        loaded(CARL_STATE_DIR=str(tmp_path))


def test_the_cautions_on_offer_are_those_that_the_checker_knows():
    assert loaded().kinds()[Key("carl", "caution")].choices == tuple(CAUTIONS)
