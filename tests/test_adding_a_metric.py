"""The guide's one declaration, added to a copy of the package, is a metric that plans and questions can name."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from tests import analysis_book

from probant.model.policy import Policy

ROOT = Path(__file__).parents[1]
((FILE, BLOCK),) = re.findall(
    r"# In (api/\S+/definitions.toml)\n(.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.DOTALL
)


@pytest.fixture(scope="module")
def probant(built_once, tmp_path_factory):
    """The changed copy, on a book that was built without the metric."""
    assert "provision_cushion" not in Policy().definitions.metrics
    home, copy = built_once("analysis", analysis_book.make).home, tmp_path_factory.mktemp("checkout")
    shutil.copytree(ROOT / "api", copy / "api")
    (copy / "dbt_project").symlink_to(ROOT / "dbt_project")
    (copy / FILE).write_text(f"{(copy / FILE).read_text('utf-8')}\n{BLOCK}", "utf-8")

    def run(*arguments):
        line = [sys.executable, "-c", "from probant.cli.main import main; main()", *arguments, "--json", "--home", home]
        done = subprocess.run(line, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(copy / "api")})
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    return run


def test_a_plan_names_it_and_the_catalog_lists_it(probant):
    answer = probant(
        "query", '{"measures": [{"metric": "provision_cushion"}], "date": "2026-05-03"}', "--language", "fr"
    )
    assert [answer["figures"][0][end] for end in ("name", "value", "low", "high")] == [
        "provision_cushion",
        "3.90",
        "-37.90",
        "46.90",
    ]
    assert answer["statement"].startswith("Coussin de provisions")
    assert "provision_cushion" in [metric["name"] for metric in probant("catalog")["metrics"]]


@pytest.mark.parametrize("question", ["Cushion by country", "Coussin de provisions par pays"])
def test_its_words_ask_for_it(probant, question):
    assert probant("ask", question)["plan"]["measures"] == [{"metric": "provision_cushion"}]
