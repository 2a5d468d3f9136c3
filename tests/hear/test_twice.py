import numpy as np
import pytest

from carl_kiosk.audio.speech import Speech
from carl_kiosk.core.talk import Utterance
from carl_kiosk.hear.twice import TwiceHearer, reconciled


@pytest.mark.parametrize(
    ("surer", "other", "doubtful"),
    [
        ("A spider is an insect.", "A spider is not an insect.", {"not"}),
        ("A spider is not an insect.", "A spider is an insect.", {"not"}),
        ("Ostriches can fly.", "Ostriches can’t fly.", {"can", "not"}),
        ("No, Venus has moons.", "No, Venus has no moons.", {"not"}),
        ("Tofu is made with soya.", "Tofu is made without soya.", {"with", "not"}),
        ("It has 13 states.", "It has thirty states.", {"13", "30"}),
        ("Vienna is in Australia.", "Vienna is in Austria.", {"Australia"}),
        ("It is in leads.", "It is in Leeds.", {"leads"}),
        ("Juba is in Sudan.", "Juba is in South Sudan.", {"South"}),
        ("Mars doesn't have twenty moons.", "mars does not have 20 moons", set()),
        ("The Sun is 1,200 miles from Bogotá.", "A sun is 1200 miles from Bogota!", set()),
    ],
)
def test_two_hearings_must_agree_on_names_numbers_and_denials(surer, other, doubtful):
    pair = Utterance(surer), Utterance(other, confidence=0.9)
    for first, second in (pair, pair[::-1]):
        assert set(reconciled(first, second, "Carl").doubtful) == doubtful


def test_the_surer_words_are_kept_with_the_doubts_of_both():
    first = Utterance("Peanuts are nuts, butty.", confidence=0.4, doubtful=("nuts", "butty"))
    second = Utterance("Peanuts are nuts, buddy.", confidence=0.9, doubtful=("Peanuts",))
    expected = Utterance(second.text, confidence=0.4, doubtful=("Peanuts", "nuts"))
    assert reconciled(first, second, "Carl") == reconciled(second, first, "Carl") == expected


def test_the_hearing_that_has_carls_name_is_kept_however_unsure():
    named, surer = Utterance("Who is Io, Ada?", confidence=0.5), Utterance("Who is Io, adder?")
    assert reconciled(named, surer, "Ada").text == named.text


class Scripted:
    def __init__(self, *texts, language="en", confidence=0.8):
        self.left = [Utterance(each, language=language, confidence=confidence) for each in texts]

    def __call__(self, speech, take):
        return self.left.pop(0) if self.left else None


def heard(hearer):
    speech = Speech(0)
    speech.add(np.zeros(1600, np.float32))
    speech.end(0.1)
    (utterance,) = hearer.hear(speech)
    return utterance


def test_the_second_hearing_is_done_in_the_pause_before_the_stretch_ends():
    speech = Speech(0)
    speech.add(np.zeros(1600, np.float32))
    speech.add(np.zeros(512, np.float32), silent=True)

    def second(*_):
        speech.end(0.1)
        return Utterance("It is flat.")

    (utterance,) = TwiceHearer(Scripted("It is fat."), second, lambda *_: True, "Carl").hear(speech)
    assert (utterance.text, utterance.end_s) == ("It is flat.", 0.1)


def test_only_what_matters_is_heard_again_and_a_rest_forgets_the_talk():
    asked = []

    def matters(earlier, text):
        asked.append(earlier)
        return "moons" in text

    first = Scripted("Salt?", "How many moons has Morris?", "Two.", "Hello.")
    hearer = TwiceHearer(
        first, Scripted("How many moons has Mars?", confidence=0.9), matters, "Carl"
    )
    assert [heard(hearer).text for _ in range(3)] == ["Salt?", "How many moons has Mars?", "Two."]
    hearer.rest()
    heard(hearer)
    assert asked[2:] == [("Salt?", "How many moons has Mars?"), ()]


def test_words_that_the_second_hearing_takes_for_noise_are_kept_and_doubted():
    utterance = heard(TwiceHearer(Scripted("it is flat"), Scripted(), lambda *_: True, "Carl"))
    assert (utterance.text, utterance.is_doubtful) == ("it is flat", True)


def test_another_language_is_not_heard_again_as_english():
    first, second = Scripted("Marte tiene lunas.", language="es"), Scripted("Mark the tuna.")
    assert not heard(TwiceHearer(first, second, lambda *_: True, "Carl")).is_doubtful
    assert second.left
