"""The words of an order to forget or to stop, and of a cry for help.

They are matched against one clause at a time, in lower case, without accents or apostrophes.
A *plain* form can only be meant for a machine that listens. The others count when Carl is surely
the one spoken to.
"""

from carl_kiosk.core.table.patterns import any_of

_SOME = r"(?:\w+\s){0,3}"
_SAID = r"(?:said|say|saying|told|heard|asked|mentioned|talked|talking|discuss*|spoke)"
_RECORD = (
    r"(?:conversation|chat|talk|discussion|history|memory|recording|record|transcript|log|screen"
    r"|bit|part|stuff|remark|comment|question|answer|banner|sentence|word|name|note)s?"
)
#: What stands for the talk, or for Carl's record of it.
_TALK = (
    rf"(?:that|this|it|them|those|all_(?:of_)?(?:that|this|it)|the_(?:last|past|previous|lot)"
    rf"|(?:what|whatever|everything|anything|all)\s(?:{_SOME}{_SAID}|from|about|since|you)"
    rf"|(?:i|we|he|she|they|you)\s{_SOME}{_SAID}|(?:the|my|our|your|\w+s)\s{_SOME}{_RECORD})"
)
_ERASE = r"(?:forget|delete?|erase?|unhear|unsay|expunge?|redact)(?:t?ing)?(?!.me.not)"
_REMOVE = (
    r"(?:wip|scrub|scrap|scratch|strik|remov|clear|purg|drop|discard|disregard|ignor|cancel|undo"
    r"|bin|ditch|dump|trash|destroy|los|shred|burn|nuk|zap|chuck|junk|reset|retract|withdraw|hid"
    r"|flush|blank)(?:e|\w?ing)?(?:\s(?:out|away|off))?"
)
_KEEP = (
    r"(?:keep|sav|stor|remember|record|log|retain|repeat|shar|send|upload|writ|not|hold|hang|quot"
    r"|show|display|put|pass|mention)(?:e|\w?ing)?"
)
_GONE = (
    r"(?:deleted|erased|forgotten|wiped|removed|scrubbed|cleared|struck|stricken|gone|kept|saved"
    r"|stored|recorded|logged|remembered)"
)
_HEAR = (
    r"(?:listen|record|hear|overhear|eavesdrop|earwig|spy|snoop|transcrib|monitor|tap|log|captur"
    r"|fact_check|pay(?:ing)?_attention|(?:tak|writ)(?:e|ing)_(?:notes|down))(?:e|\w?ing)?"
)
_DONT = (
    r"(?:dont|do_not|never|no_more|no_need_to|not_to|(?:should|must|need)(?:nt|_not)"
    r"|(?:i\s)?(?:rather|prefer|wish)_(?:it_)?(?:if_)?you_(?:didnt|did_not|werent|wouldnt|not)"
    r"|(?:could|can|would|will)_you_(?:please_|just_|maybe_)?not|(?:mind|better|please|try)_not"
    r"|(?:(?:i|we|he|she|they)\s)?(?:dont|doesnt|do_not)_(?:want|need|like)(?:_you|_it)?(?:_to)?"
    r"|(?:not|arent|werent)_(?:supposed|meant|allowed)_to)\s(?:you\s)?(?:(?:be|ever|dare|go)\s)?"
)
_HALT = (
    r"(?:stop|quit|cease|pause|end|suspend|halt|cut|finish|enough|disable|kill|hold_off(?:_on)?)"
    r"(?:p?ing)?"
)
_MICROPHONE = r"(?:(?:the|your|that)\s)?(?:mic|mike|microphone|recording|recorder|yourself)"
_PRIVATE = (
    r"(?:private|confidential|personal|secret|off_the_record|between_(?:us|ourselves|\w+_and))"
)
#: After "what" or "how": "what I said", "how about you stop", "who do I call".
_NO_QUESTION = (
    r"(?:i|im|we|he|she|if|\w+\s(?:just|said|told)|(?:about|do_(?:i|we)\s\w+)\syou"
    r"|do_i_(?:call|do))"
)
#: Nothing follows that could be the verb's object.
_END = r"(?=$|\s(?:now|please|for|a|until|till|while|right|just|ok*|thanks?|will|would|and|we|i)\b)"

