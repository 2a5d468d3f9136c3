"""From spoken English to written: no contractions, fillers, hedges or tags."""

import re
from collections.abc import Callable

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.spot.local import vocabulary as v
from carl_kiosk.spot.local.clause import find_verb
from carl_kiosk.spot.local.words import bare, is_name, is_number, pattern, tag

_AUXILIARY = v.either(v.AUXILIARIES)
_CONTRACTIONS = (
    (r"\bcan'?t\b|\bcannot\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\b(?:ain'?t)\b", "is not"),
    (r"\binnit\b", "is not it"),
    (r"\bdunno\b", "do not know"),
    (r"\bgonna\b", "going to"),
    (r"\bwanna\b", "want to"),
    (r"\bgotta\b", "got to"),
    (r"\blet'?s\b", "let us"),
    (r"\bd'you\b", "do you"),
    (rf"\b({_AUXILIARY})n'?t\b", r"\1 not"),
    (r"\b(i)'?m\b", r"\1 am"),
    (r"\b(you|they)re\b", r"\1 are"),
    (r"\b(i|you|we|they)ve\b", r"\1 have"),
    (r"\b(what|who|where|when|how|that|there|he|she)s\b", r"\1's"),
    (r"\bits(?= (?:an?|the|not|in|about)\b)|(?:^|(?<=think )|(?<=no ))its\b", "it's"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'d\b", " would"),
)
_NEVER_POSSESSIVE = v.WH | v.word_set("it he she that there here one")
_FILLER = pattern(r"""
    (?:, )?\b(?:u+m+|u+h+|e+r+m*|h?m{2,}|hm|ah+)\b(?!-),?
    |, (?:like|you know|I mean|sort of|kind of|well),
    |(?:, )?\b(?:actually|basically|honestly|obviously|definitely|(?<!and )apparently)\b,?
    |(?:, )?(?<!mean )(?<!mean, )(?<!means )\bliterally\b(?! mean| translat),?
    |(?<=\w) (?:on earth|the hell|the heck)(?= (?:is|was|are|were|do|does|did)\b)
""")
_STUTTER = pattern(r"\b(the|an?|is|was|in|of|to|what|who|how|it|and|I)(?:,? \1\b)+")
#: What is said before or after a claim, to soften it or to insist on it.
_ASIDE = r"""
    (?:as far as I (?:know|am aware|can (?:tell|remember)|recall)|last I (?:checked|heard)
    |if I (?:remember|recall)(?: right(?:ly)?| correctly)?|if I am not (?:mistaken|wrong)
    |if memory serves(?: me)?(?: right)?
    |from (?:memory|what I (?:\w+ ){0,2}?(?:remember|read|hear|heard|know|gather|understand))
    |correct me if I am wrong|I (?:might|could|may) be wrong
    |do not quote me(?: on (?:this|that))?|trust me|believe me|believe it or not|I am telling you
    |to be (?:honest|fair)|by the way|of course|in fact|as a matter of fact|for the record
    |out of (?:interest|curiosity)|(?:funnily|oddly|strangely|weirdly|interestingly) enough
    |mind you|I mean|surely|every(?:one|body) knows(?: that)?|off the top of my head)
"""
_LISTENER = v.either(v.KIN | v.ENDEARMENTS | v.GIVEN_NAMES)
_OPENER = pattern(rf"""
    ^(?:(?:oh|ooh|well|so|and|but|now|right(?=,| so)|okay|ok|yeah|yes|yep|nah|hey|wow|aha|huh|cor
    |no(?=,| it| the| no)|(?<=no )no|anyway|also|plus|then|look(?=,)|listen|see(?=,)
    |like(?! other| all| most)|wait|sorry|hang on|hold on|come on|go on|you know(?=,| the| that)
    |(?:fun|random|interesting|little known) fact|(?:quick|random|silly|stupid|serious) question
    |here is (?:one|a (?:\w+ )?(?:one|question|fact)|the thing)(?: for you)?|question(?=[,:])
    |settle (?:this|something|an argument)(?: for (?:us|me))?|guess what|get this|tell you what
    |apparently|just curious|because|cos|maybe|perhaps|probably|technically
    |interestingly|incidentally
    |speaking of (?:which|[\w ]{{1,20}}(?=,))|the thing is|{_ASIDE}
    |{_LISTENER}(?=,| (?:what|when|where|how|which|why|who)\b))\b[,:!]? )+
""")
_HEDGE = pattern(r"""
    ^(?:(?:I|we) (?:have |had |just |once |also |always |do |still |really |could have )*
    (?:think|thought|reckon|believe|guess|suppose|bet|swear|sworn|know|read|heard|hear
    |learned|learnt|gather|understand|saw(?= that| somewhere| on| in)
    |remember(?: reading| hearing| learning)?
    |found out|seem to (?:remember|recall|think)(?: reading)?|would say|want to say|feel like
    |(?:got )?a feeling|(?:am|was) under the impression|(?:find|found) it \w+(?= that)
    |(?:was|were|been) (?:always )?(?:reading|told|taught)(?= that| somewhere| at school)
    |am (?:[\w%]+ ){0,3}?(?:sure|certain|positive))
    |(?:did|do) (?:not )?you (?:know|reali[sz]e|hear(?= that))|have you heard(?= that)
    |can you believe|(?:is not it|it is) (?:\w+ )?(?:funny|weird|mad|crazy|amazing|a fact)(?= that)
    |(?:\w+ ){1,3}(?:told (?:me|us)|was (?:saying|telling (?:me|us))|(?:said|says)(?= that))
    |(?:the|our|my) (?:\w+ )?(?:guide|teacher|doctor|book|article|news|radio) (?:said|says)
    |it (?:says|said)(?= here| on| in)|(?:it )?turns out|(?:pretty|fairly) (?:sure|certain)
    |according to [\w ]{1,30},)
    (?: somewhere| once| recently| online| here| yesterday| today| the other day| at school
    | (?:on|in) (?:the|a|this|some) \w+(?: (?!that)\w+(?= that))?| on \w+(?= that))*
    (?: that(?! (?:is|was)\b))?,? (?!(?:what|who|when|where|which|how|why|if|whether)\b)
""")
_TAG_QUESTION = pattern(rf"""
    (?:,? {_AUXILIARY} not (?:it|he|she|they|there|we|you)
    |, {_AUXILIARY} (?:it|he|she|they|there)(?: not)?|, (?:right|yeah|no|eh|correct|am I right)
    |,? is not that (?:right|so)|(?<!the)(?<!is)(?<!all)(?<!not)(?<!remember) right)$
""")
_SHORT_TAG = pattern(r"(?:,? (?:is|are|was|does)n'?t (?:it|they|there)|, right| innit)$")
_TRAILER = pattern(rf"""
    (?:,? (?:I (?:think|reckon|believe|guess|suppose|bet|heard|read|wonder|swear|thought|forget)
    |I am (?:\w+ )?(?:sure|certain)|(?:do |did )?you (?:know|think|reckon|see|remember)(?: that)?
    |(?:does )?any(?:one|body) (?:knows?|remember)|any ideas?|{_ASIDE}
    |or (?:something(?: like that)?|whatever|thereabouts|so(?: I (?:heard|read|am told))?)
    |something like that|give or take|and (?:stuff|all that|everything)|anyway|though|exactly|please
    |which is (?:\w+ )?(?:{v.either(v.OPINIONS)}|mad|wild|odd|strange|insane|nuts|incredible)
    |which (?:not many|few) people know|that is a fact|after all|for sure|as well)
    |, (?:then|too|really|maybe|probably|roughly|again|poor \w+|like \w+(?: and \w+)?
    |bless (?:him|her|them)|{_LISTENER}))$
""")


# Each utterance is read again as the context of the next few.
@talk_cache(256)
def written(text: str) -> str:
    """The text with its contractions spelled out and its ums and stutters gone."""
    text = without_fillers(text)
    for short, full in _CONTRACTIONS:
        text = re.sub(short, full, text, flags=re.IGNORECASE)
    words = text.split()
    for index in range(len(words)):
        if words[index].endswith("'s") and (verb := _hidden_verb(words, index)):
            words[index] = f"{words[index][:-2]} {verb}"
    return " ".join(words)


def without_fillers(text: str) -> str:
    return " ".join(_STUTTER.sub(r"\1", " ".join(_FILLER.sub(" ", text).split())).split())


def _hidden_verb(words: list[str], index: int) -> str | None:
    """What a final 's stands for, or None if it is a possessive."""
    after = words[index + 1 :]
    if not after:
        return None
    owner, following = bare(words[index]).lower(), bare(after[0])
    if following in ("got", "been", "had", "won"):
        return "has"
    if owner in v.WH and bare(after[-1]) in ("mean", "do") and len(after) > 1:
        return "does"
    if owner in v.WH and after[-1] == "got":
        return "has"
    if owner in _NEVER_POSSESSIVE or following in ("made", "called", "from"):
        return "is"
    if following in v.ARTICLES or tag(following) in ("IN", "RB", "TO"):
        return "is"
    # "Peru's capital is Lima" has its verb, and "Peru's capital's Lima" keeps it for later.
    clause = _OPENER.sub("", _HEDGE.sub("", _OPENER.sub("", " ".join(words).split(",")[0])))
    has_verb = any(
        word.lower() in v.AUXILIARIES or tag(word) in ("VBD", "VBZ") for word in clause.split()
    )
    if has_verb or any(word.endswith("'s") for word in after):
        return None
    describes = tag(following)[:2] in ("JJ", "VB") or is_number(following)
    return "is" if describes or is_name(words, index + 1) or find_verb(words) is None else None


def without_openers(text: str) -> str:
    return _OPENER.sub("", text.strip(" ,"))


def trimmed_start(text: str) -> str:
    return _until_still(text, lambda rest: _HEDGE.sub("", without_openers(rest)))


@talk_cache(256)
def trimmed(text: str) -> str:
    """The clause without what is said around it to be polite or to be safe."""
    return _until_still(trimmed_start(text), lambda rest: _TRAILER.sub("", rest))


def _until_still(text: str, shorten: Callable[[str], str]) -> str:
    while (shorter := shorten(text)) != text:
        text = shorter
    return text


def without_short_tag(text: str) -> str:
    """As `without_tag`, for a sum, which keeps its contractions."""
    return _SHORT_TAG.sub("", text)


def without_tag(text: str) -> str:
    """The statement before "isn't it?"."""
    return _TAG_QUESTION.sub("", text)
