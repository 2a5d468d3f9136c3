from dataclasses import replace

import pytest

from carl_kiosk.appliance.doctor.trial import Timing, time_engines
from carl_kiosk.appliance.doctor.tune import choose, tune
from carl_kiosk.config.settings import Local, Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.models import tuning
from carl_kiosk.providers.local.engines import LocalEngines


@pytest.mark.parametrize(
    ("trials", "memory_mb", "chosen"),
    [
        ({"base": (0.3, 600), "small": (1.1, 850)}, 4000, "small"),
        ({"base": (0.5, 600), "small": (1.9, 850)}, 4000, "base"),
        ({"base": (0.3, 600), "small": (1.1, 1100)}, 8000, "base"),
        ({"base": (0.3, 600), "small": None}, 4000, "base"),
        ({"base": (0.3, 600)}, 1300, "base"),
        ({"base": (1.2, 600)}, None, "base"),
        ({"base": (3.0, 600), "tiny": (1.6, 550)}, 1850, "tiny"),
        ({"base": (0.3, 600), "tiny": (0.2, 550)}, 900, "tiny"),
        ({"base": (3.0, 600), "tiny": None}, 1850, "base"),
        ({"base": None, "tiny": (1.0, 550)}, 1850, "tiny"),
    ],
)
def test_the_largest_size_that_keeps_up_and_fits(trials, memory_mb, chosen):
    tried = []

    def trial(size):
        tried.append(size)
        if trials[size] is None:
            raise Fault("No network.")
        seconds, peak_mb = trials[size]
        return Timing(seconds, 1.0, peak_mb)

    assert choose(trial, memory_mb) == chosen
    assert tried == list(trials)


def test_auto_follows_the_record_and_a_named_size_does_not(tmp_path):
    auto = Settings(cache_dir=tmp_path)
    named = replace(auto, local=Local(whisper="small"))
    assert LocalEngines(auto, print).whisper.name == "whisper-base"
    tuning.remember("tiny", tmp_path)
    tune(named, print)
    assert LocalEngines(auto, print).whisper.name == "whisper-tiny"
    assert LocalEngines(named, print).whisper.name == "whisper-small"


@pytest.mark.parametrize(
    "record", [b"", b"\xff", b'{"version": 2, "whisper": "tiny"}', b'{"version": 1, "whisper": []}']
)
def test_a_bad_record_means_base(tmp_path, record):
    (tmp_path / "tuning.json").write_bytes(record)
    assert tuning.whisper_size("auto", tmp_path) == "base"


def test_nothing_is_recorded_if_no_size_runs(tmp_path):
    with pytest.raises(Fault, match="could not be timed"):
        tune(Settings(cache_dir=tmp_path, offline=True), print)
    assert not list(tmp_path.iterdir())


def test_a_trial_runs_the_real_engines():
    settings = Settings(local=Local(whisper="base"))
    LocalEngines(settings, print).prepare()
    timing = time_engines(settings, "base")
    assert min(timing.hear_seconds, timing.check_seconds) > 0
    assert timing.peak_mb > 300