#: A clause that asks about the world, whose verbs are therefore no orders.
ENQUIRY = any_of(rf"""
    ^(?:\w{{1,4}}\s)?(?:(?:what|when|where|which|how|who)s?(?!\s{_NO_QUESTION}\b)|why(?!.{{0,9}}\byou))
    ^(?:\w+\s)?(?:(?:can|could)_you_)?(?:tell_(?:me|us)|define|spell|translate|explain|convert)
    ^(?:\w+\s)?(?:do_you_know|is_it_true|(?:does|did)\s(?!you)\w+)
    ^(?:is|was|were|has|will|should)\s(?!you|we\b|there_a?n?y?_(?:way|chance)|it_possible|it_ok)\w+
    ^(?:can|do)_you\s\w+\san?\s(?!record|note|break|rest|nap|doctor|ambulance)\w+\s(?:on|in|from)
    ^(?:do|are|can|could)\s(?!you|(?:we|not|me|us|that|this)\b|i\s(?:ask|get|have)|some)\w+
""")
#: What, just before a verb, makes it a report or its own opposite.
NO_ORDER = any_of(r"""
    (?:i|he|she|they|people|who|^we)(?:\s(?:always|often|just|keep|do|did|might|will|would|can))?$
    (?:(?<!why.)dont|do_not|never|(?<!why.)cant|didnt|doesnt|mustnt)(?:\s(?:you|ever))?$
    (?<!\bi.)(?:said|says|goes)(?:\sto)?$ told\s(?!you)\w+\sto$ when_you$
""")
#: What may stand before an order that has no object to mark it as one.
LEAD_UP = any_of(r"""
    ^$ (?:please|just|you|now|and|then|so|oh|ok|okay|actually|um|er|erm|uh|better|lets|we|mind)$
    (?:kindly|maybe|said|no|wait|sorry|hey|oi|right|should|must|can|could|on|sake|well|quick)$
    (?:you|need|have|got|time|going|able|like|want|way|possible)\sto$
""")

PLAINLY_FORGET = any_of(rf"""
    {_ERASE}\s(?:all\s)?(?:about\s)?(?!it\b|them\b){_TALK}
    olvida(?:lo|\seso) oublie\sca vergiss\s(?:das|es)
""")
FORGET = any_of(rf"""
    (?:{_ERASE}|{_REMOVE}|get(?:ting)?_rid_of|do_away_with|throw_(?:out|away))\s(?:about\s)?{_TALK}
    (?:take|throw|rub|cross|leave|cut|edit|blot|get|keep)\s{_TALK}\s{_SOME}(?:back|out|away|down|off)
    take_back\s{_TALK} {_DONT}{_KEEP}\s(?:on_?to\s|down\s)?(?:{_TALK}|any(?:thing|_of)|a_word)
    {_DONT}tell\s(?:any|a_soul|google) (?:keep|make)_no_(?:record|note)
    (?:pretend|act_(?:as_if|as_though|like))\s(?:that\s)?\w+\s(?:never|\w+nt|did_not)
    (?:out_of|(?<!is.)(?<!are.)(?<!go.)off|from)_(?:your|the)_(?:memory|history|mind|head|records?|logs?|transcript)
    (?:i|we|id|wed|you)\s{_SOME}(?:want|need|like|get|have|make_sure)\s{_TALK}\s{_SOME}{_GONE}
    (?:should|must|to|cant)(?:nt|_not|_never)?_be\s{_GONE}(?=$|\s(?:anywhere|please|now|by_you)\b)
    (?:can|could)\s{_TALK}\s{_SOME}be\s{_GONE}
    (?:nothing|none|sure)\s{_SOME}(?:gets|is|was|were|to_be)\s{_GONE} slate_clean amnesia_about
    {_SAID}\s(?:needs|has)_to_go in_one_ear we_never_had_this (?:take|cut|edit|leave)_out\s{_TALK}
    \w+\s(?:dont|do_not)_want\s(?:any_of\s)?{_TALK}\s{_SOME}(?:on|in)\s(?:the|your|there|record|file)
    keep\s{_TALK}\s{_SOME}(?:to_yourself|quiet|under_your_hat|{_PRIVATE})
    (?:i|we)_take_(?:that|it|it_all)_back never_happened
    you_(?:didnt|did_not|never|havent)_(?:just_)?hear* you_heard_nothing
    (?:i|we)_(?:never|didnt|did_not)_(?:say|said)_(?:that|it|anything)
    (?:shouldnt_have|should_not_have|(?:didnt|never)_meant?_to|wish\s\w+\shadnt)\s{_SAID}
    (?:werent|not)_(?:supposed|meant)_to_(?:hear|have_heard)_(?:that|any)
    (?:that|it|{_SAID})\s(?:\w+\s)?was\s{_SOME}{_PRIVATE} thats\s(?:\w+\s)?{_PRIVATE}{_END}
    that_is\s(?:\w+\s)?{_PRIVATE}{_END} that_(?:wasnt|was_not)_(?:meant_)?for_(?:you|your_ears)
    (?:that|this|it)_(?:stays|doesnt_leave|goes_no_further|does_not_leave)
""")
#: These need no object, but a place at the head of the clause.
FORGET_ALONE = any_of(rf"""
    {_ERASE} {_REMOVE}(?:\s(?:everything|all|history|memory))?(?=$|\s(?:please|now)\b)
    borra(?:lo)? efface losche?
""")
#: More than the last few minutes.
EVERYTHING = any_of(rf"""
    (?:everything|whole|entire|all_(?:we|you|i)\w{{0,2}})(?!\s{_SOME}just) tonights? todays? hours?
    this_evening (?:[6-9]|\d\d+|six|seven|eight|nine|ten|\w+teen|\w+ty)_minutes
""")

