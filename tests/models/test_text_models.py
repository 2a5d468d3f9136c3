from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from carl_kiosk.config import paths
from carl_kiosk.core.errors import Fault
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.catalog import ENTAILER, READER, RERANKER
from carl_kiosk.models.entailer import Entailer
from carl_kiosk.models.reader import Reader
from carl_kiosk.models.reranker import Reranker

# The first run downloads the models.
pytestmark = pytest.mark.timeout(1800)

QUESTION = "How many moons does Mars have?"
ANSWER = "Mars has two small moons, Phobos and Deimos."


@pytest.fixture(scope="module")
def reranker():
    return Reranker(ModelCache(paths.cache_dir() / "models").path(RERANKER), threads=1)


@pytest.fixture(scope="module")
def reader():
    return Reader(ModelCache(paths.cache_dir() / "models").path(READER), threads=1)


def test_the_entailer_tells_support_from_dissent_and_from_too_little_said():
    entailer = Entailer(ModelCache(paths.cache_dir() / "models").path(ENTAILER), threads=1)
    claims = ("Mars has two moons.", "Mars has three moons.", "Phobos was found in 1877.")
    true, false, untold = (entailer.infer(ANSWER, claim) for claim in claims)
    assert min(true.entails, false.contradicts) > 2
    assert max(true.contradicts, false.entails, untold.entails, untold.contradicts) < -2
    other_trade = entailer.infer("Ovid was a Roman poet.", "Ovid was a magistrate.")
    assert other_trade.refutes < 0 < false.refutes
    assert entailer.is_fluent("Volvo cars are made in Belgium.")
    assert not entailer.is_fluent("Neptune the god of was the sea.")
    assert entailer.infer("so " * 100_000, "\ud800\0🙂 " * 1000).entails < 10


def test_scores_keep_the_order_of_the_passages(reranker):
    passages = [f"{'Knead the dough. ' * count}" for count in (9, 1, 5, 2, 7)]
    passages.insert(2, ANSWER)
    together = reranker.scores(QUESTION, passages)
    alone = [reranker.scores(QUESTION, [passage])[0] for passage in passages]
    assert together == pytest.approx(alone, abs=0.3)
    assert together.pop(2) > 5
    assert max(together) < -5


def test_the_reranker_takes_any_text(reranker):
    assert reranker.scores(QUESTION, []) == []
    assert len(reranker.scores("why " * 100_000, ["", "\ud800\0🙂", "so " * 100_000])) == 3


def test_the_reader_answers_from_several_threads(reader):
    texts = [f"Tom has {n} cats." for n in (2, 5, 9)]
    with ThreadPoolExecutor(3) as pool:
        found = list(
            pool.map(lambda text: reader.read("How many cats does Tom have?", text), texts)
        )
    assert [spans[0].text for spans in found] == ["2", "5", "9"]


def test_the_reader_points_at_the_words_as_they_are_spelt(reader):
    text = "Rusalka is an opera composed by Antonín Dvořák in 1900."
    best = reader.read("Who composed Rusalka?", text)[0]
    assert best.text == text[best.start : best.end] == "Antonín Dvořák"


def test_the_reader_knows_when_there_is_no_answer(reader):
    (told, *_), (untold, *_) = (reader.read(QUESTION, text) for text in (ANSWER, "Mars is red."))
    assert untold.margin < 0 < told.margin


@pytest.mark.parametrize(
    "text", ["", "\ud800\0🙂</s>", "go on " * 100_000], ids=["empty", "odd", "long"]
)
def test_the_reader_takes_any_text(reader, text):
    assert all(span.text.strip() and np.isfinite(span.margin) for span in reader.read(text, text))


@pytest.mark.parametrize("model", [Reader, Reranker])
def test_a_model_that_will_not_load(model, tmp_path):
    with pytest.raises(Fault, match="will not load"):
        model(tmp_path, 1)
