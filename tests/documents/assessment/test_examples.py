import shutil

import pytest

from probant.documents.assessment.profile import SHIPPED, read_profile
from probant.documents.assessment.recogniser import Recogniser
from probant.documents.reading import read_text
from probant.model.errors import InputError

PROFILE = """
format = 1
version = 1
title = "A flat to rent"
threshold = 60
parties = ["landlord", "tenant"]
words = { landlord = "landlord", tenant = "tenant" }
binds = ["tenant may"]
learns_from = ["flat"]

[[criteria]]
id = "pets"
title = "Pets"
text = "We have a dog."
"""
VERBS, PETS = ("keep", "bring", "house", "have", "own"), ("a dog", "a cat", "pets", "two dogs", "a small animal")


@pytest.fixture
def folder(assessor):
    folder = assessor.workspace.home / "profiles/flat"
    folder.mkdir()
    folder.with_suffix(".toml").write_text(PROFILE)
    for name, things in (("pets", PETS), ("unrelated", ("a bicycle", "guests", "a piano", "plants"))):
        lines = [f"The Tenant may {verb} {thing}." for verb in VERBS for thing in things]
        (folder / f"{name}.txt").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    return folder


@pytest.fixture
def verdict(assessor, folder):
    def run(text):
        added = assessor.library.add(read_text(f"# Flat\n\n{text}"), user="ana", name=text)
        result = assessor.assess(added.document, assessor.profile("flat"), user="ana")
        assert assessor.assessment(result.id) == result
        assert "bicycle" not in result.model_dump_json()
        return result.findings[0].verdict

    return run


def test_a_profile_learns_from_its_folder_and_from_each_line_added(verdict, folder):
    assert verdict("The Tenant may live with a cat.") == "met"
    assert verdict("The Landlord may keep a dog.") == "to_review"
    assert verdict("The Tenant can share this home with ferrets.") != "met"
    with (folder / "pets.txt").open("a") as file:
        file.write("\nThe Tenant can share the home with ferrets.\nThe Tenant can share it with two ferrets.\n")
    assert verdict("The Tenant can also share this home with ferrets.") == "met"


def test_a_line_may_vouch_for_what_stands_beside_a_grant(verdict, folder):
    assert verdict("The Tenant may keep a dog. It must not bark at night.") == "to_review"
    with (folder / "pets.txt").open("a") as file:
        file.write("\n= It must not bark at night.\n")
    assert verdict("The Tenant may keep a cat. It must not bark at night.") == "met"
    assert verdict("It must not bark at night.") != "met"


def test_kept_weights_give_the_same_scores_and_a_damaged_file_is_learned_again(folder, tmp_path, monkeypatch):
    profile, file = read_profile(folder.with_suffix(".toml")), tmp_path / "weights.npz"

    def score():
        recogniser = Recogniser(profile, file)
        assert "cat" in recogniser.vocabulary.lore.ordinary
        return recogniser.scores("", "party1 may keep a cat").grant[0]

    first = score()
    file.write_bytes(file.read_bytes()[:100])
    assert score() == first > 0
    monkeypatch.delattr(Recogniser, "_learn")
    assert score() == first


def test_a_workspace_adds_to_a_shipped_profile_and_a_copy_keeps_its_examples(assessor):
    own, shipped = assessor.workspace.home / "profiles", assessor.profile("dora-article-30")
    shutil.copy(SHIPPED / "dora-article-30.toml", own / "ours.toml")
    (own / "dora-article-30").mkdir()
    (own / "dora-article-30/audit.txt").write_text("The Customer may snoop.")
    for name in ("dora-article-30", "ours"):
        assert assessor.profile(name).clauses == [*shipped.clauses, ("audit", "The Customer may snoop.")]
        assert assessor.profile(name).clauses_sha256 != shipped.clauses_sha256


def test_a_file_for_no_criterion_or_a_missing_folder_is_named(assessor, folder):
    (folder / "pets.txt").rename(folder / "pet.txt")
    with pytest.raises(InputError, match=r"pet\.txt is named after no criterion"):
        assessor.profile("flat")
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="no example clause"):
        assessor.profile("flat")