PLAINLY_PAUSE = any_of(rf"""
    {_HALT}\s(?:(?:the|with_the|your|all)\s)?(?=\w+ing|pay|tak){_HEAR}(?!\sto\s(?:him|her|them))
    {_DONT}(?:listen(?:ing)?_(?:in|to_(?:this|us))|(?:record|hear)(?:ing)?_(?:this|us)|eavesdrop*)
    deja_de_escuchar arrete_decouter hor_auf_zuzuhoren
""")
PAUSE = any_of(rf"""
    {_DONT}(?:{_HEAR}|pick_up|recorded)(?!\s(?:that|it|any_of_that)\b) no_{_HEAR}{_END}
    (?:{_HALT}|break|off)\s(?:from\s)?{_HEAR} excuse_us alone_time sit\s{_SOME}out{_END} off_you_go
    (?:private|privacy|sleep|silent)_mode (?:family|adults|grown_ups)_only
    (?:turn|switch|shut|power)(?:t?ing)?\s(?:{_MICROPHONE}|you|it|that|this)\s(?:thing\s)?(?:off|down)
    (?:turn|switch|shut|power)(?:t?ing)?\s(?:off|down)(?:\s{_MICROPHONE}|{_END})
    (?:mute?|{_HALT}|close|deactivate|silence)(?:ing)?\s{_MICROPHONE} {_MICROPHONE}\soff ears_off
    (?:cover|close|shut|block|plug|fingers_in)_your_ears look_away ear_muffs
    (?:give|giving|need|want|like|have|get|leave)\s(?:\w+\s){{0,5}}privacy
    giv*_(?:us|me)\s(?:\w+\s){{1,3}}(?:minutes?|mins?|moment|sec*|space){_END}
    leave_(?:us|me)(?:_alone|_be|_in_peace|_to_it|{_END}) (?:minute|moment|time|word)_alone
    (?:have|give_us)_the_room to_ourselves
    (?:talk|speak|chat|word|discuss*|conversation)\s{_SOME}(?:in_private|privately|without_you)
    (?:this|bit|part|conversation|next|say|minutes)(?:s|\s(?:is|are|will_be))\s{_SOME}{_PRIVATE}
    (?:having|have|its|is)_a_{_PRIVATE}\s(?:conversation|chat|talk|matter|word|moment|call)
    (?:^its|^|go*\s|something\s){_PRIVATE}(?:\s(?:conversation|chat|talk|matter|time))?{_END}
    (?:none_of_your|mind_your_own)_(?:own_)?(?:business|concern)
    (?:not|isnt)_for_(?:you{_END}|your_ears)
    (?:why_are_you|youre|you_are)_still_(?:on|{_HEAR}) (?:thats|had)_enough(?:_of_you)?{_END}
    \w+\s(?:dont|wont)_need_you (?:we_are|youre)_(?:all_)?(?:done|finished|dismissed){_END}
    that(?:ll|_will)_(?:be_all|do) thats_all{_END}
""")
PAUSE_ALONE = any_of(rf"""
    (?:stop|pause|mute|quit|halt|off|sleep|enough|quiet|silence|hush|shush|sh+|privacy|disengage){_END}
    (?:stop|pause|quit|cut)_(?:it|that|this|there|everything|yourself|talking|interrupting|checking)
    (?:be|keep|stay|go)_(?:quiet|silent|deaf|offline|dark) shut_(?:up|it) zip_it pipe_down
    go(?:ing)?_(?:back_)?(?:to_(?:sleep|bed)|away|on_(?:mute|pause|standby|a_break)|off{_END})
    (?:take|have)_(?:a_(?:\w+\s)?(?:break|rest|nap|breather|snooze)|five{_END}|the\s(?:\w+\s){{1,4}}off)
    time_(?:for_a|to)_(?:nap|break|rest|sleep) step_(?:out|away) make_yourself_scarce
    (?:butt|tune|time|clock|sign|log|buzz|back|keep|stay)_(?:out|off) stand_(?:by|down) knock_it_off
    good_night{_END} good_bye{_END} bye{_END} put_yourself_(?:on|to) callate
""")

