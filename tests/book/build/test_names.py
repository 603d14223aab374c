import random

import pytest

from probant.book.build.candidates import Candidates
from probant.book.build.name_decisions import apply_decisions
from probant.book.build.names import resolve
from probant.book.build.party import CROWD, Naming, Party
from probant.model.folding import fold
from probant.store.corrections import Bearer, Change

LEI, OTHER_LEI = "5493001KJTIIGC8Y1R12", "529900T8BM49AURSDO55"


def listed(*entries):
    """Each entry is a name, or its spellings split by a bar and then its LEI and client number."""
    rows = [(entry,) if isinstance(entry, str) else entry for entry in entries]
    return [
        Party(names.split("|")[0], [fold(name) for name in names.split("|")], *[*ids, None, None][:2], line=line)
        for line, (names, *ids) in enumerate(rows, 2)
    ]


def naming(entry):
    """A name, or a name with its LEI, client number and source."""
    name, lei, number, source = [*((entry,) if isinstance(entry, str) else entry), None, None, None][:4]
    return Naming(name, lei, number, number and (source or "main"))


def matched(reference, rows, decisions=(), earlier_lists=()):
    resolution = resolve(listed(*reference), dict.fromkeys(map(naming, rows), 1))
    rulings = apply_decisions(resolution, decisions, lambda: [listed(*one) for one in earlier_lists])
    return resolution, Candidates(resolution, rulings)


def keys(reference, rows, *more):
    owners = matched(reference, rows, *more)[0].owners
    return [owners[naming(row)].key if naming(row) in owners else None for row in rows]


def candidates(reference, rows, *more, by="name"):
    found = matched(reference, rows, *more)[1].of
    return {getattr(party, by): sorted(getattr(one, by) for one in others) for party, others in found.items()}


def decided(kind, name, target, key="?", **bearer):
    sides = {"bearer": Bearer(name=name, **bearer), "target": target} if target else {}
    return Change(kind=f"{kind}_name", name=name, counterparty=key, reason="Checked", **sides)


@pytest.mark.parametrize("typed", ["FØRDE  bœuf", "Forde-Boeuf", "FordeBoeuf", "Førde Bœuf S.A.", "fb"])
def test_spellings_that_leave_no_doubt_merge(typed):
    assert keys(["Førde Bœuf|FB"], [typed]) == ["name:fordeboeuf"]


def test_a_legal_form_is_dropped_only_when_one_name_is_left():
    rows = ["Ash", "Ash Limited", "Ash GmbH", "Elm"]
    assert keys(["Ash Ltd", "Elm SA", "Elm plc"], rows) == ["name:ashltd", "name:ashltd", "name:ashgmbh", "name:elm"]


def test_numbers_keep_their_spacing():
    assert len(set(keys([], ["Fund 1 2", "Fund 12"]))) == 2


def test_an_id_carries_a_name_to_the_reference():
    rows = [("Old Name", None, "C1"), ("Ash", None, "C1", "b"), (None, None, "C1"), "Old Name"]
    assert set(keys([("Ash", None, "C1")], rows)) == {"id:C1"}


@pytest.mark.parametrize(
    ("typed", "is_doubted"),
    [
        *((name, False) for name in ("BNP", "Banque Nat", "Banque Nationale de Pris", "Nationale de Paris SA")),
        *((name, True) for name in ("Elm", "Banque de Lyon")),
    ],
)
def test_a_name_that_only_its_number_carries_is_doubted(typed, is_doubted):
    reference = [("Banque Nationale de Paris", LEI, "1")]
    assert bool(matched(reference, [(typed, None, "1")])[0].disputes) == is_doubted
    assert not matched(reference, [(typed, LEI, "1")])[0].disputes
    earlier = lambda: [listed((typed, None, "1"))]  # noqa: E731
    assert not resolve(listed(*reference), {naming((typed, None, "1")): 1}, earlier).disputes


@pytest.mark.parametrize(
    ("known", "typed"),
    [
        ("Dupont Bois SARL", "SARL Dupont Bois"),
        ("The Oak Company", "Oak Company"),
        ("Jean Dupont", "DUPONT, Jean"),
        ("Société Émeraude", "SociÃ©tÃ© Ã‰meraude"),
        ("Oak & Elm", "Oak &amp; Elm"),
        ("Alder International Holdings", "Alder Intl Hldgs"),
        ("Société Havraise", "Sté Havraise"),
    ],
)
def test_a_name_as_another_system_writes_it_is_a_candidate(known, typed):
    assert candidates([known], [typed]) == {typed: [known]}
    assert candidates([], [known, typed]) == {typed: [known], known: [typed]}


def test_a_long_name_may_be_cut_within_a_word():
    names = ["Compagnie Fruitière de Méditerranée", "Oak Transport"]
    assert candidates(names, ["COMPAGNIE FRUITIERE DE MEDI", "Oak Tra"]) == {"COMPAGNIE FRUITIERE DE MEDI": names[:1]}


