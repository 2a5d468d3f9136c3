"""A banner from a table says where its row is from, and the phone can show the row."""

import pytest

from carl_kiosk.check.local.tables.lookup import Lookup
from carl_kiosk.config.paths import cache_dir
from carl_kiosk.core.facts import Fact
from carl_kiosk.core.talk import Utterance
from carl_kiosk.knowledge.starter import tables
from carl_kiosk.knowledge.starter.install import starter_knowledge
from tests.rigs.owner import Owner


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    with Owner(tmp_path_factory.mktemp("state")).running("--offline") as running:
        yield running


@pytest.mark.parametrize(
    ("question", "source", "row"),
    [
        (
            "How many moons does Mars have?",
            ("Wikipedia: Mars", "https://simple.wikipedia.org/wiki/Mars", "2017-01"),
            "Mars (planet). Moons: 2.",
        ),
        (
            "What is the currency of Belarus?",
            (
                "Wikipedia: Belarusian ruble",
                "https://simple.wikipedia.org/wiki/Belarusian_ruble",
                "2017-01",
            ),
            "Belarus (country). Currency: ruble.",
        ),
        (
            "What is the capital of Chile?",
            ("CIA World Factbook", None, "2025"),
            "Chile (country). Capital: Santiago.",
        ),
        (
            "Which country is Lisbon in?",
            ("GeoNames", "https://www.geonames.org", "2026"),
            "Lisbon (city). Country: PT.",
        ),
        (
            "What is the chemical symbol for gold?",
            ("The periodic table", None, "2016"),
            "Gold (element). Symbol: Au.",
        ),
    ],
)
def test_the_full_check_has_the_row_and_its_source(owner, question, source, row):
    story = owner.ask(question)
    assert story["sources"] == [dict(zip(("name", "url", "as_of"), source, strict=True))]
    assert story["passage"] == row


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("What is the largest planet?", "Jupiter (planet). Diameter: 142,984 km."),
        (
            "Which is bigger, Venus or Jupiter?",
            (
                "Jupiter (planet). Diameter: 142,984 km. "
                "Venus (planet). Diameter: 12,104 km. From Wikipedia: Venus."
            ),
        ),
        ("What is the second largest planet?", None),
        ("What is the second hottest planet?", None),
        ("What is the currency of Bulgaria?", None),
    ],
)
def test_a_fact_that_no_article_bears_out_leaves_no_wrong_one_in_its_place(question, row):
    lookup = Lookup(starter_knowledge(cache_dir(), print))
    verdict = lookup.settle(Fact(1, question, None, Utterance(question)))
    assert (verdict and verdict.passage) == row


def test_every_fact_of_a_table_cites_a_dated_article():
    cited = [source for thing in tables.things() for source in thing.credits.values()]
    cited += [article.source for article in tables.articles()]
    assert all(each.name.startswith("Wikipedia: ") and each.url and each.as_of for each in cited)
