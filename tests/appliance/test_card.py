import os
from types import SimpleNamespace

import pytest

from carl_kiosk.appliance.card import card_trouble


def test_a_folder_that_is_not_there_yet_is_judged_by_its_disk(tmp_path):
    assert card_trouble(tmp_path / "state" / "carl") is None


@pytest.mark.parametrize(
    ("change", "word"),
    [({"f_flag": os.ST_RDONLY}, "read-only"), ({"f_bavail": 9}, "full"), ({"f_favail": 0}, "full")],
)
def test_each_trouble_has_its_sentence(monkeypatch, tmp_path, change, word):
    healthy = {"f_flag": 0, "f_bavail": 10**6, "f_frsize": 4096, "f_files": 99, "f_favail": 9}
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(**healthy | change))
    assert word in card_trouble(tmp_path)
