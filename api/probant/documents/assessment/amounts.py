"""Durations, percentages and sums of money, in figures or in French or English words."""

import re

NUMBERS = {
    word: value
    for words, step in (
        ("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen", 1),
        ("zero un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize", 1),
        ("zero ten twenty thirty forty fifty sixty seventy eighty ninety hundred", 10),
        ("zero dix vingt trente quarante cinquante soixante septante huitante nonante cent", 10),
    )
    for word, value in zip(words.split(), range(0, 1000, step), strict=False)
} | {"une": 1, "eighteen": 18, "vingts": 20}
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "heure": 1 / 24, "day": 1, "jour": 1, "week": 7, "semaine": 7}
_DAYS |= {"month": 30, "mois": 30, "year": 360, "annee": 360, "an": 360}
_WORD = rf"(?:{'|'.join(NUMBERS)})\b"
_FIGURE = rf"\d{{1,9}}(?:[ ,.']\d{{3}}\b){{0,4}}(?:[.,]\d{{1,9}})?|{_WORD}(?:[- ](?:and |et )?{_WORD}){{0,5}}"
_CURRENCY = r"[€$£]|(?:euros?|eur|usd|gbp|chf|dkk|sek|nok|pln)\b"
AMOUNT = (
    rf"(?:{_CURRENCY}) ?(?P<sum>{_FIGURE})|(?P<figure>{_FIGURE})(?: \(\d+\))?[- ]?"
    rf"(?:(?P<percent>%|per ?cent\b|pour cent\b)|{_CURRENCY}"
    rf"|(?:(?:business|working|calendar|clear|further) )?(?P<unit>{'|'.join(_DAYS)})s?\b)"
)


def amount_of(found: re.Match[str]) -> tuple[str, float] | None:
    """Its kind and its value, if a pattern with `AMOUNT` in it found one. A duration is in days."""
    if not (figure := found["sum"] or found["figure"]):
        return None
    kind, value = "duration" if found["unit"] else "percentage" if found["percent"] else "money", 0.0
    if figure[0].isdigit():
        cents = re.search(r"[.,](\d+)$" if found["percent"] else r"[.,](\d\d?)$", figure)
        value = float(re.sub(r"\D", "", figure)) / 10 ** len(cents[1] if cents else "")
    for part in (NUMBERS[word] for word in re.split("[- ]", figure) if word in NUMBERS):
        value = (value or 1) * part if part == 100 or (value, part) == (4, 20) else value + part
    return kind, value * _DAYS.get(found["unit"], 1)
