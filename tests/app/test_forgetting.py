"""Every way of forgetting, through the real `carl run`."""

import json
import subprocess
from contextlib import suppress

import pytest

from carl_kiosk.config.paths import cache_dir
from carl_kiosk.knowledge.starter.install import starter_knowledge
from tests.rigs.history import all_bytes
from tests.rigs.owner import Owner, small_card
from tests.rigs.served import until

MONGOLIA, CHILE = "What is the capital of Mongolia?", "What is the capital of Chile?"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Owner(tmp_path_factory.mktemp("state")).running("--offline") as owner:
        yield owner


@pytest.fixture
def owner(running):
    running.page.delete("/page/history")
    return running


def by_voice(owner, fact):
    reply = owner.ask("Carl, forget what I said about Dave, it's private.")
    assert reply["text"] == "Forgotten: the last five minutes are erased."
    assert "Dave" not in json.dumps([reply, owner.cards()])


WAYS = {
    "voice": by_voice,
    "phone, one": lambda owner, fact: owner.page.delete(f"/page/history/{fact['id']}"),
    "phone, all": lambda owner, fact: owner.page.delete("/page/history"),
    "terminal, one": lambda owner, fact: owner.command("history", "delete", "--fact", fact["id"]),
    "terminal, sitting": lambda owner, fact: owner.command(
        "history", "delete", "--sitting", fact["sitting"]
    ),
    "terminal, all": lambda owner, fact: owner.command("history", "delete", "--all"),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_fact_that_is_forgotten_in_any_way_is_gone_from_everywhere(owner, way):
    assert "Ulaanbaatar" in owner.says(MONGOLIA)
    assert owner.holds("Ulaanbaatar")
    WAYS[way](owner, *owner.history(1))
    if way.startswith("terminal"):
        owner.wait_for_cards_without("Ulaanbaatar")
    assert not owner.holds("Ulaanbaatar")
    assert owner.history() == []
    assert b"ulaanbaatar" not in all_bytes(owner.state_dir)


def test_a_fact_goes_by_its_identity_and_its_twin_stays(owner):
    first, second = owner.ask(CHILE), owner.ask(CHILE)
    assert first["text"] == second["text"]
    owner.page.delete(f"/page/history/{owner.history(2)[-1]['id']}")
    assert [card["id"] for card in owner.cards()] == [second["id"]]
    assert owner.says("again") == second["text"]


def fill(card):
    with suppress(OSError), (card / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


def remount(how):
    return lambda card: subprocess.run(["mount", "-o", f"remount,{how}", card], check=True)


SPOILT = {
    "full": (fill, lambda card: (card / "filler").unlink()),
    "read-only": (remount("ro"), remount("rw")),
}


@pytest.fixture
def card(tmp_path):
    with small_card(tmp_path / "card") as mounted:
        yield mounted or pytest.skip("this user may not mount a file system")


@pytest.fixture
def cache(tmp_path):
    """Carl notes an erasure here when the card refuses it, so the real cache is only borrowed."""
    starter = starter_knowledge(cache_dir(), print)
    (folder := tmp_path / "cache").mkdir()
    for path in (cache_dir() / "models", starter, starter.with_suffix(".stamp")):
        (folder / path.name).symlink_to(path)
    return folder


@pytest.mark.parametrize("fault", SPOILT)
def test_an_erasure_that_the_card_refuses_is_owed_hidden_and_done_after_a_restart(
    card, cache, fault
):
    spoil, mend = SPOILT[fault]
    owner = Owner(card, CARL_CACHE_DIR=str(cache))
    with owner.running("--offline"):
        owner.ask(MONGOLIA)
        owner.history(1)
        spoil(card)
        reply = owner.says("Carl, forget that.")
        assert "still owed" in reply
        assert "Forgotten" not in reply
        assert owner.history() == []
        assert not owner.holds("Ulaanbaatar")
        owner.carl.wait_for_log("An erasure is still owed")
    assert b"ulaanbaatar" in all_bytes(card)
    assert "Mongolia" not in owner.command("history", "export").stdout
    mend(card)
    with owner.running("--offline"):
        until(lambda: b"ulaanbaatar" not in all_bytes(card))
        owner.ask(CHILE)
        assert [fact["question"] for fact in owner.history(1)] == [CHILE]


def test_a_delete_on_a_full_card_hides_only_that_fact_and_is_done_when_there_is_room(card):
    with Owner(card).running("--offline") as owner:
        owner.ask(CHILE)
        owner.ask(MONGOLIA)
        doomed, kept = owner.history(2)
        fill(card)
        done = owner.command("history", "delete", "--fact", doomed["id"])
        assert (done.returncode, "still owed" in done.stderr) == (1, True)
        assert owner.history() == [kept]
        owner.wait_for_cards_without("Ulaanbaatar")
        (card / "filler").unlink()
        until(lambda: b"ulaanbaatar" not in all_bytes(card), 60)
