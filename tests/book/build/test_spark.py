"""The same models on Spark give DuckDB's marts."""

import csv
import io
import os
import shutil
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import pytest
from tests.requirements import require
from tests.steward_book import load, probant

from probant.book.build import spark
from probant.book.project import DBT_PROJECT
from probant.book.release.release import Release
from probant.model.errors import InputError
from probant.model.plan import Plan
from probant.model.policy.model import Penalties
from probant.service import Service

# A small book wants a quick start more than fast code.
TUNING = """
spark.sql.shuffle.partitions 2
spark.sql.codegen.wholeStage false
spark.sql.codegen.factoryMode NO_CODEGEN
spark.sql.adaptive.enabled false
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
spark.executor.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
"""
AMOUNTS = [
    *(
        "0.005",
        "-0.005",
        "0.01",
        "-0.03",
        "1.2345675",
        "999999999999999.99",
        "1e15",
        "1.5E+3",
        "2,5 Mio. €",
        "(1 200,50)",
    ),
    *(
        "12'345.60",
        "1,23,456.78",
        "3 k",
        "100.-",
        "−7",
        "1\u202f000",
        "7\n",
        "7\v",
        "12\u2028",
        "US$ 5",
        "1,2,3",
        "\\d",
    ),
]
DATES = ["46112", "Tue, 31st-Mar-26 10:00", "31 mars 2026", "März 2026", "20260331", "2026-02-30", "3/4/26", "0"]
FIELDS = """\
exposure_id,counterparty,amount,currency,sign,product,pd,lgd,dpd,maturity_date,rating,rwa,Odd's {{ name }}
F1,Élan SA,10,USD,D,term-LOAN,1e-5,"45,5",12 days,29/02/2028,baa1,0.01,Straße  1
F2,Élan SA,20,GBp,C,Crédit d’équipement,0.0000000000005,25 bps,4.125,2027-03-31,BBB−,-0.03,straße 1
F3,Élan SA,30,EUR,D,XQ7,150%,1.5 %,3.5,31 mars 2031,Z9,#REF!,A"\\
F4,Élan SA,40,EUR,C,K9,n/a,high,1e30,never,NR,1.5k,#N/A
F5,Élan SA,50,EUR,D,,0.1,,,,A,,
F5,Élan SA,50,EUR,D,,0.2,,,,B,,
"""


def corner_cases():
    """Where engines differ: ties at the cent, long numbers, odd spaces, quotes and backslashes."""
    rows = [
        (f"{currency}{number}", "O'Hara \\ Sons", amount, currency, "2026-03-31", "Côte d'Ivoire", 'A"\\')
        for currency in ("EUR", "USD", "JPY")
        for number, amount in enumerate(AMOUNTS)
    ]
    rows += [(f"D{number}", "Élan\u00a0SA", "1", "eur", day, "fr", "n/a") for number, day in enumerate(DATES)]
    rows += [(key, "Élan SA", "2", "EUR", "2026-03-31", "", "") for key in ("K", "\u00a0K", "K\u2003", "K\t")]
    text = io.StringIO()
    csv.writer(text).writerows(
        [("exposure_id", "counterparty", "amount", "currency", "as_of", "country", "rating"), *rows]
    )
    return text.getvalue()


def marts_of(release):
    found = {}
    for day, entry in release.manifest.books.items():
        for mart in {name.partition("/")[0] for name in entry.files}:
            result = release.book(day).cursor().sql(f"from {mart}")
            found[str(day), mart] = (list(zip(result.columns, result.types, strict=True)), Counter(result.fetchall()))
    return found


def words_in(release, column):
    query = f"select distinct unnest(string_split({column}, ',')) as word from fct_rows"
    return {row["word"] for day in release.dates for row in release.book(day).fetch(query)} - {""}


