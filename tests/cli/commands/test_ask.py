import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from tests.steward_book import POLICY, home, probant

__all__ = ["home"]
IMPORTS = """
import sys
from probant.cli.main import main
main(["--home", sys.argv[1], "ask", "Total exposure", "--json"], standalone_mode=False)
print(*{"alembic", "dbt", "flask", "pyarrow", "sqlalchemy", "uvicorn"} & set(sys.modules), file=sys.stderr)
"""


@pytest.fixture
def lenient(home):
    """Half of each name's rows are rejected, which the default floor refuses."""
    (home / "probant.toml").write_text(f"confidence_floor = 0.3\n{POLICY}")
    probant(home, "build")
    return home


def test_an_answer_is_printed_with_its_range_and_verdict(lenient):
    told = probant(lenient, "ask", "Exposure", "to", "Avenir Bail")
    assert "900.00 or more" in told and "undetermined" in told


def test_a_refusal_exits_with_3(home):
    assert json.loads(probant(home, "ask", "Will it snow?", "--json", status=3))["decision"] == "refused"


def test_a_line_follows_up_the_one_before(lenient):
    told = probant(lenient, "ask", input="Exposure to Avenir Bail\nAnd Calder Mills?\n")
    assert "250.00" not in told and "100.00 to 650.00" in told
    assert "No question" in probant(lenient, "ask", input="", status=2)


def test_an_answer_replays_until_it_is_altered(home):
    answer = json.loads(probant(home, "ask", "Total exposure", "--json"))
    assert "matches" in probant(home, "replay", answer["id"])
    head = probant(home, "audit", "verify").split()[-1]
    assert "holds the head" in probant(home, "audit", "verify", "--head", head)
    with closing(sqlite3.connect(home / "state.sqlite")) as database, database:
        database.execute("update audit_entries set payload = replace(payload, 'Total', 'Other') where kind = 'answer'")
    assert "altered" in probant(home, "replay", answer["id"], status=1)
    assert answer["id"] in probant(home, "audit", "verify", status=1)


def test_asking_imports_nothing_heavy(home):
    done = subprocess.run([sys.executable, "-c", IMPORTS, home], capture_output=True, text=True, check=True)
    assert done.stderr.split() == []


def test_a_follow_up_goes_on_across_a_refusal_and_a_key_runs_a_choice(lenient):
    lines = "Exposure to Avenir Bail\nWill it snow?\nBy currency\nExposure to Calder\n1\n"
    told = probant(lenient, "ask", input=lines, status=3)
    assert "Exposure to Avenir Bail, by currency" in told
    assert "1. Exposure to Calder Mills" in told and "100.00 to 650.00" in told


def test_the_record_can_be_asked_about(lenient):
    def told(question):
        return json.loads(probant(lenient, "ask", question, "--json"))["statement"]

    assert "Nobody has signed" in told("Who signed?")
    assert "Nothing was signed" in told("What was restated?")
    assert "No correction" in told("Which corrections were made?")
    assert "Avenir Bail" in told("Who is undetermined, and why?")
    assert told("Who is above 900% of their limit?").startswith("None of these")

    probant(lenient, "signoff", "--author", "Ana", "--note", "Committee")
    assert told("Who signed?").startswith("Ana signed") and "No signed figure" in told("What was restated?")
    items = json.loads(probant(lenient, "review", "--json"))["items"]
    row = next(one["rows"][0]["row"] for one in items if "about 200" in json.dumps(one))
    probant(lenient, "correct", "set", row, "amount", "200", "--reason", "Agreement of 3 March")
    probant(lenient, "build")
    assert "Agreement of 3 March" in told("Which corrections were made?")
    assert "where Ana signed" in told("What was restated?")
