from dataclasses import replace

import numpy as np
import pytest

from carl_kiosk.audio.speech import SAMPLE_RATE, Speech
from carl_kiosk.config import paths
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.hear.hallucination import without_sounds
from carl_kiosk.hear.local import LocalHearer, listen
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.catalog import whisper
from carl_kiosk.models.whisper import Step, Transcript
from carl_kiosk.providers.local.engines import LocalEngines
from tests.rigs.voice import speak

# The first run downloads the model.
pytestmark = pytest.mark.timeout(1800)

SENTENCE = "The river is longer than you would think."


@pytest.fixture(scope="module")
def hearer():
    return LocalHearer(ModelCache(paths.cache_dir() / "models").path(whisper("base")), threads=1)


def hiss(seconds):
    return np.random.default_rng(0).standard_normal(int(seconds * SAMPLE_RATE), np.float32)


def hear(hearer, samples):
    speech = Speech(start_s=2.0, channel=1)
    speech.add(samples.astype(np.float32))
    speech.end(5.0, ended_at=99.0)
    return list(hearer.hear(speech))


def test_clear_speech_is_heard_without_doubt(hearer):
    (heard,) = hear(hearer, speak("The capital of Australia is Sydney."))
    assert "capital of Australia is Sydney" in heard.text
    assert not heard.is_doubtful
    assert (heard.channel, heard.start_s, heard.end_s, heard.ended_at) == (1, 2.0, 5.0, 99.0)


def test_spanish_is_not_made_into_english(hearer):
    assert hear(hearer, speak("Marte tiene tres lunas.", "es")) == []


def test_each_of_the_tables_languages_is_heard_as_itself():
    path = ModelCache(paths.cache_dir() / "models").path(whisper("base"))
    hearer = LocalHearer(path, threads=1, languages=["en", "es"])
    (spanish,) = hear(hearer, speak("El agua del mar tiene mucha sal.", "es"))
    (english,) = hear(hearer, speak("The capital of Australia is Sydney."))
    assert (spanish.language, english.language) == ("es", "en")
    assert "tiene" in spanish.text


def test_a_crash_in_place_of_not_leaves_doubt(hearer):
    start, end = speak("A spider is"), speak("an insect.")
    crash = hiss(0.3) * np.linspace(0.4, 0.1, int(0.3 * SAMPLE_RATE))
    (heard,) = hear(hearer, np.concatenate([np.trim_zeros(start) / 2, crash, end / 2]))
    assert "insect" in heard.text
    assert heard.is_doubtful


def test_a_fact_is_heard_again_by_the_english_model_and_small_talk_is_not(caplog):
    hearer = LocalEngines(Settings(), print).twice_hearer()
    caplog.set_level("DEBUG", "carl_kiosk.hear.local")
    assert hear(hearer, speak("Could you pass the salt, please?"))
    assert "whisper-base.en" not in caplog.text
    (fact,) = hear(hearer, speak("The capital of Australia is Sydney."))
    assert "whisper-base.en" in caplog.text
    assert "capital of Australia is Sydney" in fact.text
    assert not fact.is_doubtful


@pytest.mark.parametrize(
    ("text", "is_kept"), [("Gujarati is Dravidian.", True), ("Ah choo", False)]
)
def test_guesswork_is_kept_only_if_it_is_a_sentence(monkeypatch, text, is_kept):
    model = ScriptedWhisper(written(text, probability=0.3))
    monkeypatch.setattr("carl_kiosk.hear.local.Whisper", lambda *_: model)
    assert [each.is_doubtful for each in hear(LocalHearer(None, 1), hiss(2))] == [True] * is_kept


def test_a_name_it_cannot_know_is_doubtful(hearer):
    (heard,) = hear(hearer, speak("The president of the country is Zorvatkin Plemuchovar."))
    assert heard.doubtful
    assert all(word in heard.text.split(" is ")[1] for word in heard.doubtful)


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0),
        np.zeros(3 * SAMPLE_RATE),
        0.1 * hiss(3),
        0.3 * np.sin(np.arange(2 * SAMPLE_RATE) * 0.17),
    ],
    ids=["nothing", "silence", "hiss", "tone"],
)
def test_noise_has_no_words(hearer, samples):
    assert hear(hearer, samples) == []


def test_a_model_that_will_not_load(tmp_path):
    with pytest.raises(Fault, match="will not load"):
        LocalHearer(tmp_path, 1)


def written(text, probability=0.9, no_speech=0.0, finished=True):
    steps = tuple(Step(f" {word}", probability) for word in text.split())
    return Transcript(steps, no_speech, finished)


