"""A sentence as the things that it says: words, amounts, and the phrases on which a grant can turn."""

import functools
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from probant.documents.assessment.amounts import AMOUNT, amount_of
from probant.documents.assessment.cues import one_of, words_of

Kind = Literal[
    "word", "amount", "party", "trigger", "condition", "denial", "limit", "option", "will", "price", "undoing"
]

# These are never understood alone, but only in a phrase that is known.
_PIVOTS: dict[Kind, re.Pattern[str]] = {
    "trigger": one_of(
        "if | until | where | when | whenever | once | after | following | should | pending | event | whether | si"
        " | lorsqu* | quand | apres | jusqu | cas"
    ),
    "condition": one_of(
        "unless | provided | providing | subject | conditional | conditioned | condition | except* | save | extent"
        " | insofar | depend* | but | although | though | otherwise | sauf | hormis | pourvu | reserve | subordonn*"
        " | conditionn* | mais | autant | mesure"
    ),
    "denial": one_of(
        "no | not | never | none | nothing | neither | cannot | t | without | ne | n | non | sans | aucun* | nul"
        " | nulle"
    ),
    "limit": one_of(
        "only | solely | sole | alone | exclu* | limit* | restri* | restrei* | confined | maxim* | cap | capped"
        " | outside | seul* | uniquement | plafon* | hors | partial* | partiel* | certain* | some | own | propre"
        " | propres | elsewhere | ailleurs | anywhere | currently | actuellement | normally | possib* | practicable"
        " | effort* | efforc* | endeavo* | indicati*"
    ),
    "option": one_of(
        "may | can | might | could | would | ought | intend | intends | hope* | expects | aim | aims | recommends"
        " | discuss* | negotiat* | peut | peuvent | pouvez | pouvons | pourr* | devrai* | envisage* | etudie* | negoci*"
        " | vise | chacun | recommande"
    ),
    "will": one_of(
        "consent* | approv* | approb* | approuv* | agreed | agrement | agree | agrees | agreee* | accord | accept*"
        " | authorisation | authorization | autorisation | permission | discretion* | option* | choos* | chose | chosen"
        " | choi* | select* | decid* | decision | determin* | deem* | consider | considers | juge* | estime* | fit"
        " | wish* | souhait* | designate* | specifie* | object | objection | oppos* | refus* | declin* | convenir"
    ),
    "price": one_of(
        "fee | fees | charge | charges | charged | chargeable | cost* | price* | pricing | rate | rates | expense*"
        " | pay | paid | paying | payable | invoiced | billed | penalt* | quot | quote* | quotation | frais | cout*"
        " | prix | tarif* | facture | facturee* | paye* | penalite* | indemnite* | redevance* | devis | surcout | sums"
    ),
    "undoing": one_of(
        "notwithstanding | nonobstant | derog* | prevail* | prevau* | preval* | supersed* | overrid* | waive* | renonc*"
        " | suspend* | suspens* | lapse* | caduc* | void | instead | satisf* | repute* | delete* | supprime* | withh*"
        " | revo* | forfeit* | discharg* | substituer | replaces | replace | remplace | remplacent | rejected | rejete*"
        " | whereas | considerant | recital* | preambule | draft* | example | contents | sommaire | exempt* | dispenses"
        " | was | had | avait | avaient | etait | etaient | ancien* | former | previous | achieved | abandon*"
        " | averaged | past | historic* | constate* | affiche | ecoule* | withdrawn"
    ),
}
_DUTY = one_of(  # To deny one is to take a promise back.
    "required | oblig* | need | duty | bound | liable | responsib* | guarant* | warrant* | commit* | ensure* | promis*"
    " | appl* | extend* | cover* | concern* | tenu* | requis* | necessa* | responsab* | garanti* | engagement* | assur*"
    " | vaut | valent"
)
_ASKS = one_of("ask | request | propose | purchase | buy | demander | solliciter | proposer | acheter | souscrire")
_is_a_party = re.compile(r"party(?:\d+|both)").fullmatch
_CAN = {"may", "can", "peut", "peuvent", "pouvez", "pouvons", "pourra", "pourront", "pourrez"}
_SMALL = one_of(
    "a | an | the | of | to | in | on | at | by | for | from | with | as | and | or | any | all | each | every | its"
    " | their | this | that | these | those | such | it | they | them | which | who | be | is | are | has | have | s"
    " | le | la | les | l | un | une | de | du | des | d | au | aux | en | dans | par | pour | sur | avec | et | ou"
    " | tout* | tous | chaque | son | sa | ses | leur* | ce | cet | cette | ces | il | ils | elle* | lui | y | se | qui"
    " | eux | me | my | je | ma | mon | mes | dont | so | do | does | being | been | whose | whom | there | than | into"
    " | shall | will | ll | must | que | qu | est | sont | sera | seront | etre | ont | pas | ltd | plc | sas | gmbh"
    " | i | ii | iii | iv | town"
)
_MEASURED = {  # Amounts beside these are compared only with each other.
    "duration": one_of("notice | advance | warning | preavis | prevenance | avance | prealable | auparavant"),
    "percentage": one_of("availab* | uptime | disponib*"),
    "money": one_of("hour* | heure* | horaire"),
}
_is_small = functools.lru_cache(maxsize=50_000)(_SMALL.fullmatch)
_ENDING = re.compile(
    r"(?<=\w{3})(?:iemement|ements?|ings?|ie[sd]|ed|ly|y|e?es?|[ei]r(?:a|ont|ons|ez)?|[ae]nt|ons|ez|(?<!s)s)$"
)
PART = r"(?:clause|section|article|paragraphe?|schedule|annexe?|appendix|exhibit)s?"
_TOKEN = re.compile(
    rf"(?P<part>\b{PART} (?:\d+(?:\.\d+)*|[a-z]\b)(?:\(\w+\))*)|{AMOUNT}"
    r"|(?P<past>used to have|(?:in|en|during the|since|depuis|until) 20\d\d\b(?!/)|\b(?:a|ont) deja)"
    r"|(?P<instead>in (?:place|lieu) of|au lieu d|it is for\b)"
    r"|\.{4,}|(?P<stop>[,;:().|—–])|n[°o]\.? ?\d+|n\.v\b|\w+|[\[?☐]"
)
_STEM, _NEAR = 6, 4  # Letters; words.


