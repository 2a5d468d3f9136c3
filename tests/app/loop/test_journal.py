import logging

from carl_kiosk.app.loop import journal
from tests.rigs.table import Table


def test_the_log_does_not_name_a_delicate_subject(caplog):
    table = Table()
    table.say("What does the leaflet say?")
    table.find("Take 500 mg every four hours.")
    with caplog.at_level(logging.INFO, "carl_kiosk"):
        for command in table.commands:
            journal.record(command)
    assert caplog.messages[-1] == "fact 1: skip by local"
