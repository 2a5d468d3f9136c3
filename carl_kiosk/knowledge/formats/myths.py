"""What a document sets down only in order to deny it, which must never be given as a fact."""

import re
from itertools import chain

from carl_kiosk.knowledge.passage import sentences

_MYTHS = r"(?:myths?|misconceptions?|misunderstandings|fallacies|rumou?rs|falsehoods|hoaxes)"
_VOID = (
    r"(?:superseded|obsolete|repealed|rejected|withdrawn|outdated|out of date"
    r"|no longer (?:appl\w+|valid|true|in force))"
)
_UNTRUE = r"(?:false|untrue|not true|incorrect|wrong|mistaken)"
_EITHER = r"(?:true (?:or|/) false|true/false|fact or (?:fiction|fib|myth)|right or wrong)"
# "Greek myths", "False alarms" and "If something goes wrong" head what is true.
_DISOWNS = re.compile(
    rf"^(?:(?:the|some|a|few|top|most|common|popular|persistent|urban|local|facts?|and|or|vs\.?"
    rf"|three|four|five|six|seven|ten|[\d.]+) )*{_MYTHS}"
    r"(?:$| ?[:(#\d–—-]| (?:about|that|debunked|busted|include)\b"
    r"| (?:and|or|vs\.?|versus) (?:the )?[\w-]+(?:$| ?[:(?–—]| (?:about|of|on|in)\b))"
    rf"|\b(?:common|popular|debunked) {_MYTHS}|\bmisconceptions\b|\bold wives['’]? tales\b"
    rf"|\b(?:all|are|these|following is) (?:all )?(?:{_UNTRUE}|{_MYTHS}|{_VOID})\W*$"
    rf"|\bnone of (?:this|these|which|the following) (?:is|are) true"
    rf"|(?:^|\()(?:{_UNTRUE}|{_VOID})\W*$|\({_VOID}\)"
    rf"|^(?:{_UNTRUE}|{_VOID}) (?:claims|statements|beliefs|facts|ideas|rules|prices|proposals)"
    r"|\b(?:get|gets|got) wrong\b|\b(?:wrongly|mistakenly|falsely) (?:believe|think|claim|say)"
    r"|\b(?:often|commonly|widely|people|many|not|never|n['’]t|not to) believed?\b|\bin error\W*$"
    r"|\b(?:tall tales|urban legends|fake (?:news|facts)|never happened|debunked|disproved)\b"
    r"|\b(?:that|which) (?:aren['’]t|isn['’]t) true|\bno longer appl(?:y|ies)\W*$"
    rf"|\b{_EITHER}\W*$",
    re.IGNORECASE,
)
_TRUTH = r"(?:[Tt]he )?(?:[Ff]acts?|FACTS?|[Tt]ruth|TRUTH|[Rr]eality|REALITY)"
_TURN = re.compile(
    r"(?:^|(?<=[.;!?”\"] ))(?:(?P<myth>(?:Myth|MYTH|Misconception|Rumou?r)(?: #?\d+)? ?[:–—] )"
    rf"|{_TRUTH} ?[:–—] |(?=In (?:fact|reality|truth)\b|Actually\b))"
)
#: As a quiz marks a statement.
_MARKED_UNTRUE = re.compile(
    rf"(?:[.!?];?|\s[-–—])\s*[(\[]?(?:(?:answer|verdict|true or false)\??: )?"
    rf"(?:{_UNTRUE}|myth)(?:[.!)\]]+|$)"
    rf"|[(\[]{_UNTRUE}[)\]]\.?",
    re.IGNORECASE,
)
#: A statement that is left for the reader to judge: by a box, by a blank, or in so many words.
_UNJUDGED = re.compile(
    rf"(?i)^(?:\[ \]|[☐✗✘❌]).*\.$|\. ?___+$|\. \(?(?:{_EITHER}|T ?/ ?F|true\?)\W*$|^{_EITHER}\b"
)
_MARKED_TRUE = re.compile(r"(?i)[.!?] \W{0,2}(?:answer: )?true[^\w?]*$")


def disowns(heading: str) -> bool:
    """Whether a heading, or the lead-in of a list, says that what follows is not so."""
    return bool(_DISOWNS.search(heading))


def is_denied(headings: list[str]) -> bool:
    """The innermost heading that takes a side decides. A myth in a heading is answered below it."""
    for heading in reversed(headings):
        turn = _TURN.match(heading)
        if re.fullmatch(rf"{_TRUTH}:?", heading) or (turn and not turn["myth"]):
            return False
        if disowns(heading) and not turn:
            return True
    return False


def believed(text: str, *, is_denied: bool) -> str:
    """Without what is labelled "Myth:", and where all is denied, only what is labelled "Fact:"."""
    if _MARKED_TRUE.search(text):
        return _without_marked(text)
    text = "" if _UNJUDGED.search(text) else _without_marked(re.sub(r"^\[[xX]\] ", "", text))
    turns = list(_TURN.finditer(text))
    if not (is_denied or any(turn["myth"] for turn in turns)):
        return text
    ends = [*(turn.start() for turn in turns), len(text)]
    kept = [text[t.end() : end] for t, end in zip(turns, ends[1:], strict=True) if not t["myth"]]
    return "".join([text[: 0 if is_denied else ends[0]], *kept]).strip("; ")


def _without_marked(text: str) -> str:
    """Without each sentence that is followed by a mark such as (False)."""
    *marked, rest = _MARKED_UNTRUE.split(text)
    return " ".join([*chain(*(sentences(each)[:-1] for each in marked)), rest]).strip()
