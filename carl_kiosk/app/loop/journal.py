"""The log of each fact's path. What was said appears at debug level only."""

import logging

from carl_kiosk.core import commands

log = logging.getLogger(__name__)


def record(command: commands.Command) -> None:  # noqa: C901
    match command:
        case commands.StartListening():
            log.info("listening")
        case commands.StopListening():
            log.info("paused")
        case commands.PowerOff():
            log.info("switching off")
        case commands.ReportHeard(utterance, is_private=False):
            log.debug("utterance %d: %r", utterance.number, utterance)
        case commands.ReportSpotted(fact):
            what = "a question" if fact.answer is None else "an answer"
            log.info("fact %d: %s in utterance %d", fact.number, what, fact.utterance.number)
            log.debug("fact %d: %r, %r", fact.number, fact.question, fact.answer)
        case commands.RunCheck(check):
            log.info("fact %d: check %d began", check.fact.number, check.id)
        case commands.CancelCheck(check):
            log.info("fact %d: check %d was cancelled", check.fact.number, check.id)
        case commands.ReportVerdict(fact, verdict, reason):
            by = f" by {verdict.engine}" if verdict.engine else ""
            # The reason for a delicate one names its subject.
            why = f"; no banner, since {reason}" if reason and command.may_keep else ""
            log.info("fact %d: %s%s%s", fact.number, verdict.outcome, by, why)
        case commands.ReportBanner(fact, banner):
            what = f"fact {fact.number}" if fact else "a reply"
            log.info("%s: shown", what)
            log.debug("%s: %r", what, banner.text)
        case commands.Say():
            log.info("speaking")
        case commands.Hush():
            log.info("hushed")
        case commands.Erase():
            log.info("erasing")
        case commands.ReportFault(text):
            log.warning("%s", text)