class Item(NamedTuple):
    text: str
    kind: Kind
    key: str  # What a known grant must have too.
    value: float = 0  # Of an amount.
    is_governed: bool = False  # By a condition or a limit.
    pairs: tuple[str, ...] = ()  # A word with each of its neighbours.


def items_in(text: str, plain: Sequence[re.Pattern[str]] = ()) -> Iterator[Item]:
    """Of a text whose parties have been renamed, less the words that `plain` covers."""
    party, text = "", re.sub(r"(?<= )\((?:[a-h]|[ivx]+)\) ", "", text)
    for is_a_stop, group in groupby(_TOKEN.finditer(text), lambda token: bool(token["stop"])):
        tokens = [] if is_a_stop else list(group)
        words, denial, is_governed = [_word(one) for one in tokens], "", False
        covered = _covered(words, plain)
        for place, (token, word) in enumerate(zip(tokens, words, strict=True)):
            kind = "undoing" if denial and _DUTY.fullmatch(word) else _kind(word)
            is_first, party = not party, word if _is_a_party(word) else party
            if place in covered:
                pass
            elif word == party:
                yield from _role(words, place, tokens, is_first=is_first)
            elif amount := amount_of(token):
                is_marked = _MEASURED[amount[0]].search(" ".join(words[max(0, place - _NEAR) : place + _NEAR + 1]))
                yield Item(token[0], "amount", amount[0] + "+" * bool(is_marked), amount[1])
            elif kind != "word":
                key, other = _phrase(kind, words, place, party)
                shown = text[tokens[min(place, other)].start() : tokens[max(place, other)].end()]
                key = denial + (_stem(word) if denial and kind == "undoing" else key)
                yield Item(shown, kind, key, 0, is_governed)
            elif not _is_small(word):
                pairs = tuple(f"{denial}{_stem(word)}+{_stem(words[n])}" for n in _neighbours(words, place))
                yield Item(token[0], kind, _stem(word), 0, is_governed, pairs)
            denial = "not " if kind == "denial" else denial
            is_governed |= kind in ("trigger", "condition", "limit") and place not in covered


