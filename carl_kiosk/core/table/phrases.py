"""Carl's own few words to someone who has spoken to it."""

from carl_kiosk.core.facts import Gap
from carl_kiosk.core.wording import Phrase

CHECKING = Phrase("Checking…")
UNKNOWN = Phrase("I don't know that one.")
TOO_SLOW = Phrase("I ran out of time on that one.")
RIGHT = Phrase("That's right.")
YES = Phrase("Yes?")
NO_BANNER = Phrase("There is nothing to show again.")
NO_CLAIM = Phrase("I heard nothing to check.")
PAUSED = Phrase("I have stopped listening.")
NO_CALLS = Phrase("I can't call for help. Call {number} now.")
NOT_FOLLOWED = Phrase(
    "I didn't follow that. Tap to pause, or twice to erase. In an emergency, call {number}."
)
ANY_NUMBER = Phrase("your emergency number")
WELCOME = Phrase("You're welcome.")
NOTHING_SHOWN = Phrase("I haven't told you anything yet.")
UNABLE = Phrase("I can't do that. I answer questions of fact, do sums, and spell words.")
NO_NEWS = Phrase("I can't do that: I have no weather or news. I answer lasting questions of fact.")
ABILITIES = Phrase("Ask me a fact, a sum, a spelling or the time. Or say “is that true?”")
TENDER = Phrase("That's not one for me. The people at this table care, so ask them.")
GAPS = {
    Gap.NO_ENCYCLOPEDIA: Phrase("I don't know that one: I have no encyclopedia yet."),
    Gap.TOO_RECENT: Phrase("I don't know that one: it is too recent for my sources."),
    Gap.HOUSEHOLD: Phrase("I don't know that one. I only know what is in my books."),
    Gap.NO_CLOCK: Phrase("I can't tell: my clock has not been set yet."),
    Gap.NO_MORE: Phrase("That is all that my source says."),
}
HELLO = Phrase("I'm listening. Ask me a matter of fact, or “is that true?”")
