import numpy as np
import pytest

from carl_kiosk.core.errors import Broken
from carl_kiosk.spot.local.classifier import Classifier, features
from training.spotting.fitting import Example, fit


def test_punctuation_and_the_spelling_of_numbers_make_no_difference():
    assert features("Mars has three moons.") == features("mars has 3 moons")


def test_it_learns_its_examples_and_survives_saving(tmp_path):
    public, private = "Lima is in Peru", "Dave is in the shed"
    fit([Example(public, True, 5), Example(private, False, 5)]).save(tmp_path / "weights.npz")
    classifier = Classifier.load(tmp_path / "weights.npz")
    assert classifier(public) > 0.8 > 0.2 > classifier(private)


def test_weights_of_another_version_are_refused(tmp_path):
    np.savez(tmp_path / "weights.npz", version=0, weights=np.zeros(1))
    with pytest.raises(Broken, match="another version"):
        Classifier.load(tmp_path / "weights.npz")