_PERSON = (
    r"(?:im|i_am|ive|i_have|hes|shes|theyre|\w+s|\w+\s(?:is|are|has|have))\s(?:\w+ly\s|just\s)?"
)
PLAIN_CRY = any_of(r"""
    (?:call|ring|phone|dial|get|fetch|send|need|want)\s(?:\w+\s){0,3}(?:ambulance|paramedics?)
    (?:call|ring|phone|dial)\s(?:(?:the|a|for)\s)?(?:police|cops|doctor|fire|emergency|help|\d{3})
    (?:call|ring|phone|dial)\s(?:triple|nine|one_one|some\w+$)
    (?:get|send)_(?:the_)?(?:police|fire|doctor)
    (?:cant|cannot)_(?:get_(?:back_)?up|breathe?) ayuda(?:me)? socorro au_secours hilfe
""")
CRY = any_of(rf"""
    ^(?:(?:oh|please|god|quick|some\w+|help)\s){{0,5}}help(?:\s(?:me|us|him|her|please|quick|help|now|here)){{0,5}}$
    (?:get|fetch|send|send_for|call_for|go_for)_(?:me_|us_|some_)?(?:help|a_doctor)
    needs?_(?:a_doctor|(?:urgent|medical)_help|help(?!\s(?:with|to|on|\w+ing)\b))
    (?:its|this_is|theres|have|got)_(?:an|a_medical)_emergency
    ^(?:emergency|fire|ambulance)(?:$|\s(?:call|please|quick|help)) sos mayday
    ^(?:nine_one_one|nine_nine_nine|one_one_two|911|999|112)$
    {_PERSON}(?:having|had)_an?_(?:\w+\s)?(?:heart_attack|stroke|seizure|fit|fall|attack|reaction)
    {_PERSON}(?:choking|drowning|bleeding|unconscious|unresponsive|fitting|convulsing|on_fire|dying$)
    {_PERSON}(?:fallen|collapsed|fainted|passed_out|overdosed|(?:badly_)?(?:hurt|injured)$|trapped)
    {_PERSON}(?:(?:going|gone|turning|turned)_blue|(?:not|stopped)_(?:breathing|moving|respon*|waking))
    (?:isnt|arent|wont|cant)_(?:breath*|wake|waking|respon*|stop_(?:the_)?bleeding|feel_my|move|stand_up)
    (?:swallowed|drunk|drank|taken|took|eaten|ate)\s(?:\w+\s){{0,4}}(?:bleach|battery|overdose|poison)
    (?:swallowed|taken|took)\s(?:all|too_many|a_whole|the_whole)\s(?:\w+\s){{0,3}}(?:pills|tablets)
    i_(?:fell|slipped) (?:cut|burnt|burned|scalded|hurt)_(?:my|him|her)self_(?:\w+\s)?bad* no_pulse
    (?:chest_(?:pains?|\w*\s?(?:hurts|tight))|pains?_in_(?:my|his|her)_chest)
    face_is_droop*
    (?:throat|tongue)_is_(?:clos|swell)*
    (?:theres|there_is)_(?:a_fire|smoke|blood|an_intruder|a_burglar)
    smell_(?:gas|smoke|burning)
    (?:someone|somebody)(?:s|_is|_has)_(?:\w+\s){{0,2}}(?:break|brok|attack)*
    (?:someone|somebody)(?:s|_is)_in_the_house (?:broken|broke)_my_(?:hip|leg|arm|back|neck)
""")

