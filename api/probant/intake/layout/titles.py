"""What the lines around a table say of it: its date, its currency and its scale."""

import re
from collections.abc import Iterable
from decimal import Decimal

from probant.intake.formats.grid import Record
from probant.intake.layout.columns import is_figure
from probant.intake.layout.units import Unit, header_unit, major_units, may_be_cents, split_unit, unit_alone
from probant.model.folding import plain

_MONTH = r"(?:jan|f[ev]{1,2}|m[ar]{1,2}[a-z]?|a[pv]r|ma[iy]|ju[inl]|a[uo][gu]|sep|o[ck]t|nov|de[cz])[a-z]{0,7}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|er)?"
# What may be a date. The macros decide whether it is one.
_DATE = re.compile(
    r"(?<![\w./-])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
    rf"|{_DAY}[-/. ]*(?:of )?{_MONTH}[-/., ]*(?:\d{{4}}|\d\d)|{_MONTH}[-/ ]*{_DAY}[-/, ]+\d{{4}}"
    rf"|(?P<month>{_MONTH}[- ,]+\d{{4}})|(?P<digits>20\d{{6}}|[34]\d{{4}}))(?![\d/]|[.,]\d)"
)
_REPORTING = re.compile(
    r"\b(as ?(of|at|on)|at|au|per|zum|stand|stichtag|arrete|situation|end(ed|ing)|(reporting|report|valuation|position"
    r"|holdings?|portfolio|reference|nav) date|^date|^datum)\b\W*(date|the|le|du|dem)?\W*$"
)
_ANOTHER_DATE = re.compile(
    r"\b(inception|launch\w*|maturi\w+|since|from|depuis|lancement|creation|echeance|auflage\w*|auflegung\w*|seit"
    r"|generat\w+|genere|print\w*|imprime|edite|edition|export(ed|e)?|extract\w*|extrait|creat\w+|download\w*|run"
    r"|publi\w+|erstellt|gedruckt|updated?|mise a jour|version|regulation|reglement|circular|dated)\b[^0-9]{0,20}$"
)
_MONEY_WORDS = re.compile(
    r"\b(amounts?|figures|values?|exposures?|balances?|holdings|positions|limite?s|plafonds|montants?|valeurs?|chiffres|encours|donnees"
    r"|loans|prets|kredite|darlehen"
    r"|expositions?|importes|importi|cifras|bedragen|betrage|werte|angaben|units?|unite|einheit|expressed|exprimes?)\b"
)
_CURRENCY_LABEL = re.compile(
    r"((base|fund|fund base|portfolio|reporting|report|reference|valuation) )?(currency|ccy)"
    r"|devise( d[eu] (base|fonds|reference))?"
    r"|(fonds|basis|berichts|referenz|depot|bewertungs)?wahrung|units?|unite|einheit|scale"
)
_OWN_SUM = re.compile(
    r"(?<![0-9])(?!(19|20)[0-9]{2}\b)[0-9]+ ?(k|m|b|t|c[er]|la|pen)[a-z€$£]*\b"
    r"(?<!mar)(?<!mars)(?<!march)(?<!marz)(?<!mai)(?<!may)"
    r"|\b(per|pour|pro) (cent|mille)|(russell|fortune|ftse|global|csi|top|index) 1 ?000|: *(\w{3} ?|\W)?1[ ,.]?000"
)
_ALSO_A_NAME = re.compile(r"\b(miles|mill|mia|lacs?|crs?)\b")
_OTHER_POWER = re.compile(
    r"(?:\b(?:in|en|x)|[(×*]) ?(?:[a-z]{3} ?|[€$£] ?)?(100?[ ,.'’]?000|100)(?![0-9]|[ ,.'’][0-9]| ?%)"
)
_LOOSE = {
    "100": r"\b(hundreds|centaines|in hundert)\b",
    "1000": r"([a-z]{4} |[a-z]_|amt )k$|\[[kt]\]|\(t\)$",
    "1000000": r"([a-z]{4} |[a-z]_|amt )mm?$|\[m\]",
    "0.01": r"[(\[](p|ct)[)\]]$|[ _(](cts|minor([ _]units?)?)\)?$",
}
_LONGEST_TITLE = 250