def _covered(words: Sequence[str], plain: Sequence[re.Pattern[str]]) -> set[int]:
    """What a cue skips with `..` is not covered."""
    line, covered = " ".join(words), set[int]()
    for cue in plain:
        found = cue.search(line)
        while found:  # Phrases may overlap.
            places = set(range(line.count(" ", 0, found.start()), line.count(" ", 0, found.end()) + 1))
            gaps = [range(*(line.count(" ", 0, at) for at in span)) for span in found.regs[1:] if span[0] >= 0]
            covered |= places.difference(*gaps)
            found = cue.search(line, found.start() + 1)
    return covered


def _role(words: Sequence[str], place: int, tokens: Sequence[re.Match[str]], *, is_first: bool) -> Iterator[Item]:
    """What a party owns, or does where it is not the sentence's subject: "as the Provider allows"."""
    before, after = words[place - 1] if place else "", [*words[place + 1 : place + 3], "", ""]
    skipped = after[0] in ("s", "to", "lui")
    word, is_relative = after[skipped], before in ("as", "that", "which", "que", "qu")
    if word and not (_is_small(word) or _is_a_party(word) or word in _CAN or (is_first and after[0] != "s")):
        shown = tokens[0].string[tokens[place].start() : tokens[place + 1 + skipped].end()]
        yield Item(shown, "party", f"{'that ' * is_relative}{words[place]} {_stem(word)}")


def _neighbours(words: Sequence[str], place: int) -> list[int]:
    """The nearest word that counts on each side, the one before first."""
    sides = (range(place - 1, -1, -1), range(place + 1, len(words)))
    nearest = (next((n for n in side if not _is_small(words[n])), None) for side in sides)
    return [n for n in nearest if n is not None]


def _phrase(kind: Kind, words: Sequence[str], place: int, party: str) -> tuple[str, int]:
    """A choice goes with whose it is, a price with the word before it, and the others with the word after."""
    if kind == "will":
        near = (n for n, word in enumerate(words) if _is_a_party(word) and abs(n - place) <= _NEAR)
        other = min(near, key=lambda n: abs(n - place), default=place)
    else:
        around = _neighbours(words, place) or [place]
        other = min(around[0], place) if kind == "price" else around[-1]
    key = f"{_stem(words[place])} {_stem(words[other])}"
    if kind == "option":
        is_a_right = words[place] in _CAN and not _ASKS.fullmatch(words[other])
        key = f"{party} {'may' if is_a_right else 'would'} {_stem(words[other])}"
    return key, other


@functools.lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return word if _is_a_party(word) else _ENDING.sub("", word.replace("iz", "is"))[:_STEM]


@functools.lru_cache(maxsize=50_000)
def _kind(word: str) -> Kind:
    return "undoing" if word[0] in "[?☐." else next((kind for kind in _PIVOTS if _PIVOTS[kind].fullmatch(word)), "word")


def _word(token: re.Match[str]) -> str:
    if amount := amount_of(token):
        return amount[0]
    if token["part"] or token["past"] or token["instead"]:
        return "clause" if token["part"] else "was" if token["past"] else "instead"
    return "0" if re.search(r"(?<!party)\d", token[0]) else "ltd" if token[0] == "n.v" else token[0]


def as_written(items: Sequence[Item], source: str) -> tuple[str, ...]:
    """The runs of a text's own words that the items stand for."""
    wanted = {word for one in items for word in words_of(one.text).split()}
    runs = [
        list(run)
        for is_wanted, run in groupby(re.finditer(r"\w+|%", source), lambda word: words_of(word[0]) in wanted)
        if is_wanted
    ]
    full = (run for run in runs if not all(_is_small(words_of(word[0])) for word in run))
    found = (" ".join(source[run[0].start() : run[-1].end()].split()) for run in full)
    return tuple(dict.fromkeys(found))
