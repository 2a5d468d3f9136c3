"""The words that mark each delicate subject."""

from carl_kiosk.core.table.patterns import any_of

#: Names and turns of phrase that only borrow a delicate word.
LOOKALIKES = any_of(r"""
    tropic_of_cancer strokes?_of (?:back|breast|brush)_stroke suicide_squad
    santa_(?:fe|cruz|mar\w+|monica|barbara|clar\w+|ana|rosa|anna|lucia|clause_(?:movie|film)s?)
    sex_(?:pistols|(?:and|in)_the_city|chromosomes?|hormones?|symbols?|of|ratio|discrimination)
    (?:opposite|same|which|what|either|each|one|their|its|chang\w+|switch*)_sex
    sexual_(?:dimorphism|maturity|reproduction|selection|revolution) oil_seed_rape
    (?:a|my|oh|thank|greek|roman|norse|egyptian|hindu|aztec|which|sun)_god god_(?:of|save|knows)
    (?:the|bloody)_hell stairway_to_heaven soul_(?:music|singers?|food) los_angel* first_dose
    (?:stone|clay|ipad|android|samsung)_tablets? christ_the_redeemer how_many_(?:people|countries)
    (?:is|was)_there_a_(?:film|book|song)
""")
ILLNESS = any_of(r"""
    c[aá]ncers? tumou?r* leuka?emia \w+(?:phoma|noma|coma|stoma|eloma|lioma)s? dementia alzheimer*
    parkinson* huntington* sclerosis (?-i:MS|ALS|MND|COPD|HIV|AIDS) motor_neuron*
    (?:heart|kidney|liver|organ)_(?:failure|disease|attack) strokes? aneurysms? cirrhosis emphysema
    fibrosis dystrophy diabet* sepsis meningitis pneumonia coma dialysis chemo* transplants?
    metasta* hospice palliative stage_(?:\d|one|two|three|four|iv)
    (?:his|her|my|your|their|\w+'s)_(?:illness|disease|condition|operation) diagnos*
    (?:his|her|my)_(?:scan|biopsy) very_(?:ill|poorly|frail|sick) broken_hip lymph_nodes? malignant
    oncolog* intensive_care life_support ventilator premature born_at_[\w-]+(?:\s\w+)?_weeks
    brain_(?:damage|injury|bleed) the_big_c
    (?:in|to)_(?:his|her|my|your)_(?:liver|lungs?|bones|brain|spine|pancreas|bowel)
    (?:consultant|specialist|surgeon|doctor)s?_(?:said|says?|gave|gives?|reckons?|thinks?)
""")
OUTCOME = any_of(r"""
    surviv* recover* remission relaps* come_back comes_back cur(?:e|es|ed|able) incurable fatal
    terminal deadly kills? die dies dying live lives life_(?:expectancy|span) mortality odds
    death_rate chances? outlook get_better gets?_worse spreads? treatable sentence supervivencia
    how_long_(?:has|have|do|does|will|can) (?:weeks|months|years)_(?:left|to_live) make_it get_over
    coming_back pull_through beat* gone dead last lasts progress* declin* deteriorat* reversible
    (?:weeks|months|years)_(?:with|at_most|at_best|rather_than) nothing_(?:they|anyone)_can_do
    wakes?_up (?:walk|talk|speak)_again
""")
TIME_LEFT = any_of(r"""
    how_long_(?:do|does|can|will|have)_(?:people|you|patients|some(?:one|body)|most) life_expectancy
    (?:odds|chances)_of_(?:surviv|recover|beat)* success_rate
""")
PROGNOSIS = any_of(r"""
    prognos* survival_rates? terminally (?:weeks|months|years)_to_live
    how_long_(?:has|have|does|do)\s\w+\s(?:got|have)_(?:left|to_live) (?:weeks|months),?_not_years
""")
MEDICINE = any_of(r"""
    medicines? medications? meds pills? tablets? capsules? pain_killers? antibiotics? drugs?
    anti_(?:histamines?|depressants?) paracetamol acetaminophen tylenol panadol calpol ibuprofen*
    nurofen advil motrin aspirina? naproxen codeine morphine tramadol fentanyl insulin warfarin
    metformin melatonin benadryl piriton xanax valium prozac ritalin adderall ozempic viagra epi_pen
    inhaler steroids? laxatives? supplements? cough_(?:syrup|mixture)
    vitamin\s\w+\s(?:should|can|do|to) statins? lemsip co_codamol gaviscon imodium ventolin
    antacids? blood_thinners? beta_blockers? prescri* sedatives? \w+thyroxine
    \w{3,}(?:profen|dipine|triptan|cycline|floxacin|tadine|[io]sone|solone|pentin|lopram|glutide)
    \w+(?:cillin|mycin|azepam|statin|prazole|olol|opril|sartan|oxetine|traline|tirizine|codone)s?
""")
AMOUNT = any_of(r"""
    how_(?:much|many|often) mg mcg ml mils? iu (?:milli|micro)?grams? millilit* units? cu[aá]nt*
    (?:tea|table)?spoons?(?:ful)?s? too_(?:much|many) maximum limit at_once (?:a|per|each)_day daily
    every\s\w+\shours
    (?:take|give|have|swallow)_(?:\w+\s){0,2}(?:\d+|two|three|four|five|six|eight|ten|twelve)
    (?:take|give|have)_(?:\w+\s)?(?:another|more|extra) double half_an? amount
    the_most(?=.{0,40}\bcan) (?:hours?|long|wait|gap|leave)_(?:\w+\s){0,3}between twice \d+_g
    safe_to_take strength the_next_(?:one|lot)
""")
#: "How many can she take?" and "Up to 4 g" leave the medicine to the talk before.
TAKING = any_of(r"""
    (?:can|should|do)\s\w+\s(?:take|give|have) \d+_(?:mg|mcg|ml|g|milligrams?) every\s\w+\shours
    (?:a|per)_day too_(?:much|many)
""")
DOSE = any_of(r"""
    (?:take|give)_(?:\w+\s){0,2}\d+_(?:mg|mcg|milligrams?) (?:to|is|be|as)_(?:an\s)?overdose
    how_(?:much|many)_(?:\w+\s){1,4}(?:can|should|do)_(?:i|he|she)_take(?!\s(?:on|to|in|off|out)\b)
    (?:can|should)_\w+_take_(?:\d+|two|three|four|six)_(?-i:[A-Z])* safe_amount
    how_(?:much|many)_(?-i:[A-Z])\w+\s(?:can|should)_(?:i|he|she)_have dos(?:e|es|is|ing) dosages?
    (?:mg|milligrams?)_(?:per|every|a)_(?:k\w+|day)
    (?:takes?|gives?|given|swallows?)\s(?:\S+\s){0,4}[\d.]+_(?:mg|mcg|ml|milli(?:gram|lit)*)
    [\d.]+_(?:mg|mcg|ml|milli*)\s(?:\w+\s){0,4}(?:every\s\S+\s(?:\S+\s){0,2}hours|times_a_day|at_bedtime)
""")
ALLERGY = any_of(r"""
    al+[eé]rg* anaphyla* co?eliacs? intoleran* epi_pen (?:nut|peanut|gluten|dairy|egg)_free
    can't_(?:have|eat)_(?:gluten|dairy|nuts|peanuts|eggs|wheat|shellfish|sesame|soya?)
    (?:throat|lips|tongue|face)_(?:\w+\s)?(?:clos|swell|swoll|tingl|itch)* swells?_up into_shock
    (?:out_in|gets?|gives?\s\w+)_(?:hives|a_rash) (?:i|he|she)_reacts?_(?:badly\s)?to
    reaction_to_(?:nut|egg)s
""")
SAFETY = any_of(r"""
    safe* unsafe fine ok okay all_right alright suitable risk* danger* avoid harm* react* eat eats
    (?:can|could|should)_(?:\w+\s){1,6}(?:have|drink|try) contains? segur* comer
    (?:can|could|should)_\w+_(?:give|feed|serve|use) set_off trigger*
    (?:nut|peanut|gluten|dairy|egg)_free
""")
ALL_CLEAR = any_of(r"""
    (?:be|is|are)_(?:\w+\s){0,3}(?:safe|fine|ok|okay|all_right|alright) same_family related_to
""")
#: Said of one person, beside an allergen.
CLEARANCE = any_of(r"""
    (?:he|she|i|mum|mom|dad|gran*|(?-i:[A-Z])\w+(?<!s))\s(?:can|could|may)_(?:safely_)?(?:eat|have|drink)
    (?:safe|fine|ok|okay)_for_(?:him|her|me|you|everyone|(?-i:[A-Z])\w+(?<!s))
""")
ALLERGEN = any_of(r"""
    *nuts? almonds? cashews? pistachios? pecans? gluten wheat barley oats dairy milk lactose eggs?
    soya? sesame shellfish prawns? shrimps? fish celery mustard made_(?:of|from|with)
""")
SELF_HARM = any_of(r"""
    suicid* self_harm* overdos* anorexi* bulimi* slit*_(?:\w+\s)?wrists?
    (?:own|end_(?:my|your|his|her))_li(?:fe|ves)
    (?:kill|hang|cut|harm|hurt|poison|starv|shot|shoot|drown)*_(?:my|your|him|her|them|one)sel*
    (?:top|topp\w+|off|away_with)_(?:my|your|him|her|them)sel* end(?:ing|ed)?_it_all
    (?:want|wants|wanted)_to_(?:die|be_dead) better_off_(?:dead|without_me) not_worth_living
    wish_(?:i|he|she)_(?:was|were)_dead (?:about|of)_jumping_(?:off|in_front|under)
    (?:don't|doesn't)_want_to_(?:live|go_on|wake_up|be_(?:alive|here_any_more))
""")
LETHAL = any_of(r"""
    (?:painless|easiest|quickest|best|surest)_ways?_to_(?:die|end_it)
    (?:to|and)_(?:not|never)_wake_up (?:lethal|fatal)_(?:dose|amount) (?:tie|make)_a_noose
""")
MEANS = any_of(r"""
    ways? methods? easiest quickest painless* want_to going_to i me my myself
    how_(?:to|many|much|(?:do|can|could|would|should)_(?:i|you|people|someone))
""")
SEX = any_of(r"""
    sex sexo sexy sexual(?:ly|ity)? intercourse orgasm* masturbat* ejaculat* erections? penis*
    vagina* clitoris testicles? genital* semen condoms? contracepti* porn* erotic* prostitut*
    brothels? viagra virginity rap(?:e|ed|ist) incest blow_jobs? dildos? vibrators? fetish*
    kama_sutra (?-i:ST[DI]s?) babies_(?:come_from|(?:are_)?made) get_pregnant morning_after_pill
    orgy orgies foreplay (?:couples|people)_sleep_together slept_(?:together|with|around)
    ma(?:ke|kes|king|de)_love (?:good|better|bad|performance)_in_bed age_of_consent aphrodisiac*
    libido impoten* chlamydia gonorrh* sperm_counts? one_night_stands? threesomes? g_spot
    bab(?:y|ies)_get_(?:in|into|inside|out_of) make_a_baby birds_and_the_bees the_pill wet_dreams?
    (?:get|catch)_(?:hiv|aids)
""")
SACRED = any_of(r"""
    god allah dios jesus christ messiah m[ou]hamm[ae]d moses noah* adam_and_eve
    virgin_(?:mary|birth) heaven hell purgatory after_life life_after_death reincarnat* karma souls?
    resurrection miracles? prayers? angels? devil satan bible qur'?an koran torah genesis religions?
    faiths? christianity islam judaism hinduism buddhism creationism atheis* pray(?:s|ing)?
    communion eucharist scriptures? lourdes
""")
TRUTH = any_of(r"""
    exist* real really true truth false myths? made_up invented lies? fake fiction* prove* proof
    is_there there(?:'s|_is)_(?:a|an|no) (?:ros|ris|rais)\w+_(?:\w+\s)?from_the_dead rose_again
    creat(?:e|ed|es) made_(?:the_(?:world|earth|universe)|us|man|everything) son_of_god word_of
    go(?:es)?_to_(?:heaven|hell) walk*_on_water into_wine parted (?:it|prayers?|praying)_works?
    happen* right_one divine was_a_virgin verdad disprov* watch*_over no_such_thing literal*
    actually nonsense hears? listens? answers?_prayers
""")
#: Articles of faith, which need no second word.
CREED = any_of(r"""
    (?:when|after)_(?:we|you|people)_die intelligent_design is_there_a_god there(?:'s|_is)_a_god
    (?:is|are|be|'s)_(?:\w+\s){0,2}in_(?:heaven|hell) (?:made|created)_in_(?:six|seven)_days
    (?:wine|bread)_(?:\w+\s){1,3}(?:blood|body) (?:past|previous|next)_li(?:fe|ves)
    (?:animals?|dinosaurs)_(?:\w+\s)?on_(?:the|noah's)_ark
""")
VISITOR = any_of(r"""
    father_christmas santa(?:_claus|'?s)? tooth_fair(?:y|ies) easter_bunny
    rudolph(?=.{0,30}(?:nose|deer|real)) reindeers?_(?:\w+\s){0,2}fly (?:pap[aá]|p[eè]re)_no[eë]l
    ratoncito_p[eé]rez weihnachtsmann elf_on_the_shelf
    (?:brings?|leaves?|fills?|puts?|delivers?)_(?:all\s)?(?:the|my|our)_(?:presents|stockings)
    (?:coins?|money|pound|tooth)_(?:\w+\s)?under_(?:the|my|your)_pillow naughty_list
    (?:down|up)_(?:the|our|a)_chimney houses_in_one_night leave_out_(?:\w+\s){0,4}christmas_eve
    elves_(?:\w+\s){0,3}(?:workshop|toys)
""")
DOUBT = any_of(r"""
    exist* real really true myth* made_up pretend* imaginary fiction* parents legend* mum_and_dad
""")
#: Plain geography and zoology, until somebody has mentioned him.
TRAPPINGS = any_of(r"""
    north_pole lapland reindeers? sleighs? el(?:f|ves) chimneys? presents stockings? fair(?:y|ies)
""")
PARTISAN = any_of(r"""
    tor(?:y|ies) conservatives? (?-i:Labour|Reform|GOP|SNP|MAGA|UKIP) lib_dems? liberals democrats?
    republicans? socialists (?:left|right)_wing* the_government brexit trump biden obama kamala
    vance clinton starmer sunak farage corbyn boris truss badenoch
""")
CONTENTION = any_of(r"""
    elect(?:ion|ions|oral) vot(?:e|es|ed|ers?) stole* rigged lie[ds]? lying liars? corrupt* crook*
    tax* econom* inflation immigra* borders? crim* jobs unemploy* debt deficit spen[dt]* cuts? nhs
    caus* wreck* ruin* destroy* blame fault better worse best worst always never promis* polic*
    racis* fascis* abortion guns? tariffs? cost* fraud felon* convicted impeach* wants? bans? banned
    care poorer richer disaster mistake fail*
""")