def title_dates(titles: Iterable[Record], only_labelled: bool = False) -> list[str]:
    """The texts that may be the reporting date: those labelled so, or else those with no other label."""
    labelled, unlabelled = [], []
    for text in _texts(titles):
        for found in _DATE.finditer(text):
            before = text[: found.start()]
            if _ANOTHER_DATE.search(before):
                continue
            if _REPORTING.search(before):
                labelled.append(found[0])
            elif not found["digits"] and not only_labelled:
                unlabelled.append(found[0])
    return labelled or unlabelled


def holds_a_date(title: Record) -> bool:
    return bool(title_dates([title]))


def names_a_unit(title: Record) -> bool:
    return bool(title_units([title]))


def title_units(titles: Iterable[Record]) -> list[Unit]:
    """The units that titles state for the amounts. A fund's name, or a figure of the title's own, states none."""
    units = []
    for title in titles:
        if len(title.filled) == 2 and _CURRENCY_LABEL.fullmatch(plain(title.filled[0]).strip(": ")):
            units += [unit for unit in [unit_alone(title.filled[1])] if unit and unit.scale]
        if not any(_is_own_figure(cell) for cell in title.filled):
            whole = [" ".join(title.filled)] if len(title.filled) == 2 else []
            units += [unit for text in title.filled + whole for unit in _units_in(text)]
    return units


def scale_hints(titles: Iterable[Record]) -> list[tuple[Record, Decimal]]:
    """The texts that name a scale, though not plainly that of the amounts. "EUR 3 million" is a figure of their own."""
    texts = [
        (one, " ".join(one.filled)) for one in titles if not one.filled[1:] or not any(map(_is_own_figure, one.filled))
    ]
    short = [(one, text) for one, text in texts if len(text) <= _LONGEST_TITLE and not _OWN_SUM.search(plain(text))]
    return [(one, scale) for one, text in short if (scale := _hinted(text))]


def _hinted(text: str) -> Decimal | None:
    unit, words = header_unit(text), plain(text)
    if unit.scale and (unit.currency or not _ALSO_A_NAME.search(words)):
        return unit.scale
    if any(map(may_be_cents, re.findall("[A-Za-z]+", text))):
        return Decimal("0.01")
    if digits := _OTHER_POWER.search(words):
        return Decimal(re.sub(r"\D", "", digits[1]))
    return next((Decimal(scale) for scale, pattern in _LOOSE.items() if re.search(pattern, words)), None)


def _is_own_figure(cell: str) -> bool:
    return is_figure(cell) and not _DATE.search(cell) and not split_unit(cell)[0].scale


def _units_in(text: str) -> list[Unit]:
    text = plain(major_units(text))
    if len(text) > _LONGEST_TITLE or re.search(
        r"hedged|couvert|share class|: *\W?\d[\d ,.]*\d{3}\W*$", _DATE.sub("", split_unit(text)[1])
    ):
        return []
    is_about_money = bool(_MONEY_WORDS.search(text))
    phrases = [(text, False), *((found[1], is_about_money) for found in re.finditer(r"(\([^)]*\))", text))]
    phrases += [(found[0], True) for found in re.finditer(r"\b(?:in|en) [^(),;|]+(?:\([^)]*\))?", text)]
    phrases += [(clause, False) for clause in re.split(r"[,;|]| [-–] ", text)]
    return [unit for phrase, is_cued in phrases if (unit := _stated(phrase, is_cued, is_about_money))]


def _stated(phrase: str, is_cued: bool, is_about_money: bool) -> Unit | None:
    """The unit, if the phrase says nothing else."""
    unit, rest = split_unit(phrase)
    rest = re.sub(r"\b(in|en|of|de|all|are|tous|les|sont|alle|u s|omitted)\b", " ", " ".join(re.findall(r"\w+", rest)))
    rest = " ".join(rest.split())
    if unit == Unit():
        return None
    is_alone = not rest and (is_cued or bool(unit.scale) or not phrase.startswith("("))
    is_labelled = bool(rest) and (not _MONEY_WORDS.sub("", rest).strip() or bool(_CURRENCY_LABEL.fullmatch(rest)))
    opens_the_phrase = split_unit(" ".join(phrase.split()[:2]))[0] != Unit()
    return unit if is_alone or is_labelled or (is_cued and is_about_money and opens_the_phrase) else None


def _texts(titles: Iterable[Record]) -> list[str]:
    texts = (" ".join(plain(" ".join(title.filled)).replace("_", " ").split()) for title in titles)
    return [text for text in texts if len(text) <= 2 * _LONGEST_TITLE]
