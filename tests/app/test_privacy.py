from dataclasses import replace
from functools import partial

import pytest

from carl_kiosk.app.privacy import privacy_line
from carl_kiosk.app.settings import load
from carl_kiosk.config import settings as config
from carl_kiosk.config.schema import STAGES
from carl_kiosk.config.settings import Billing, Settings
from carl_kiosk.core.errors import Mistake
from carl_kiosk.providers.builder import EngineBuilder

KEY = {"GEMINI_API_KEY": "k"}
PRIVATE = {"CARL_ENGINES_HEAR": "local", "CARL_ENGINES_SPOT": "local"}
OWN = {"CARL_ENGINES_CHECK": "openai", "CARL_OPENAI_MODEL": "m"}


@pytest.mark.parametrize(
    ("env", "receivers"),
    [
        ({}, "Nothing leaves this device."),
        (OWN, "Nothing leaves this device."),
        (KEY, "Sound goes to Google."),
        (
            KEY | {"CARL_ENGINES_HEAR": "deepgram", "DEEPGRAM_API_KEY": "k"},
            "Sound goes to Deepgram. The words go to Google.",
        ),
        (KEY | PRIVATE, "Questions and claims go to Google."),
        (
            OWN | {"CARL_OPENAI_BASE_URL": "http://nas:1", "CARL_ONLINE_SEARXNG_URL": "http://s"},
            "Questions and claims go to nas and SearXNG.",
        ),
    ],
)
def test_the_line_names_everyone_who_receives_anything(tmp_path, env, receivers):
    (tmp_path / "config.ini").touch()
    settings = load(tmp_path / "config.ini", environ={"CARL_STATE_DIR": str(tmp_path)} | env)
    assert privacy_line(replace(settings, billing=Billing.BILLED)).endswith(f"kept. {receivers}")


@pytest.mark.parametrize("stage", STAGES)
def test_an_engine_of_unknown_kind_is_a_receiver_and_is_not_taken_for_gemini(tmp_path, stage):
    chosen = config.Engines(**dict.fromkeys(STAGES, "local") | {stage: "acme"})
    settings = Settings(engines=chosen, secrets=KEY, state_dir=tmp_path, cache_dir=tmp_path)
    assert privacy_line(settings).endswith(" to acme.")
    builder = EngineBuilder(settings, print, print)
    build = {"hear": builder.service_hearer, "spot": partial(builder.service_spotter, paced=False)}
    with pytest.raises(Mistake, match="no engine called acme"):
        build.get(stage, builder.service_checker)()
