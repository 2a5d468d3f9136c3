"""The table answers from a document's rows, and gives no sentence without its heading."""

import json

import pytest

from carl_kiosk.check.local.headings import framed
from carl_kiosk.check.local.rows import Rows
from carl_kiosk.core.facts import Fact, Outcome, Source
from carl_kiosk.core.talk import Utterance
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.library.changes import add
from carl_kiosk.knowledge.library.search import Library
from carl_kiosk.knowledge.passage import Passage
from tests.rigs.carl import carl, only
from tests.rigs.talk import engines

CASTLE = """# Dunmarrow Castle
## Bogus claims
Dunmarrow Castle was built by the Romans.
## Tall stories
Dunmarrow Castle has 90 towers.
## Visiting
Dunmarrow Castle is owned by the Pellow family.
"""
ROWS = (
    "Team: Otters; Captain: Nina Petrov; Points: 31; Fee (£): 12",
    "Team: Badgers; Captain: Lou Marsh; Points: 19; Fee (£): 15",
    "Route: Holm; Passenger: Adult; Fare Single: £7; Fare Return: £12",
    "Route: Holm; Passenger: Child; Fare Single: £3; Fare Return: £5",
    "Zoo: Weekdays: 6:05; Sundays: 7:35",
    "Aunt Philippa; 3 March",
    "Wine: Amarone; Price: £39; Bottles: 2",
)


def own(text, section=""):
    return Passage(text, "birthdays", Source("list"), is_own=True, section=section)


def settled(question, answer=None):
    rows = Rows(lambda _: list(map(own, ROWS)), lambda _: True)
    return rows.settle(Fact(1, question, answer, Utterance(question)))


def test_the_table_reads_rows_and_minds_headings(tmp_path):
    (tmp_path / "castle.md").write_text(CASTLE)
    (tmp_path / "league.csv").write_text("Team;Points\nAshby Otters;31\nDray Badgers;19\n")
    (tmp_path / "wines.csv").write_text("Wine,Size,Price\nSancerre,375 ml,£12\nGavi,750 ml,£9\n")
    env = {"CARL_STATE_DIR": str(tmp_path / "state")}
    carl("knowledge", "add", "--offline", *tmp_path.iterdir(), env=env)
    questions = (
        "Who built Dunmarrow Castle?",
        "How many towers does Dunmarrow Castle have?",
        "Carl, who owns Dunmarrow Castle?",
        "How many points do the Dray Badgers have?",
        "Carl, how much is 375 ml of Sancerre?",
    )
    talk = "\n".join(json.dumps({"conversation": each, "text": each}) for each in questions)
    done = carl("check", "-", "--offline", "--json", stdin=talk, env=env)
    owner, *rows = (event["text"] for event in only(done.events, "banner"))
    assert owner.startswith("Visiting: ")
    assert "Pellow family" in owner
    assert rows == [
        "Dray Badgers; Points: 19",
        "Sancerre; Size: 375 ml; Price: £12",
    ]


@pytest.mark.parametrize(
    ("question", "banner"),
    [
        ("Who's the captain of the Otters?", "Otters; Captain: Nina Petrov"),
        ("Which team has nineteen points?", "Points: 19; Team: Badgers"),
        ("How much do the Badgers cost?", "Badgers; Fee (£): 15"),
        ("What is the child return fare to Holm?", "Holm; Child; Fare Return: £5"),
        ("When is the Zoo on Sundays?", "Zoo; Sundays: 7:35"),
        ("When is Aunt Philippa's birthday?", "Aunt Philippa; 3 March"),
        ("What is the return fare to Holm?", ""),
        ("Which team has more points than the Badgers?", ""),
        ("Who is not the captain of the Otters?", ""),
        ("Who is the coach of the Otters?", ""),
        ("What do otters eat?", ""),
        ("Where are otters?", ""),
        ("How much is a bottle of Amarone?", ""),
        ("How many bottles of Amarone do we have?", "Amarone; Bottles: 2"),
        ("How old is Aunt Philippa?", ""),
    ],
)
def test_a_row_answers_only_what_it_wholly_accounts_for(question, banner):
    verdict = settled(question)
    assert (verdict.text if verdict else "") == banner


@pytest.mark.parametrize(
    ("reply", "outcome"), [("31", Outcome.CORRECT), ("12", Outcome.CORRECTION)]
)
def test_a_reply_is_judged_by_its_cell(reply, outcome):
    assert settled("How many points do the Otters have?", reply).outcome is outcome


@pytest.mark.parametrize(
    ("passage", "banner"),
    [
        (own("The mill is red.", "Pub talk: Round 2"), "Pub talk: Round 2: The mill is red."),
        (own("The mill is red.", "The mill"), "The mill is red."),
        (own("The mill is red.", "Not red"), "Not red: The mill is red."),
        (own("Said: The mill is red.; Seen: The mill is blue."), "Said: The mill is red."),
        (own("The mill is red. Only joking! It is blue."), "The mill is red. Only joking!"),
        (own("The mill is red.", "Long " * 40), None),
    ],
)
def test_a_banner_shows_what_its_sentence_stands_under(passage, banner):
    assert framed("The mill is red.", passage) == banner


@pytest.mark.parametrize(
    ("title", "section", "text", "is_read"),
    [
        ("Tall stories", "", "The mill has ten sails.", False),
        ("Claims about the mill that came to nothing", "", "The mill has ten sails.", False),
        ("Notes", "", "Tall stories: the mill has ten sails.", False),
        ("Notes", "Wendleby whoppers", "The mill has ten sails.", False),
        ("Notes", "Nether Cray", "The mill has ten sails.", True),
        ("Wendleby", "", "Pupils must not: bring nuts.", True),
    ],
)
def test_a_title_or_a_lead_in_may_deny_but_a_name_does_not(title, section, text, is_read):
    passage = Passage(text, "", Source(""), aliases=(title,), is_own=True, section=section)
    assert engines().headings.allow(passage) is is_read


@pytest.mark.parametrize(
    ("name", "opening", "is_read"),
    [
        ("Tall stories.md", "# Tall stories", False),
        ("village_myths.txt", "", False),
        ("mill.txt", "Things that Grandpa made up about the village", False),
        ("mill.txt", "Tall stories\n\nThe sails", False),
        ("mill.md", "# The mill\n*Things that Grandpa made up about it*", False),
        ("mill-v2.txt", "A guide to the mill for its visitors", True),
    ],
)
def test_a_title_may_be_a_files_name_or_only_its_first_line(tmp_path, name, opening, is_read):
    (tmp_path / name).write_text(f"{opening}\n\nThe mill has ten sails.")
    add(tmp_path / "state", [tmp_path / name])
    found = Library(tmp_path / "state").search(Query((), ("ten",)))
    assert [engines().headings.allow(passage) for passage in found] == [is_read]
