import copy
import json
from contextlib import closing
from decimal import Decimal

import pytest
from click.testing import CliRunner

from probant.cli.main import main
from probant.workflows.demo import demo_files
from probant_eval.dataset import read_samples
from probant_eval.log import latest_log, read_log
from probant_eval.oracle import Truth
from probant_eval.report import describe
from probant_eval.scorer import Scorer
from probant_eval.server import serving
from probant_eval.solver import Attempt, Client, ServerFaultError, ask_by_plan
from probant_eval.task import evaluate
from probant_generator import Generated

ONE_CASE = "format = 1\n[total]\nen = ['Total exposure']\nplan = { intent = 'portfolio_total', date = %s }"


@pytest.fixture(scope="module")
def generated(demo_workspace):
    return Generated.open(demo_files(demo_workspace))


@pytest.fixture(scope="module")
def client(demo_workspace):
    with serving(demo_workspace) as endpoint, closing(Client(endpoint, is_local=True)) as client:
        yield client


@pytest.fixture(scope="module")
def scorer(generated, client):
    return Scorer(Truth(generated), client)


def attempt(client, case):
    sample = next(sample for sample in read_samples() if sample.case == case)
    return sample, ask_by_plan(client, sample).answer


def test_the_reference_questions_get_no_wrong_answer(generated, client):
    log = evaluate(read_samples(), generated, client)
    assert not log.has_failed, "\n".join(describe(log))
    assert log.metrics.coverage >= 0.92, "\n".join(describe(log))
    assert log.metrics.citation_coverage == 1


def a_cent_more(field):
    def tamper(answer):
        answer["figures"][0][field] = str(Decimal(answer["figures"][0][field]) + Decimal("0.01"))

    return tamper


@pytest.mark.parametrize(
    "tamper",
    [
        *map(a_cent_more, ("value", "low", "high")),
        lambda answer: answer["figures"][0].update(high=None),
        lambda answer: answer["figures"][0].update(status="breach"),
        lambda answer: answer["figures"][0].update(subject="Somebody else"),
        lambda answer: answer["figures"][0].update(unit="USD"),
        lambda answer: answer["figures"].pop(),
        lambda answer: answer["figures"].append(copy.copy(answer["figures"][-1])),
        lambda answer: answer["figures"].reverse(),
    ],
)
def test_the_scorer_catches_a_wrong_figure(scorer, client, tamper):
    sample, answer = attempt(client, "limits/large")
    assert scorer.score(sample, Attempt(answer, 1)).grade == "right"
    tamper(answer)
    result = scorer.score(sample, Attempt(answer, 1))
    assert result.grade == "wrong"
    assert result.wrong_figures


def test_the_scorer_catches_evidence_that_is_missing_or_does_not_add_up(scorer, client):
    sample, answer = attempt(client, "exposures/top_banks")
    first, second, third = answer["figures"]
    first["evidence"], second["evidence"], third["evidence"] = second["evidence"], None, "/api/answers/none/evidence/0"
    faults = scorer.score(sample, Attempt(answer, 1)).bad_citations
    assert all(words in fault for words, fault in zip(("adds up to", "no evidence", "404"), faults, strict=True))


def test_a_link_off_the_server_is_never_followed(client):
    with pytest.raises(ServerFaultError, match="not on the server"):
        list(client.evidence("elsewhere/evidence/0"))


def run(client, tmp_path, day, *options):
    (tmp_path / "cases.toml").write_text(ONE_CASE % day)
    places = ["--home", tmp_path, "--cases", tmp_path / "cases.toml", "--out", tmp_path / "logs"]
    return CliRunner().invoke(main, ["eval", "--endpoint", client.endpoint, *map(str, [*places, *options])])


def test_the_command_logs_compares_and_exits_1_on_a_wrong_figure(client, generated, tmp_path):
    assert run(client, tmp_path, "2026-03-31").exit_code == 0
    assert json.loads((tmp_path / "evals" / "latest.json").read_bytes())["metrics"]["coverage"] == 1
    junit = tmp_path / "eval.xml"
    mislabelled = run(client, tmp_path, "2026-02-28", "--book", generated.folder, "--compare", "--junit", junit)
    assert (mislabelled.exit_code, junit.read_text().count("<failure")) == (1, 1)
    assert "right -> wrong  cases/total" in mislabelled.stdout
    assert read_log(latest_log(tmp_path / "logs")).metrics.wrong_figures > 0


def test_a_server_that_holds_another_book_is_not_blamed(client, tmp_path):
    result = run(client, tmp_path, "2026-03-31", "--rows", 600)
    assert result.exit_code == 2
    assert "does not hold the generated book" in result.stderr
