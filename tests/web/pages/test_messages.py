import ast
import re
import tomllib
from pathlib import Path
from string import Formatter

import pytest
from tests.source_messages import ROOT, sentences, sentences_in

from probant.language.advice import replacements
from probant.web.ui.messages import SLOT, advised, catalog, said

COMMAND = re.compile(r"`?probant [a-z]+ |`probant|(?<![\w-])--[a-z]|PROBANT_|pip install|/api/|\[[a-z]+\]|\bHEADER\b")
# The tables of texts that exist in both languages, and that pages or the pack show.
WORDINGS = (
    "language/texts/{}/answers.toml",
    "workflows/stewardship/doubts/{}.toml",
    "workflows/reporting/wording/{}.toml",
)
NOT_MESSAGES = Path(__file__).with_name("not_messages.txt").read_text("utf-8").splitlines()


def shape(text):
    return SLOT.sub(lambda slot: "{!r}" if slot[2] == "!r" else "{}", text)


def lacking(found):
    """A whole sentence needs a key of its own. A piece of one may be part of a key."""
    known = {shape(one) for one in (*catalog(), *NOT_MESSAGES)}
    joined = "\n".join(map(shape, catalog()))
    return [
        f"{place}: {text}"
        for place, text in found
        if shape(text) not in known and (re.fullmatch(r"[A-Z].*[.?]", text) or shape(text) not in joined)
    ]


def example(key):
    def value(slot):
        is_number = slot[2] == ":," or re.fullmatch(r"(line|count)\d?", slot[1])
        return "'Zeta'" if slot[2] == "!r" else "12" if is_number else "Zeta"

    return SLOT.sub(value, key)


def texts(table):
    for one in table.values():
        yield from texts(one) if isinstance(one, dict) else [one] if isinstance(one, str) else ()


@pytest.fixture(scope="module")
def source():
    return list(sentences())


def test_each_sentence_that_a_page_may_show_has_its_french(source):
    """Add it to web/texts/messages/. If no page can show it, add it to not_messages.txt."""
    assert len(source) > 700
    assert lacking(source) == []


def test_a_new_error_or_note_is_noticed():
    code = """
raise InputError(f"The vault {name!r} is shut. Open it.", "Keep one.")
notes.append("its hinge " + f"is bent on line {line}")
rows = fetch("the key")"""
    assert [one.partition(": ")[2] for one in lacking(sentences_in(ast.parse(code)))] == [
        *("The vault {name!r} is shut.", "Open it.", "its hinge", "is bent on line {line}")
    ]


def test_no_sentence_outlives_its_source(source):
    shapes = {shape(text) for _, text in source}
    assert [one for one in NOT_MESSAGES if one[:1] not in ("", "#") and shape(one) not in shapes] == []
    code = re.sub(
        r'"\n +f?"',
        "",
        "".join(path.read_text("utf-8") for path in (*ROOT.rglob("*.py"), *ROOT.glob("assistant/learning/*.toml"))),
    )
    theirs = tomllib.loads((ROOT / "web/texts/messages/libraries.toml").read_text("utf-8"))
    pieces = [re.sub(r"\\\{.*?\\\}", ".*", re.escape(one)) for one in shapes if len(re.sub(r"\{.*?\}", "", one)) > 7]
    stale = [
        key
        for key in catalog().keys() - theirs.keys()
        if shape(key) not in shapes
        and not any(one.strip(" .,") in code for one in re.split(r"\{.*?\}", key) if one.strip(" .,"))
        and not any(re.search(one, key) for one in pieces)
    ]
    assert stale == []


def test_each_wording_has_the_slots_of_its_key():
    for key, wordings in catalog().items():
        assert wordings.keys() in ({"fr"}, {"en", "fr"}), key
        for text in wordings.values():
            assert {one[1] for one in SLOT.finditer(text)} == {one[1] for one in SLOT.finditer(key)}, key


@pytest.mark.parametrize("language", ["en", "fr"])
def test_each_message_is_said_in_its_own_words_and_names_no_command(language):
    faults = []
    for key, wordings in catalog().items():
        told = said(example(key), language)
        own = [
            one for one in re.split(r"--(?:column )?\S*|\{.*?\}|`|[Pp]ass ", wordings.get(language, key)) if one.strip()
        ]
        if not all(one.strip("=. ") in told for one in own) or COMMAND.search(
            re.sub("--(column )?Zeta", "", told).replace("[words]", "")
        ):
            faults.append((key, told))
    assert faults == []