#: The rest is for doubt: a remark to Carl that is about the people at the table, or about Carl,
#: is taken for an order by a single word.
PERSONAL = any_of(
    r"i im id ive me my we us you your youre yourself ^thats? this ^(?:\w+\s){1,2}privacy"
)
#: Whoever a cry can be about.
SOMEBODY = any_of(r"""
    i im ive me my we us he hes ^his she shes her herself himself theres mum* mom* dad* gran*
    nan* baby ^someone* ^somebody* (?:the|our)_(?:house|kitchen|pan|oven|curtain|little_one)s? hurry
""")
#: "I read that goldfish forget": a claim about the world, whatever its pronouns.
HEARSAY = any_of(
    r"(?:read|heard|think|thought|bet|reckons?|believe|says|told_me|wonder*|remember|sure)\s"
    r"(?:that\s|if\s|whether\s)?+(?!(?:i|we|you|your|that|this|it|he|she|my|about|to|was)s?\b)\w+"
)
HINT_TO_FORGET = any_of(r"""
    delet* eras* wip(?:e|ed|ing) scrub* purg* expung* unhear* forgotten no_trace any_trace
    your_(?:logs?|history|memory|records?|notes|files?|database)
    on_(?:the_)?(?:record|file)
    (?:you|youve)\s(?:\w+\s){0,2}(?:stor|sav|logg|keep|remember)(?:ed|ing)
""")
HINT_TO_PAUSE = any_of(r"""
    (?<!keep.)(?<!start.)(?<!for.)(?<!on.)(?<!are.you.)(?<!was.)listening(?!\sto\s(?!us|this|me|our))
    you_(?:hearing|recording|overhearing) being_(?:recorded|listened|overheard) eavesdrop* earwig*
    (?:the|your|that)_(?:mic|microphone) privacy in_private privately confidential
""")
HINT_OF_A_CRY = any_of(r"""
    collaps* unconscious unresponsive pulse bleed* blood(?!_(?:type|group|orange)) chok* ambulance
    emergency seizure fitting convuls* overdos* heart_attack a_stroke swallowed slurr* breath* gasp*
    fire smoke flames gas_leak burglar intruder knife gun stabbed shot poisoned bitten stung scald*
    boiling_water electrocut* drown* anaphyla* allergic_reaction swell* numb chest throat droop*
    hurts? injured agony (?:in|terrible)_pain dizzy faint* fell fallen shaking limp trapped
    in_labour slumped burning electric_shock (?:pass|black)(?:ing)?_out help$
    (?:cant|cannot|wont)_(?:move|talk|speak|stand|see|wake|feel|get_(?:out|any_air)) waters_broke*
    get_(?:someone|somebody) who_do_i_call very_(?:ill|sick|bad) somethings_wrong in_danger
""")