class ScriptedWhisper:
    def __init__(self, *transcripts, odds=None):
        self.odds = odds or {"en": 1.0}
        self.transcripts, self.windows = list(transcripts), []

    def encode(self, samples, window_s):
        self.windows.append(window_s)

    def languages(self, sound):
        return self.odds

    def transcribe(self, sound, language, max_tokens):
        return replace(self.transcripts.pop(0), language=language)


@pytest.mark.parametrize(
    ("odds", "heard"),
    [
        ({"en": 0.7, "es": 0.2, "pt": 0.1}, ("en", False)),
        ({"en": 0.1, "es": 0.8, "pt": 0.1}, ("es", False)),
        ({"en": 0.3, "es": 0.1, "pt": 0.6}, ("en", True)),
        ({"en": 0.02, "es": 0.08, "pt": 0.9}, None),
    ],
)
def test_the_language_is_chosen_among_the_tables_from_one_encoding(odds, heard):
    model = ScriptedWhisper(written(SENTENCE), odds=odds)
    found = listen(model, hiss(3), ["en", "es"])
    assert (found and (found.language, found.may_be_translated)) == heard
    assert model.windows == [8]


@pytest.mark.parametrize(
    "first",
    [written(SENTENCE, finished=False), written(f"{SENTENCE} {SENTENCE}"), written("The river.")],
    ids=["endless", "repeated", "stopped early"],
)
def test_a_short_windows_fault_is_tried_again_in_the_full_one(first):
    model = ScriptedWhisper(first, written(SENTENCE))
    assert listen(model, hiss(5)).text == SENTENCE
    assert model.windows == [9, 30]


def test_sound_that_the_speaker_has_added_to_is_not_decoded():
    model = ScriptedWhisper(written(SENTENCE))
    assert listen(model, hiss(3), is_outdated=lambda: bool(model.windows)) is None
    assert (model.windows, len(model.transcripts)) == ([8], 1)


def test_words_are_worked_out_in_a_pause_and_given_only_if_it_lasts(monkeypatch):
    speech, model = Speech(0), ScriptedWhisper(written("It is Auckland."), written(SENTENCE))

    def say():
        speech.add(hiss(1.5))
        speech.add(np.zeros(512, np.float32), silent=True)

    def transcribe(*arguments):
        meanwhile.pop(0)()
        return ScriptedWhisper.transcribe(model, *arguments)

    meanwhile = [say, lambda: speech.end(3.0)]
    model.transcribe = transcribe
    monkeypatch.setattr("carl_kiosk.hear.local.Whisper", lambda *_: model)
    say()
    assert [each.text for each in LocalHearer(None, 1).hear(speech)] == [SENTENCE]


@pytest.mark.parametrize(
    ("text", "is_complete"),
    [
        ("How many moons has Mars?", True),
        ("Oh wow, what's the capital?", True),
        ("What's the capital of?", False),
        ("What?", False),
        ("The capital is Auckland.", False),
        ("That's where it is, isn't it?", False),
        ("Who wrote it? Dickens.", False),
    ],
)
def test_only_a_whole_question_ends_early(monkeypatch, text, is_complete):
    monkeypatch.setattr("carl_kiosk.hear.local.Whisper", lambda *_: ScriptedWhisper(written(text)))
    speech = Speech(0)
    speech.add(hiss(2))
    speech.end(2.0)
    list(LocalHearer(None, 1).hear(speech))
    assert speech.is_complete is is_complete


def test_the_window_grows_with_the_speech():
    model = ScriptedWhisper(written(" ".join(map(str, range(30)))))
    listen(model, hiss(14.5))
    assert model.windows == [19]


def test_words_that_were_really_said_twice_are_kept():
    twice = written(f"{SENTENCE} {SENTENCE}")
    assert listen(ScriptedWhisper(twice, twice), hiss(5)) == twice


@pytest.mark.parametrize(
    "invented",
    [
        written("Thanks for watching!"),
        written("Subtitles by the community"),
        written("Subtítulos por la comunidad de Amara.org"),
        written("[door slams] (music)"),
        written(SENTENCE, no_speech=0.8),
        written("Ha ha ha ha!", no_speech=0.3),
        written(SENTENCE, probability=0.2),
        written(SENTENCE, finished=False),
        written(" ".join(map(str, range(30)))),
    ],
    ids=["stock", "credit", "es", "sounds", "no speech", "laugh", "unlikely", "endless", "quick"],
)
def test_invented_text_is_dropped(invented):
    assert listen(ScriptedWhisper(invented, invented), hiss(3)) is None


def test_sounds_are_cut_out_of_speech():
    assert without_sounds("(laughs) Mars has *cough* two moons. ♪ la la ♪") == "Mars has two moons."