def test_different_ids_never_merge():
    assert keys([("Ash", LEI)], [("Ash", OTHER_LEI)]) == [f"lei:{OTHER_LEI}"]
    assert keys(["Ash"], [("Ash", None, "1"), ("Ash", None, "2"), "Ash"]) == ["id:1", "id:2", "name:ash"]


def test_an_lei_with_a_wrong_checksum_merges_nothing():
    assert keys([], [("Ash", LEI[:-1] + "3"), ("Elm", LEI[:-1] + "3")]) == ["name:ash", "name:elm"]


@pytest.mark.parametrize("blank", ["NULL", "0", "000", "tbd", "#N/A", "n.a.", "-", "???", "(vide)", "Inconnu", "#REF!"])
def test_a_placeholder_is_no_id_and_no_name(blank):
    rows = [("Ash", blank, blank), ("Elm", blank, blank), (blank, blank, blank)]
    assert (keys([], rows), candidates([], rows)) == (["name:ash", "name:elm", None], {})


def test_a_word_for_nobody_is_a_name_only_if_the_list_has_it():
    assert keys([], ["Divers", "Unknown counterparty", "Divers Marine"]) == [None, None, "name:diversmarine"]
    assert keys(["Divers"], ["DIVERS"]) == ["name:divers"]


@pytest.mark.parametrize(
    ("reference", "rows", "wanted"),
    [
        # One name under two numbers.
        ([], [("Ash SA", None, "1"), ("Ash", None, "T9", "b")], {"id:1": ["id:T9@b"], "id:T9@b": ["id:1"]}),
        ([("Ash", None, "1")], [("Ash", None, "2")], {"id:1": ["id:2"], "id:2": ["id:1"]}),
        ([("Ashford Mills", None, "1")], [("Ashfrod Mills", None, "2")], {"id:2": ["id:1"]}),
        ([], [("Ash", LEI, "1"), ("Ash", OTHER_LEI, "2")], {}),
        ([("Ash", None, "1"), ("Ash", None, "2")], [("Ash", None, "1"), ("Ash", None, "2")], {}),
        # A number belongs to its source.
        ([], [("Ash", None, "1"), ("Elm", None, "1", "b")], {}),
        ([], [("Ash", None, "1"), (None, None, "1", "b")], {"id:1": ["id:1@b"], "id:1@b": ["id:1"]}),
        ([("Ash", None, "0017")], [(None, None, "17")], {"id:0017": ["id:17"], "id:17": ["id:0017"]}),
        # Unlike names under one id.
        ([], [("Ash", None, "9"), ("Elm", None, "9")], {"id:9~ash": ["id:9~elm"], "id:9~elm": ["id:9~ash"]}),
        (["Ash", "Elm"], [("Ash", LEI), ("Elm", LEI)], {"name:ash": ["name:elm"], "name:elm": ["name:ash"]}),
        ([("Ash", None, "1"), "Elm"], [("Elm", None, "1")], {"id:1": ["name:elm"], "name:elm": ["id:1"]}),
        (
            [("Ash", None, "1"), ("Elm", LEI)],
            [(None, LEI, "1")],
            {"id:1": [f"lei:{LEI}"], f"lei:{LEI}": ["id:1"]},
        ),
    ],
)
def test_ids_and_names_that_disagree_make_candidates(reference, rows, wanted):
    assert candidates(reference, rows, by="key") == wanted


@pytest.mark.parametrize(
    "rows",
    [
        [("Ash", None, "17"), ("ASH", None, "17", "b"), ("Ash", None, "0017", "c"), ("Ash", None, "17.0", "d")],
        [("Ashford Mills", None, "1"), ("Ashfrod Mills SA", None, "1"), ("Ashford Mills", LEI, "1"), (None, None, "1")],
        [("Ash", LEI, "1"), ("Ash", LEI, "T9", "b"), ("Ash", None, "T9", "b"), "Ash"],
    ],
)
def test_an_ordinary_client_meets_no_doubt(rows):
    assert (len(set(keys([], rows))), candidates([], rows)) == (1, {})


def test_a_crowd_has_one_candidate_each():
    count = 10 * CROWD
    for rows, head in (
        ([("Ash", None, str(number + 1)) for number in range(count)], "Ash"),
        ([(f"Client {number}", None, "999") for number in range(count)], "999"),
    ):
        found = candidates([], rows, by="key")
        assert len(found.pop(f"name:{head.lower()}")) == count
        assert list(found.values()) == [[f"name:{head.lower()}"]] * count
        for kind, parties in (("confirm", 1), ("deny", count)):
            decision = Change(kind=f"{kind}_name", name=head, counterparty="?", target=Bearer(name=head), reason="So")
            assert (len(set(keys([], rows, [decision]))), candidates([], rows, [decision])) == (parties, {})


ASH = Bearer(name="Ashford", client_id="1", is_listed=True)


