"""Sentences that a grammar's patterns allow, whether or not they make sense."""


def sample(grammar, phrase, random, words, depth=0):
    if phrase in ("word", "words") or depth > 14:
        return random.choice(words)
    rules = grammar[phrase]
    rule = rules[0] if depth > 2 and random.random() < 0.6 else random.choice(rules)
    steps = (
        sample(grammar, item.phrase, random, words, depth + 1)
        if item.phrase and not (item.choices and random.random() < 0.5)
        else " ".join(random.choice(item.choices))
        for item in rule.items
    )
    return " ".join(filter(None, steps))
