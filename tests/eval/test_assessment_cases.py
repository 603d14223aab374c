import pytest
from click.testing import CliRunner
from tests.requirements import require

from probant.assistant.embeddings import embedder_for
from probant.assistant.embeddings.ngrams import NgramEmbedder
from probant.cli.commands.eval.assessments import command
from probant.documents.assessment.profile import SHIPPED, read_profile
from probant.model.policy.llm import Llm
from probant.store.database import Store
from probant.store.workspace import Workspace
from probant_eval.assessments import SETS, Case, cases_of, measure


def test_the_sets_are_apart_and_name_real_criteria():
    cases = [case for name in SETS for case in cases_of(name)]
    assert len({one.text for one in cases}) == len({one.id for one in cases}) == len(cases)
    known = {name: read_profile(SHIPPED / f"{name}.toml").criteria for name in {one.profile for one in cases}}
    for case in cases:
        assert {*case.met, *case.partial, *case.contradicted} <= {one.id for one in known[case.profile]}


def test_with_no_model_no_essential_is_wrongly_met_and_cases_with_keywords_are_in_range(tmp_path):
    store = Store(Workspace(tmp_path))
    tuning, unusual = ([measure(one, NgramEmbedder(), store, Llm()) for one in cases_of(name)] for name in SETS[::2])
    assert [one.case for one in tuning + unusual if one.false_essential or one.passes_wrongly or one.note_faults] == []
    assert sum(not one.is_in_range for one in tuning if "no_keywords" not in one.tags) <= 4
    assert sum(len(one.false_met) for one in tuning) == 0


def test_with_the_embedding_model_most_paraphrases_are_found(tmp_path, monkeypatch):
    monkeypatch.delenv("PROBANT_EMBEDDING_MODEL")
    embedder = embedder_for(Workspace(tmp_path), fetch=False)
    require("model", embedder.knows_meaning, "the embedding model is not downloaded")
    plain = [one for one in cases_of("tuning") if "no_keywords" in one.tags]
    results = [measure(one, embedder, Store(Workspace(tmp_path)), Llm()) for one in plain]
    assert not any(one.false_met for one in results)
    assert sum(one.score <= one.range[1] and one.range[0] <= one.score_high for one in results) > len(plain) / 2


@pytest.mark.parametrize(("met", "code"), [(["audit"], 0), (["audit", "exit", "continuity"], 1), ([], 1)])
def test_the_command_fails_out_of_range_or_on_a_false_essential(tmp_path, monkeypatch, met, code):
    case = Case(id="one", profile="dora-article-30", language="en", met=met, text="The Bank may audit the Supplier.")
    monkeypatch.setattr("probant_eval.assessments.cases_of", {"held_out": [case]}.get)
    assert CliRunner().invoke(command, ["--held-out", "--home", str(tmp_path)]).exit_code == code
