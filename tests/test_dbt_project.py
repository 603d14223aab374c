import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import yaml

from probant.book.build.sources import SCHEMAS
from probant.book.project import DBT_PROJECT

ROOT = DBT_PROJECT.parent


def test_plain_dbt_builds_tests_and_documents_the_demo_data(tmp_path):
    scratch = {"PROBANT_DB": "demo.duckdb", "DBT_TARGET_PATH": "target", "DBT_LOG_PATH": "logs"}
    environment = os.environ | {name: str(tmp_path / path) for name, path in scratch.items()}
    for arguments in (["build"], ["docs", "generate", "--no-compile"]):
        command = [Path(sys.executable).with_name("dbt"), *arguments]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:]
    assert "fct_exposures" in (tmp_path / "target" / "catalog.json").read_text()


def test_every_column_of_a_mart_is_described():
    files = (yaml.safe_load(path.read_text("utf-8")) for path in (DBT_PROJECT / "models" / "marts").glob("*.yml"))
    models = [model for file in files for model in file.get("models", ())]
    columns = [(model["name"], one) for model in models for one in model.get("columns", ())]
    assert [(model, one["name"]) for model, one in columns if not one.get("description")] == []


def test_the_two_profiles_match():
    assert (ROOT / "profiles.yml").read_text() == (DBT_PROJECT / "profiles.yml").read_text()


def test_the_demo_sources_have_the_columns_that_a_build_prepares():
    columns = {name: pq.read_schema(DBT_PROJECT / "demo" / f"{name}.parquet").names for name in SCHEMAS}
    assert columns == {name: list(schema) for name, schema in SCHEMAS.items()}, "run scripts/refresh_dbt_demo.py"


def test_every_reason_has_a_unit_test_of_its_name():
    with (DBT_PROJECT / "seeds" / "reasons.csv").open(encoding="utf-8") as file:
        reasons = {row["reason"] for row in csv.DictReader(file)}
    tests = "".join(path.read_text("utf-8").partition("unit_tests:")[2] for path in DBT_PROJECT.glob("models/**/*.yml"))
    assert reasons <= set(re.findall(r"- name: (\w+)", tests))


def test_the_layers_run_one_way():
    layers = ["staging", "intermediate", "marts"]
    models = {path: rank for rank, name in enumerate(layers) for path in (DBT_PROJECT / "models" / name).rglob("*.sql")}
    ranks = {path.stem: rank for path, rank in models.items()}
    read = {(path.stem, name) for path in models for name in re.findall(r"ref\('(\w+)'\)", path.read_text("utf-8"))}
    assert [(model, name) for model, name in read if ranks.get(name, 0) > ranks[model]] == []
