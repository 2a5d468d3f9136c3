"""Spotting: from talk to the questions and claims in it."""

from collections.abc import Sequence
from threading import Event
from typing import Protocol

from carl_kiosk.core.facts import Spot, Talk
from carl_kiosk.core.talk import Utterance


class Rewriter(Protocol):
    def rewrite(self, earlier: Sequence[str], words: str, utterance: Utterance) -> list[Spot]:
        """The questions, claims and replies in some words of the utterance, made to stand alone."""


class Spotter(Protocol):
    def spot(self, talk: Talk, cancelled: Event) -> list[Spot]:
        """What is worth checking in the new utterances, in the order spoken.

        Once `cancelled` is set, the sitting is over and none of its talk may be sent.
        Raises Fault if the engine is not working.
        """
