"""The real flow's commands, into a real store."""

import queue
import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import pytest

from carl_kiosk.app.settings import load
from carl_kiosk.config.settings import Keep
from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.facts import Outcome, Source, Verdict
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.history import History
from carl_kiosk.history.recorder import CAPACITY, Recorder
from tests.rigs.history import all_bytes, questions, written
from tests.rigs.table import Table

MARS = "How many moons has Mars?"


class Recorded(Table):
    def __init__(self, folder, **variables):
        (ini := folder / "config.ini").touch()
        self.state = folder / "state"
        settings = self.settings = load(
            ini, environ={"CARL_STATE_DIR": str(self.state)} | variables
        )
        self.history = History.open(settings)
        self.posted = queue.Queue()
        self.recorder = Recorder(settings, self.posted.put, retry_seconds=0.05)
        super().__init__()

    def send(self, event):
        known = len(self.commands)
        super().send(event)
        for command in self.commands[known:]:
            self.recorder(command, 0.5)

    def settle(self, question):
        self.say(question)
        self.find(f"The answer to {question}")

    def forget(self):
        self.send(e.Heard(Utterance("Carl, forget that")))

    def close(self):
        self.recorder.close()

    def next_posted(self):
        return self.posted.get(timeout=30)


def dine(folder, **variables):
    with closing(Recorded(folder, **variables)) as table:
        table.claim("Sydney is the capital.", speaker="B")
        found = Verdict(Outcome.CORRECTION, "It is Canberra.", (Source("Atlas"),), passage="Seat.")
        table.send(e.Checked(table.check, found))
        table.say("Where does Zelda hide her key?")
        table.find("", Outcome.SKIP)
        table.say("Is Yorick in Leeds?")
        table.find("", Outcome.UNVERIFIABLE)
        table.send(e.Heard(Utterance("Is Father Christmas real?")))
        table.send(e.Heard(Utterance("Carl, what does the tooth fairy collect?")))
        table.find("Teeth.")
        table.send(e.Heard(Utterance("interim words", final=False)))
        table.send(e.Pressed())
    return table


@pytest.mark.parametrize(
    "variables", [{}, {"CARL_HISTORY_KEEP": "transcript", "CARL_SCREEN_CAPTIONS": "on"}]
)
def test_by_default_and_under_captions_only_settled_facts_are_kept(tmp_path, variables):
    table = dine(tmp_path, **variables)
    [story] = table.history.page().facts
    claim, finding = story.case.claim, story.case.finding
    assert (claim.wording, claim.speaker, claim.said) == ("Sydney is the capital.", "B", None)
    assert (finding.kind, finding.banner, finding.latency_s) == ("correction", finding.text, 0.5)
    assert [(each.publisher, each.alignment) for each in story.case.evidence] == [
        ("Atlas", "contradicts")
    ]
    assert [event.kind for event in table.history.events(story.sitting)] == ["start", "stop"]
    for word in (b"zelda", b"yorick", b"christmas", b"fairy"):
        assert word not in all_bytes(table.state)


def test_a_transcript_holds_the_talk_but_for_what_is_delicate(tmp_path):
    table = dine(tmp_path, CARL_HISTORY_KEEP="transcript")
    unsettled, corrected = table.history.page().facts
    assert unsettled.case.finding.outcome == "unverifiable"
    assert corrected.case.claim.said == "Sydney is the capital."
    assert len(table.history.transcript(corrected.sitting)) == 3
    for word in (b"christmas", b"fairy", b"interim"):
        assert word not in all_bytes(table.state)


@pytest.mark.parametrize("is_written", [False, True])
def test_a_question_whose_answer_was_delicate_leaves_the_transcript(tmp_path, is_written):
    with closing(Recorded(tmp_path, CARL_HISTORY_KEEP="transcript")) as table:
        table.settle(MARS)
        table.say("Who rides in a sleigh?")
        while is_written and sum(each.utterances for each in table.history.sittings()) < 2:
            time.sleep(0.02)
        table.find("Santa Claus rides in a sleigh.")
    [story] = table.history.page().facts
    assert [line.text for line in table.history.transcript(story.sitting)] == [MARS]
    assert b"sleigh" not in all_bytes(table.state)


