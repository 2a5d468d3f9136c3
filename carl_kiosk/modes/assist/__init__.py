"""Assist mode: from an utterance to a card for the owner, or to silence."""
