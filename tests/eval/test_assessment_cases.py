import pytest
from click.testing import CliRunner

from probant.assistant.embeddings.ngrams import NgramEmbedder
from probant.cli.commands.eval.assessments import command
from probant.documents.assessment.examples import examples_of
from probant.documents.assessment.profile import SHIPPED, read_profile
from probant.model.policy.llm import Llm
from probant.store.database import Store
from probant.store.workspace import Workspace
from probant_eval.assessments import SETS, TARGET, Case, cases_of, measure


def test_the_sets_are_apart_and_name_real_criteria():
    cases = [case for name in SETS for case in cases_of(name)]
    assert len({one.text for one in cases}) == len({one.id for one in cases}) == len(cases)
    known = {name: read_profile(SHIPPED / f"{name}.toml").criteria for name in {one.profile for one in cases}}
    for case in cases:
        assert {*case.met, *case.partial, *case.contradicted} <= {one.id for one in known[case.profile]}


def test_no_held_out_clause_is_an_example():
    """Short stock sentences recur between writers, so only long ones show a leak."""
    examples = {one.text for one in examples_of(read_profile(SHIPPED / "dora-article-30.toml")) if len(one.text) > 140}
    held_out = "\n".join(one.text for one in cases_of("held_out"))
    assert [text for text in examples if text in held_out] == []


@pytest.mark.parametrize("name", SETS)
def test_with_no_model_scores_are_in_range_and_no_essential_is_wrongly_met(tmp_path, name):
    store = Store(Workspace(tmp_path))
    results = [measure(one, NgramEmbedder(), store, Llm()) for one in cases_of(name)]
    assert [one.case for one in results if one.false_essential or one.passes_wrongly or one.note_faults] == []
    assert sum(one.is_in_range for one in results) >= TARGET * len(results)


@pytest.mark.parametrize(("met", "code"), [(["audit"], 0), (["audit", "exit", "continuity"], 1), ([], 1)])
def test_the_command_fails_out_of_range_or_on_a_false_essential(tmp_path, monkeypatch, met, code):
    case = Case(id="one", profile="dora-article-30", language="en", met=met, text="The Bank may audit the Supplier.")
    monkeypatch.setattr("probant_eval.assessments.cases_of", {"held_out": [case]}.get)
    assert CliRunner().invoke(command, ["--held-out", "--home", str(tmp_path)]).exit_code == code