@pytest.mark.parametrize(
    ("decision", "reference", "typed", "key"),
    [
        (decided("confirm", "Asfhord", ASH), [("Ashford", None, "7")], "Asfhord", "id:7"),
        (decided("confirm", "Asfhord", ASH), [("Nova", None, "1")], "Asfhord", "id:1"),
        (decided("confirm", "Asfhord", ASH), [("Ashford", None, "7"), ("Elm", None, "1")], "Asfhord", "id:7"),
        (decided("confirm", "Asfhord", ASH), [("Nova", None, "7")], "Asfhord", "id:7"),
        (decided("confirm", "Asfhord", ASH), [("Ashford", None, "1")], ("Asfhord", None, "T9"), "id:1"),
        (
            decided("confirm", "Asf", ASH, client_id="T9", source="main"),
            ["Ashford"],
            ("Yew", None, "T9"),
            "name:ashford",
        ),
        # An earlier Probant kept only the key.
        (decided("confirm", "Asfhord", None, "name:ashford"), ["Ashford"], "Asfhord", "name:ashford"),
        (decided("confirm", "Asfhord", None, "name:ashford"), [("Ashford", LEI)], "Asfhord", f"lei:{LEI}"),
        (decided("confirm", "Asfhord", None, "id:1"), [("Nova", None, "7")], "Asfhord", "id:7"),
    ],
)
def test_a_confirmation_survives_new_lists_numbers_and_names(decision, reference, typed, key):
    lists = [[("Ashford", None, "1")], [("Ashford", None, "7")], reference]
    assert keys(reference, [typed], [decision], lists) == [key]


def test_a_denial_survives_too_and_the_last_word_holds():
    confirm, deny = (decided(kind, "Asfhord", ASH) for kind in ("confirm", "deny"))
    assert candidates([("Ashford", LEI)], ["Asfhord"], [confirm, deny]) == {}
    assert keys([("Ashford", LEI)], ["Asfhord"], [confirm, deny]) == ["name:asfhord"]


def test_a_decision_on_one_namesake_says_nothing_of_another():
    decision = decided("confirm", "Ministry", ASH, client_id="2", source="main", has_namesakes=True)
    assert keys(["Ashford"], [("Ministry", None, "3")], [decision]) == ["id:3"]


def test_a_list_that_overrules_a_confirmation_leaves_a_doubt():
    found = candidates(["Ashford", "Asfhord"], ["Asfhord"], [decided("confirm", "Asfhord", ASH)])
    assert found == {"Asfhord": ["Ashford"], "Ashford": ["Asfhord"]}


def test_the_order_of_rows_changes_nothing():
    rows = [("Ash", LEI), ("Ash", None, "1"), ("ASH", LEI, "1"), "ash", ("Elm", None, "2"), "Elm", "Elm SA", "Yew"]
    expected = dict(zip(rows, keys(["Yew Ltd"], rows), strict=True))
    for seed in range(20):
        shuffled = random.Random(seed).sample(rows, len(rows))
        assert dict(zip(shuffled, keys(["Yew Ltd"], shuffled), strict=True)) == expected


def test_candidates_are_a_typo_away_or_begin_alike():
    reference = ["Hazelwood Mills SA", "Hazelwood Steel", "Fir"]
    assert candidates(reference, ["Hazlewod Mills", "Hazelwood", "Fir Tree", "Fur", "Far Out", "Oak"]) == {
        "Hazlewod Mills": ["Hazelwood Mills SA"],
        "Hazelwood": ["Hazelwood Mills SA", "Hazelwood Steel"],
        "Fir Tree": ["Fir"],
        "Fur": ["Fir"],
    }


def test_with_no_list_only_a_missing_legal_form_or_id_raises_a_doubt():
    rows = ["Ash", "Ash AG", "Ahs AG", ("Elm", None, "1"), ("Elm", None, "2"), "Elm"]
    assert candidates([], rows, by="key") == {
        "name:ash": ["name:ashag"],
        "name:elm": ["id:1", "id:2"],
        "id:1": ["id:2"],
        "id:2": ["id:1"],
    }


@pytest.mark.parametrize(
    ("one", "other"),
    [("Müller Stahl GmbH", "Mueller Stahl GmbH"), ("Ash & Sons", "Ash and Sons Ltd"), ("Ash Ltd", "Ash Limited")],
)
def test_a_name_that_another_system_spells_out_is_a_candidate(one, other):
    assert candidates([], [one, other]) == {one: [other], other: [one]}


def test_a_listed_name_is_the_candidate_of_its_spelled_out_form():
    assert candidates(["Ash & Sons"], ["Ash and Sons"]) == {"Ash and Sons": ["Ash & Sons"]}


@pytest.mark.parametrize("number", ["-1", "999999999", "à créer"])
def test_a_dummy_number_is_nobodys(number):
    assert keys([], [("Ash", None, number), ("Elm", None, number)]) == ["name:ash", "name:elm"]