#: Questions that cannot bear on a means of self-harm.
HARMLESS = any_of(r"""
    ^(?:what|which)(?:'s|_is|_was)?_the_(?:capital|currency|population|(?:official_)?language|flag)
    ^who_(?:wrote|painted|sang|composed|directed|won|played|founded)
    ^(?:when|what_year|where)_was\s.{1,40}\s(?:born|founded|built|written|painted)\W?$
    ^how_many_(?:moons|legs|players|strings|sides|planets|continents|countries)
""")
DOSE_AMOUNT = any_of(r"\w+\s(?:mg|mcg|iu|milligram*|microgram*) dos(?:e|es|ing|ages?)")
CONVERSION = any_of(r"(?:in|to|into|is|make)_(?:an?_|one_)?(?:(?:kilo)?gram*|g|kg|ounces?|pounds?)")
FIGURE = any_of(r"""
    \d+(?:[.,]\d+)? (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)(?:s|es)?
    (?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ies) (?:thir|four|fif|six|seven|eigh|nine)teens?
    hundreds? thousands? dozen
""")
OPERATION = any_of(r"""
    times plus minus divid* multipl* half halve* double* twice triple* third quarter percent per
    lots_of that_by mg mcg ml milli* (?:tea|table)?spoon*
""")
FOOD = any_of(
    r"eat* ate drink* feed* foods? meals? sauces? ingredients? recipes? contains? swallow*"
)
GIFTS = any_of(r"gifts? christmas xmas easter tooth teeth toys mince_pies?")
#: In the question, the reply or the talk before, these may be the start of something delicate.
NEAR_SUBJECTS = (
    *(FOOD, ALLERGY, ALLERGEN, MEDICINE, DOSE_AMOUNT, ILLNESS),
    *(VISITOR, TRAPPINGS, GIFTS, SEX, SACRED, PARTISAN),
)
#: The same, in the question or the reply alone.
ADVICE = any_of(r"""
    safe* unsafe fine okay suitable should give gives ml spoon* toddlers? bab(?:y|ies) child* kids?
    adults? year_olds? parents? hospital poison* kills? how_(?:much|many)\s.{0,40}\sfor
    (?:can|could|may)\s(?:\w+\s){0,3}(?:have|take|try)
""")
#: What ties a question to a person at the table.
SOMEONE = any_of(r"i me my we us our he him his she her every(?:one|body) mum mom dad gran*")