def test_the_french_has_french_typography():
    wrong = re.compile(r"""['"“”]| [:;?»%]|« |\w[;?]|\w: """)
    said_so = (re.sub(r"`.*?`|\{.*?\}", "x", one["fr"]) for one in catalog().values())
    assert [one for one in said_so if wrong.search(one) and "400_000_000" not in one] == []


@pytest.mark.parametrize("language", ["en", "fr"])
def test_no_advice_or_question_names_a_command(language, monkeypatch):
    monkeypatch.setattr("probant.language.advice._COMMAND", re.compile("(?!)"))  # It drops a sentence, with its facts.
    tables = [tomllib.loads((ROOT / one.format(language)).read_text("utf-8")) for one in WORDINGS]
    questions = tomllib.loads((ROOT / "intake/questions.toml").read_text("utf-8"))
    written = [text for table in tables for text in texts(table)]
    written += [one[language] for question in questions.values() for one in question.values()]
    shown = [advised(text.replace("{name}", "pd"), language) for text in written]
    assert [one for one in shown if COMMAND.search(one)] == []
    everything = "\n".join(written) + (ROOT / "book/missing_rates.py").read_text("utf-8")
    everything = everything.replace("{load}", "`probant load FILE --kind rates`") + "`protection``institution`"
    assert [old for old in replacements(language) if old not in everything] == []


def test_each_question_of_a_load_has_both_languages_with_the_same_slots():
    for code, question in tomllib.loads((ROOT / "intake/questions.toml").read_text("utf-8")).items():
        for key, words in question.items():
            en, fr = ({part[1] for part in Formatter().parse(words[one]) if part[1]} for one in ("en", "fr"))
            assert en == fr, (code, key)


@pytest.mark.parametrize(
    ("english", "french"),
    [
        (
            "Dupont S.A. été.csv: in sheet 'Prêts', line 1,204 has 3,000 columns, and the limit is 2,000. Split it.",
            "Dupont S.A. été.csv : dans la feuille « Prêts », la ligne 1,204 a 3 000 colonnes, "
            "pour une limite de 2 000. Découpez-le.",
        ),
        (
            "l.csv: 'Oak, Ash and Co. Ltd' (line 3) has the parent 'it is empty.', which is not in the list; "
            "line 4 has no name; and 2 more. Mend the list and load it again.",
            "l.csv : « Oak, Ash and Co. Ltd » (ligne 3) a pour maison mère « it is empty. », qui n’est pas dans le "
            "référentiel ; ligne 4 n’a pas de nom ; et 2 de plus. Corrigez le référentiel, et rechargez-le.",
        ),
        (
            "2 decisions cannot be used, so none was recorded.\n  line 2: '{x}' is not an amount.\n"
            "  line 5: '3/4/26' may be 2026-03-04 or 2026-04-03.",
            "2 décisions sont inutilisables : aucune n’a été enregistrée.\nligne 2 : « {x} » n’est pas un montant.\n"
            "ligne 5 : « 3/4/26 » peut être le 4 mars 2026 ou 3 avril 2026.",
        ),
        (
            "Columns not used: 'Note', \"L'objet\", 'workbook'.",
            "Colonnes non utilisées : « Note », « L'objet », « workbook ».",
        ),
        (
            "a.csv should add up to USD 1,200.50, and its rows add up to USD -3.00.",
            "a.csv devrait totaliser 1 200,50 USD, mais la somme de ses lignes est de -3,00 USD.",
        ),
        (
            "--scale: give a number above 0 and below 10^12, with at most six decimals. See `probant load --help`.",
            "« Multiplier par » : donnez un nombre supérieur à 0 et inférieur à 10^12, avec six décimales au plus.",
        ),
        (
            "A note in the words of an earlier release. Keep one.",
            "A note in the words of an earlier release. N’en gardez qu’un.",
        ),
    ],
)
def test_a_message_is_said_whole_and_a_users_text_is_kept(english, french):
    assert re.sub("[\u00a0\u202f]", " ", said(english, "fr")) == french


def test_a_stored_answer_of_an_earlier_release_loses_its_command():
    assert advised("It is old. Run `probant rebuild --all` now. Then ask.", "en") == "It is old. Then ask."
