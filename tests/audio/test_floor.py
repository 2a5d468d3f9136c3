import numpy as np
import pytest

from carl_kiosk.audio.floor import FlooredDetector, Survey
from carl_kiosk.audio.segmenter import Segmenter
from carl_kiosk.audio.voice import RmsDetector, SileroDetector
from carl_kiosk.config.saved import Saved, amend_saved, read_saved
from carl_kiosk.config.schema import Key
from carl_kiosk.core.errors import Mistake
from tests.rigs.carl import carl
from tests.rigs.voice import moons_question, silence, tone, write_wav


class AllIsVoice:
    def likelihood(self, frame):
        return 1.0


def hum(decibels, seconds):
    sound = tone(250, seconds)
    return sound / sound.std() * np.float32(10 ** (decibels / 20))


def spans(detector, *pieces):
    segmenter = Segmenter(detector)
    found = segmenter.feed(np.concatenate(pieces))
    segmenter.finish()
    return [(speech.start_s, speech.end_s) for speech in found]


def test_a_quiet_voice_neither_begins_a_stretch_nor_prolongs_one():
    floored = FlooredDetector(AllIsVoice(), -35)
    ((start_s, end_s),) = spans(floored, hum(-40, 5), hum(-25, 2), hum(-40, 5))
    assert 4.5 < start_s < 5
    assert 7 < end_s < 7.4


def test_a_clink_does_not_let_a_quiet_voice_in():
    assert not spans(FlooredDetector(AllIsVoice(), -35), hum(-40, 1), hum(-10, 0.03), hum(-40, 1))


def surveyed(*levels):
    survey = Survey(RmsDetector(0.001))
    for level in levels:
        survey.feed(np.concatenate([hum(level, 2), silence(3)]))
    return survey.finish()


def test_the_floor_lies_under_the_quietest_seat_and_over_the_next_room():
    found = surveyed(-20, -29.5, -22, -50)
    assert (found.floor_db, len(found.voices_db), found.distant) == (-36, 3, 1)


def test_one_remark_is_too_little():
    with pytest.raises(Mistake, match="too little"):
        surveyed(-20)


def test_the_measured_floor_is_saved_and_keeps_the_table_alone(tmp_path):
    remark, pause = moons_question(), silence(1.5)
    seats = write_wav(tmp_path / "seats.wav", remark, pause, remark * 0.6, pause)
    env, floor = {"CARL_STATE_DIR": str(tmp_path)}, Key("audio", "floor_db")
    others = Saved({Key("carl", "name"): "Ada"}, {"GEMINI_API_KEY": "key"})
    amend_saved(tmp_path, others)

    said = carl("measure", "--input", seats, env=env).stdout
    floor_db = int(read_saved(tmp_path).settings[floor])
    assert f"below {floor_db} dB" in said
    room = (remark * 0.1, pause, remark * 0.6, pause)
    assert len(spans(SileroDetector(), *room)) == 2
    assert len(spans(FlooredDetector(SileroDetector(), floor_db), *room)) == 1

    assert carl("measure", "--clear", env=env).returncode == 0
    assert read_saved(tmp_path) == others
