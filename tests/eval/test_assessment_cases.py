from click.testing import CliRunner
from tests.requirements import require

from probant.assistant.embeddings import embedder_for
from probant.assistant.embeddings.ngrams import NgramEmbedder
from probant.cli.commands.eval.assessments import command
from probant.documents.assessment.profile import SHIPPED, read_profile
from probant.model.policy.llm import Llm
from probant.store.database import Store
from probant.store.workspace import Workspace
from probant_eval.assessments import SETS, cases_of, measure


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
    assert sum(not one.is_in_range for one in tuning if "no_keywords" not in one.tags) <= 1
    assert sum(len(one.false_met) for one in tuning) <= 1


def test_with_the_embedding_model_the_tuning_half_meets_the_target(tmp_path, monkeypatch):
    monkeypatch.delenv("PROBANT_EMBEDDING_MODEL")
    embedder = embedder_for(Workspace(tmp_path), fetch=False)
    require("model", embedder.knows_meaning, "the embedding model is not downloaded")
    result = CliRunner().invoke(command, ["--home", str(tmp_path)], catch_exceptions=False)
    assert "faithful notes, by the check" in result.stdout
