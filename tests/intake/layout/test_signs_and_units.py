"""Signs, credits, units and a source's own codes, from the file to the built rows. One build serves every case."""

from decimal import Decimal

import duckdb
import pytest

from probant.book.build.run import build
from probant.intake.load import LoadOptions, load_files
from probant.intake.options import with_flags

POLICY = """
today = 2026-04-01
[fields.fees]
type = "money"
[fields.desk]
type = "category"
"""
# By source: the lines, the options, and the columns of its rows after the build.
CASES = {
    "dr cr": (
        "Name,Amount,Dr/Cr,Provision / Aster,80,DR,3 / Aster,70,cr,2",
        "",
        {"amount": [80, -70], "provision_amount": [3, 2]},
    ),
    "soll haben": ("Kunde;Betrag in 1.000 EUR;S/H / Aster;8,5;S / Birch;7;H", "", {"amount": [8500, -7000]}),
    "long short": ("Name,Amount,L/S / Aster,8,L / Birch,7,S", "", {"amount": [8, -7]}),
    "only credits marked": ("Name,Amount,Sign / Aster,8, / Birch,7,-", "", {"amount": [8, -7]}),
    "already signed": ("Client;Solde;Sens / Aster;8;D / Birch;-7;C", "", {"amount": [8, -7]}),
    "net total": ("Name,Amount,D/C / Aster,80,D / Birch,70,C / Total,10,", "--control-total 10", {"amount": [80, -70]}),
    "gross total": ("Name,Amount,D/C / Aster,80,D / Birch,70,C / Total,150,", "", {"amount": [80, -70]}),
    "own signs": (
        "Name,Amount,Way / Aster,8,40 / Birch,7,50",
        "--column sign=Way --map sign:40=+ --map sign:50=-",
        {"amount": [8, -7]},
    ),
    "all turned": ("Name,Amount / Aster,-8 / Birch,-7", "--set sign=-", {"amount": [8, 7]}),
    "two sides": (
        "Client;Débit;Crédit / Aster;800,50; / Birch;;1 700,25 / Cedar;90;40"
        " / Elm;0,00;$5 / Fir;9;abc / Oak;-;6 / Total;899,50;",
        "",
        {"amount": [800.5, -1700.25, 50, -5, None, -6], "currency": ["EUR", "EUR", "EUR", "USD", "EUR", "EUR"]},
    ),
    "named sides": (
        "Name,Lent,Owed to them / Aster,9,4",
        "--column debit=Lent --column credit=#3 --scale 1000",
        {"amount": [5000]},
    ),
    "units by row": (
        "Name,Amount,Unit,Provision,Fees / Aster,4,millions,1,2 / Birch,5,thousands,2,3 / Cedar,6,units,3,4",
        "",
        {
            "amount": [4_000_000, 5000, 6],
            "provision_amount": [1_000_000, 2000, 3],
            "field_fees_amount": [2_000_000, 3000, 4],
        },
    ),
    "units in digits": ("Name,Amount,Unit / Aster,4,1000 / Birch,5,1", "--column unit=Unit", {"amount": [4000, 5]}),
    "unit and currency": (
        "Name,Amount,Unit / Aster,4,TEUR / Birch,5,kUSD / Elm,6,EUR",
        "",
        {"amount": [4000, 5000, 6], "currency": ["EUR", "USD", "EUR"]},
    ),
    "pence": (
        "Name,Amount,Currency,Provision / A1,8,GBP,1 / A2,400,GBp,100 / A3,450,GBX,"
        " / A4,900,ZAc, / A5,700,ILA, / A6,300 GBp,GBp, / A7,2,gbp,",
        "",
        {
            "amount": [8, 4, 4.5, 9, 7, 3, 2],
            "currency": ["GBP"] * 3 + ["ZAR", "ILS", "GBP", "GBP"],
            "provision_amount": [1, 1] + [None] * 5,
        },
    ),
    "pence in amounts": (
        "Name,Amount / Aster,400 GBp / Birch,GBX 50 / Elm,4 GBP",
        "",
        {"amount": [4, 0.5, 4], "currency": ["GBP"] * 3},
    ),
    "stray letters": (
        "Name,Amount / Aster,abt 200 / Birch,3 mil / Cedar,5 QQQ / Elm,6 usd",
        "",
        {"amount": [None, None, 5, 6], "currency": ["EUR", "EUR", "QQQ", "USD"]},
    ),
    "pence twice": ("Amounts in pence / Name,Amount,Currency / Aster,400,GBp", "", {"amount": [4]}),
    "own scale": (
        "Name,Exposure (k€),Provision (€),Collateral (M€),Fees / Aster,4,300,2,1",
        "",
        {"amount": [4000], "provision_amount": [300], "collateral_amount": [2_000_000], "field_fees_amount": [1000]},
    ),
    "own currencies": (
        "Name,Amount,Ccy / Aster,4,978 / Birch,500,pen",
        "--map currency:978=EUR --map currency:PEN=GBp",
        {"amount": [4, 5], "currency": ["EUR", "GBP"]},
    ),
    "constants": (
        "Name,Amount,Product / Aster,4,Bond / Birch,5,",
        "--set product=loan --set country=FR",
        {"product": ["loan"] * 2, "country": ["FR"] * 2},
    ),
    "own codes": (
        "Name,Amount,Product,Sector,Rating / Aster,4,XQ7,40,1a / Birch,5,xq 7,41,2 / Elm,6,Bond,,AA",
        "--map product:XQ7=loan --map sector:40=bank --map sector:=fund --map rating:1A=Baa1",
        {"product": ["loan", "loan", "bond"], "sector": ["bank", "41", "fund"], "rating": ["BBB+", None, "AA"]},
    ),
    "constant fields": (
        "Name,Amount (k€) / Aster,4",
        "--set desk=Lyon --set pd=1.5% --set undrawn=2 --set entity=Paris",
        {"field_desk": ["Lyon"], "pd": [0.015], "undrawn_amount": [2000], "entity": ["Paris"]},
    ),
    "ignored": ("Name,Amount,Country,Line / Aster,4,FR,1", "--ignore Country --ignore Line", {"country": [None]}),
}


def _prepare(workspace):
    workspace.home.mkdir(parents=True, exist_ok=True)
    workspace.policy_file.write_text(POLICY)
    for source, (text, flags, _) in CASES.items():
        (path := workspace.home / "book.csv").write_text(text.replace(" / ", "\n") + "\n", "utf-8")
        options = with_flags({"source": source, "date": "2026-03-31", "currency": "EUR"}, flags.split())
        options["currency"] = "GBP" if source == "pence twice" else "EUR"
        (delivery,) = load_files(workspace, [path], LoadOptions.checked(**options), user="ana").deliveries
        assert not delivery.remarks, source
    build(workspace, user="ana")


@pytest.fixture(scope="module")
def rows(built_once):
    paths = built_once("signs and units", _prepare).home.glob("releases/books/*/fct_rows/*.parquet")
    return duckdb.read_parquet([str(path) for path in paths], union_by_name=True)


@pytest.mark.parametrize("source", CASES)
def test_a_row_has_the_value_that_its_file_means(rows, source):
    for column, expected in CASES[source][2].items():
        found = [value for (value,) in rows.filter(f"source = '{source}'").order("line").select(column).fetchall()]
        assert found == [Decimal(str(one)) if isinstance(one, int | float) else one for one in expected], column
