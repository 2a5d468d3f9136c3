"""What both prompters make a card from, and how long it may be."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from carl_kiosk.knowledge.semantic.finder import Found

#: The passages that bear on a text, best first. Raises Fault.
Search = Callable[[str], Sequence["Found"]]

#: As much as can be taken in at a glance, while someone is waiting for a reply.
CARD_CHARS = 280
