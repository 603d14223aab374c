from probant.book.release import kept_directory
from probant.book.release.directory import Counterparty, Directory
from probant.book.release.release import Release
from probant.model.folding import fold


def party(key, name, *ids):
    return Counterparty(key, name, [fold(name)], list(ids), None, True)


def test_a_name_is_found_by_any_sure_spelling_and_no_other():
    directory = Directory([party("id:7", "Érable SA", "7"), party("name:pin", "Pin")])
    found = {text: [one.key for one in directory.find(text)] for text in ("erable", "7", "PIN plc", "Erable AG", "Pim")}
    assert found == {"erable": ["id:7"], "7": ["id:7"], "PIN plc": ["name:pin"], "Erable AG": [], "Pim": []}


def test_a_counterparty_that_gains_an_id_stays_one_counterparty():
    past, dates = [party("name:pin", "Pin"), party("id:8", "Pin", "8")], {"id:7": {2, 3}, "name:pin": {1}, "id:8": {2}}
    directory = Directory([party("id:7", "Pin", "7")], past, lambda: dates)
    assert directory.former_keys == {"id:7": ["name:pin"]}
    assert [one.key for one in directory.find("Pin")] == ["id:7", "id:8"]  # They once stood side by side.


def test_identity_survives_a_new_number_and_then_a_new_name():
    past = [party("id:8", "Pin", "8"), party("id:7", "Pin", "7")]
    assert Directory([party("lei:L", "Sapin", "L", "8")], past).former_keys == {"lei:L": ["id:8", "id:7"]}


def test_a_number_of_another_source_is_another_counterparty():
    now, past = (party(key, name, "5")._replace(is_listed=False) for key, name in (("id:5@a", "Pin"), ("id:5", "If")))
    assert Directory([now], [past]).former_keys == {}


def test_a_past_spelling_and_id_lead_to_the_heir_and_digits_keep_their_spaces():
    funds = [party("name:a", "Fund 1 2 SA"), party("name:b", "Fund 12 SA")]
    directory = Directory([party("id:7", "Pin", "7"), *funds], past=[party("lei:L", "Sapin SA", "L", "7")])
    found = {text: [one.key for one in directory.find(text)] for text in ("Sapin", "l", "fund 12", "Fund 1-2 S.A.")}
    assert found == {"Sapin": ["id:7"], "l": ["id:7"], "fund 12": ["name:b"], "Fund 1-2 S.A.": ["name:a"]}
    assert directory.spellings() == {"pin", "sapin sa", "fund 1 2 sa", "fund 12 sa"}


def test_a_kept_directory_is_the_same_and_a_damaged_one_is_made_again(demo_copy, monkeypatch):
    def everyone():
        directory = Release.open(demo_copy).directory
        return dict(directory.by_key), directory.letters.entries

    expected = everyone()
    monkeypatch.setattr(kept_directory, "_KEPT_FROM_BYTES", 0)
    assert everyone() == expected
    (path,) = (demo_copy.cache / "directory").iterdir()
    sound, written = path.read_bytes(), path.stat().st_ino
    assert (everyone(), path.stat().st_ino) == (expected, written)
    path.write_bytes(sound.replace(b"e", b"a"))
    assert (everyone(), path.read_bytes()) == (expected, sound)