def test_keeping_nothing_makes_no_file(tmp_path):
    assert not dine(tmp_path, CARL_HISTORY_KEEP="nothing").state.exists()


def test_a_question_typed_while_paused_has_a_sitting_of_its_own(tmp_path):
    with closing(Recorded(tmp_path)) as table:
        table.send(e.Pressed())
        table.send(e.Heard(Utterance(MARS, audience=Audience.CARL)))
        table.find("Two.")
    assert [each.facts for each in table.history.sittings()] == [1, 0]


def test_forget_that_erases_what_an_earlier_recorder_wrote(tmp_path):
    dine(tmp_path, CARL_HISTORY_KEEP="transcript")
    with closing(Recorded(tmp_path, CARL_HISTORY_KEEP="nothing")) as table:
        table.forget()
    assert b"sydney" not in all_bytes(table.state)
    assert written(table.state) == ["history.sqlite"]


def test_a_locked_file_blocks_nobody_and_a_full_queue_loses_no_erasure(tmp_path):
    path = dine(tmp_path).history.file.path
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        table = Recorded(tmp_path, CARL_HISTORY_KEEP="transcript")
        for step in ("secret", "afterwards"):
            for number in range(CAPACITY + 1):
                table.recorder(c.ReportHeard(Utterance(step, number=number)), None)
            if step == "secret":
                table.forget()
        table.settle(MARS)
    while not questions(table.history, "Mars"):
        time.sleep(0.05)
    table.close()
    assert questions(table.history) == [MARS]
    assert b"secret" not in all_bytes(table.state)


def test_an_unusable_folder_is_told_and_heals(tmp_path):
    (tmp_path / "state" / "history.sqlite").mkdir(parents=True)
    with closing(Recorded(tmp_path)) as table:
        table.settle(MARS)
        fault = table.next_posted()
        assert fault.impact is e.Impact.WORKED_AROUND
        assert fault.text == "Carl cannot use its history: its file cannot be opened."
        table.history.file.path.rmdir()
        assert table.next_posted() == e.Mended("history")
    assert questions(table.history) == [MARS]


def test_what_waits_out_an_outage_outlives_a_change_of_settings(tmp_path):
    (tmp_path / "state" / "history.sqlite").mkdir(parents=True)
    with closing(Recorded(tmp_path)) as table:
        table.settle(MARS)
        fault, table.posted = table.next_posted(), queue.Queue()
        settings = replace(
            table.settings, history=replace(table.settings.history, keep=Keep.NOTHING)
        )
        table.recorder.adopt(settings, table.posted.put)
        assert table.next_posted() == fault
        table.settle("Who wrote Emma?")
        table.history.file.path.rmdir()
        assert table.next_posted() == e.Mended("history")
    assert questions(table.history) == [MARS]


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_file_is_set_aside(tmp_path, start):
    path = dine(tmp_path).history.file.path
    ruin = path.read_bytes()[:start].ljust(path.stat().st_size, b"\xa5")
    path.write_bytes(ruin)
    with closing(Recorded(tmp_path)) as table:
        table.settle(MARS)
        assert "set it aside" in table.next_posted().text
    assert questions(table.history) == [MARS]
    assert (table.state / "history.damaged-1.sqlite").read_bytes() == ruin


def test_an_erasure_outlives_both_the_server_and_carl(postgres, tmp_path):
    server = {"POSTGRES_URL": postgres.new_database()}
    assert questions(dine(tmp_path, **server).history)
    postgres.stop()
    try:
        with closing(Recorded(tmp_path, **server)) as table:
            assert table.next_posted().text.endswith("history server: it is not answering.")
            table.forget()
        table = Recorded(tmp_path, **server)
        table.settle(MARS)
        assert isinstance(table.next_posted(), e.Faulted)
    finally:
        postgres.start()
    assert table.next_posted() == e.Mended("history")
    table.close()
    assert questions(table.history) == [MARS]
    assert written(table.state) == []