@pytest.fixture
def two_executors(tmp_path, monkeypatch):
    require("spark", find_spec("pyspark") and shutil.which("java"), "Java or the spark extra is not installed")
    (tmp_path / "spark-defaults.conf").write_text(TUNING)
    # Its workers write under SPARK_HOME, so they get one of their own.
    for folder in ("bin", "jars"):
        (tmp_path / folder).symlink_to(Path(find_spec("pyspark").origin).with_name(folder))
    (tmp_path / "RELEASE").touch()
    settings = {"SPARK_HOME": tmp_path, "SPARK_CONF_DIR": tmp_path, "SPARK_SCALA_VERSION": "2.13"}
    for name, value in (settings | {"PROBANT_SPARK_MASTER": "local-cluster[2,1,1024]"}).items():
        monkeypatch.setenv(name, str(value))
    return tmp_path / "work"


def test_two_executors_publish_the_marts_that_duckdb_does(two_executors, demo_copy):
    home = demo_copy.home
    load(home, "corners.csv", corner_cases(), "--source", "corners", "--date", "2026-03-31")
    with demo_copy.policy_file.open("a", encoding="utf-8") as policy:
        policy.write('\n[fields."Odd\'s {{ name }}"]\n')
    in_march = ("--date", "2026-03-31", "--currency", "EUR", "--source")
    load(home, "fields.csv", FIELDS, "--column", "sign=sign", "--map", "product:K9=bond", *in_march, "credit")
    load(home, "again.csv", "exposure_id,counterparty,amount\nF1,Élan SA,7\n", *in_march, "again")
    load(home, "total.csv", "counterparty,amount\nAster,10\nBirch,20\nTotal SA,30\n", *in_march, "totals")
    probant(home, "correct", "repeats", "again", "credit", "--reason", "One deal")
    probant(home, "correct", "map", "rating", "Z9", "B", "--reason", "An old grade")
    load(home, "two.csv", "date,currency,rate\n2026-03-31,USD,2\n", "--kind", "rates", "--accept", "far-rate:USD")
    probant(home, "correct", "set", "corners.csv:2", "amount", "12.3450", "--reason", "Per the contract")
    probant(home, "correct", "exclude", "corners.csv:3", "--reason", "A test deal")
    probant(home, "build")
    on_duckdb = Release.open(demo_copy)
    with (DBT_PROJECT / "seeds" / "reasons.csv").open(encoding="utf-8") as file:
        reasons = {row["reason"] for row in csv.DictReader(file)}
    assert words_in(on_duckdb, "reasons") == reasons - {"own_rule"}  # A bank's own rules run only on DuckDB.
    # A policy gives either this flag or the reason currency_conflict, never both.
    assert words_in(on_duckdb, "flags") >= set(Penalties.model_fields) - {"currency_doubtful"}

    probant(home, "build", "--target", "spark")

    on_spark = Release.open(demo_copy)
    assert on_spark.id != on_duckdb.id
    assert sum("Finished task" in log.read_text() for log in two_executors.glob("app-*/*/stderr")) >= 2
    expected, found = marts_of(on_duckdb), marts_of(on_spark)
    assert found.keys() == expected.keys()
    for key, (columns, rows) in expected.items():
        assert (found[key][0], found[key][1] - rows, rows - found[key][1]) == (columns, {}, {}), key
    service = Service(demo_copy, warm=True)
    answer = service.query(Plan(intent="large_exposures"), user="test")
    assert (answer.release, answer.decision, service.replay(answer.id).matches) == (on_spark.id, "answered", True)


def test_a_missing_extra_is_explained_and_changes_nothing(demo_copy, monkeypatch):
    before = Release.open(demo_copy).id
    monkeypatch.setattr(spark, "find_spec", lambda name: None)
    assert "`spark` extra" in probant(demo_copy.home, "build", "--target", "spark", status=2)
    assert Release.open(demo_copy).id == before


@pytest.mark.parametrize(("variable", "place"), [("PATH", "none on PATH"), ("JAVA_HOME", "JAVA_HOME")])
def test_a_missing_java_is_explained(tmp_path, monkeypatch, variable, place):
    monkeypatch.setattr(spark, "find_spec", lambda name: os)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv(variable, str(tmp_path))
    with pytest.raises(InputError, match=f"Spark needs Java.*{place}"):
        spark.spark_environment(tmp_path)
