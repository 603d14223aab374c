"""Past each stated limit comes a clear error, from a process that has too little memory to find out the hard way."""

import datetime
import functools
import gzip
import http.client
import io
import json
import multiprocessing
import struct
import zipfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

import docx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from pypdf import PdfWriter
from tests.intake.formats.test_workbooks import number, ods, row, xlsx
from tests.serving import serving
from tests.steward_book import home, prepare, probant

__all__ = ["home"]

MB, GB = 2**20, 2**30
# Each thread's stack counts against the cap, so their number must not follow the machine's cores.
CAPPED = f"""
import os, resource
os.environ.update(OMP_NUM_THREADS="1", ARROW_DEFAULT_MEMORY_POOL="system")
resource.setrlimit(resource.RLIMIT_DATA, ({GB}, {GB}))
"""
HEADER = b"counterparty,amount\n"
TABLE = HEADER + b"Oak,1\n"
SHEET, BODY = "xl/worksheets/sheet1.xml", "word/document.xml"


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def edited(content, member, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members[member]
    return zipped(members | {member: members[member].replace(old, new)})


def unpacking_to(size, content):
    """A zip whose directory gives this size for its last member."""
    place = content.rindex(b"PK\1\2") + 24
    return content[:place] + struct.pack("<I", size) + content[place + 4 :]


def workbook(stray="C2"):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["counterparty", "amount"])
        sheet.write_row("A2", ["Oak", 1])
        sheet.write(stray, 1)
    return out.getvalue()


def with_rows(content, rows):
    return edited(content, SHEET, b"</sheetData>", rows + b"</sheetData>")


def parquet(columns):
    pq.write_table(pa.table(columns), out := io.BytesIO(), store_schema=False)
    return out.getvalue()


def word(paragraphs=b""):
    docx.Document().save(out := io.BytesIO())
    return edited(out.getvalue(), BODY, b"<w:body>", b"<w:body>" + paragraphs)


def pdf(pages):
    writer = PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(595, 842)
    writer.write(out := io.BytesIO())
    return out.getvalue()


def snapshots(count):
    days = (datetime.date(2020, 1, 1) + datetime.timedelta(number) for number in range(count))
    return ("counterparty,amount,as_of\n" + "".join(f"Oak,1,{day}\n" for day in days)).encode()


LOAD, ADD = ("load", "--currency", "EUR", "--date", "2026-03-31"), ("docs", "add")
# The command, the file, and what the error says. A file is its bytes, or its start and the size to stretch it to.
FILES = {
    "file size": (LOAD, lambda: (TABLE, 20 * GB + 1), "limit of 20 GB"),
    "gzip ratio": (LOAD, lambda: gzip.compress(bytes(8 * MB)) * 16, "the limit for an archive of its size"),
    "zip ratio": (LOAD, lambda: unpacking_to(2 * GB, zipped({"a.csv": TABLE})), "unpacks to more than 64 MB"),
    "nested ratio": (LOAD, lambda: gzip.compress(gzip.compress(bytes(8 * MB)) * 256), "unpacks to more than 64 MB"),
    "nesting": (LOAD, lambda: gzip.compress(gzip.compress(gzip.compress(TABLE))), "archives within archives"),
    "zip members": (LOAD, lambda: zipped({f"{number}.csv": TABLE for number in range(201)}), "1 to 200 are read"),
    "xls size": (LOAD, lambda: (b"\xd0\xcf\x11\xe0", GB + 1), "limit of 1 GB"),
    "xlsx size": (LOAD, lambda: unpacking_to(GB, workbook()), "once unpacked, is larger than the limit of 1 GB"),
    "JSON array size": (LOAD, lambda: (b"[" + b'{"amount": 1},\n' * 30_000, GB + 1), "limit of 1 GB"),
    "xlsx cells": (
        LOAD,
        lambda: with_rows(workbook("BXA2"), b"<row><c><v>1</v></c></row>" * 60_000),
        "100,000,000 cells",
    ),
    "xlsx memory": (
        LOAD,
        lambda: with_rows(workbook(), b'<row><c r="BXA1"><v>1</v></c></row>' * 40_000),
        "take more than the 64 MB",
    ),
    "web page cells": (
        LOAD,
        lambda: b"<table><tr><td colspan=1999><td>1" + b"<tr><td>1" * 100_000,
        "100,000,000 cells",
    ),
    "ods repeats": (
        LOAD,
        lambda: ods(row(number(1, 'table:number-columns-repeated="90"'), 1_000_000)),
        "take more than the 64 MB",
    ),
    "ods size": (LOAD, lambda: unpacking_to(GB, ods(row(number(1)))), "unpacks to more than 64 MB"),
    "xlsx shared text": (LOAD, lambda: xlsx([["name", "amount"], *[["x" * 32_000, 1]] * 3000]), "more than the 64 MB"),
    "web page size": (LOAD, lambda: (b"<table>" + b"<tr><td>Oak<td>1\n" * 30_000, GB + 1), "limit of 1 GB"),
    "ledger keys": (
        (*LOAD, "--kind", "ledger"),
        lambda: b"entity,amount\n" + b"".join(b"Unit %d,1\n" % key for key in range(10_001)),
        "10,000",
    ),
    "csv columns": (LOAD, lambda: TABLE + b"," * 4 * MB, "the limit is 2,000"),
    "xlsx columns": (LOAD, lambda: workbook("XFD2"), "the limit is 2,000"),
    "web page columns": (LOAD, lambda: b"<table><tr><td colspan=9999999 rowspan=9>", "the limit is 2,000"),
    "JSON columns": (LOAD, lambda: b"".join(b'{"k%d": 1}\n' % key for key in range(100_000)), "the limit is 2,000"),
    "Parquet columns": (LOAD, lambda: parquet({str(key): [1] for key in range(2001)}), "the limit is 2,000"),
    "line": (LOAD, lambda: TABLE + b"a" * 13 * MB, "more than 8 MB"),
    "csv cell": (LOAD, lambda: TABLE + b"a" * 131_073 + b",1\n", "131,072 characters"),
    "Parquet cell": (LOAD, lambda: parquet({"name": ["a" * 131_073], "amount": [1]}), "131,072 characters"),
    "stacked tables": (
        LOAD,
        lambda: (TABLE + b"\namount,counterparty\n1,Oak\n\n") * 501,
        "1,000 tables",
    ),
    "dates": (("load", "--currency", "EUR", "--split-by-date"), lambda: snapshots(501), "the limit is 500"),
    "document size": (ADD, lambda: (b"Rules", 20 * GB), "over 50 MB"),
    "text characters": (ADD, lambda: b"Yes\n\n" * 10_000_000, "over 10,000,000 characters"),
    "Word characters": (
        ADD,
        lambda: word(b"<w:p><w:r><w:t>%s</w:t></w:r></w:p>" % (b"a" * 10_000) * 20_000),
        "over 10,000,000 characters",
    ),
    "Word size": (ADD, lambda: unpacking_to(500 * MB, word()), "over 500 MB unpacked"),
    "pages": (ADD, lambda: pdf(3001), "over 3,000 pages"),
    "review sheet size": (("correct", "load"), lambda: (TABLE, 20 * GB), "over 20 MB"),
}


@pytest.fixture(scope="module")
def refusal():
    """Runs a command that must exit with 2, and gives its message. One process serves all, to save its start."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), exec, (CAPPED, {})) as capped:
        yield lambda home, *arguments: capped.submit(probant, home, *arguments, status=2).result()


@pytest.mark.parametrize("limit", FILES)
def test_a_file_past_a_limit_is_refused(refusal, tmp_path, limit):
    arguments, make, cause = FILES[limit]
    content = make()
    start, size = content if isinstance(content, tuple) else (content, len(content))
    with (tmp_path / "file").open("wb") as file:
        file.write(start)
        file.truncate(size)  # A hole, which takes no room on disk.
    assert cause in refusal(tmp_path / "home", *arguments, file.name)


def test_a_long_question_is_refused(refusal, home):
    assert "1 to 2,000 characters" in refusal(home, "ask", "a" * 2001)


@pytest.fixture(scope="module")
def server(built_once):
    with serving(built_once("steward", prepare).home, prelude=CAPPED) as server:
        yield server


BODIES = {
    "/api/ask": MB,
    "/mcp": MB,
    "/webhooks/zendesk": MB,
    "/api/review/sheet": 20 * MB,
    "/data/review": 20 * MB,
    "/api/documents/file": 51 * MB,
    "/api/documents/text": 51 * MB,
    "/documents": 51 * MB,
    "/data": 2 * GB,
}


@pytest.mark.parametrize("path", BODIES)
def test_a_large_body_is_refused_before_it_is_sent(server, path):
    with closing(http.client.HTTPConnection(server.address.removeprefix("http://"), timeout=120)) as connection:
        connection.request("POST", path, headers={"Content-Length": BODIES[path] + 1})
        reply = connection.getresponse()
        assert (reply.status, json.load(reply)["detail"]) == (
            413,
            f"The request's body is over {BODIES[path]:,} bytes.",
        )


def test_a_body_of_unstated_length_is_cut_off(server):
    assert server.call("POST", "/api/ask", data=iter([bytes(MB), b"0"])).status_code == 413


def plan(intent, **fields):
    return {"plan": {"intent": intent, **fields}}


def where(condition):
    return plan("portfolio_total", where=condition)


SUM, IN = {"sum": "exposure"}, {"field": "country", "in": ["FR"]}
DECISION = {"action": "exclude", "row": "march.csv:2", "reason": "A test deal"}
# The path, the body of a POST, and what the error says.
REQUESTS = {
    "question": ("/api/ask", {"question": "a" * 2001}, "at most 2000 characters"),
    "subjects": ("/api/query", plan("counterparty_exposure", subjects=["Oak"] * 101), "at most 100 items"),
    "subject": ("/api/query", plan("counterparty_exposure", subjects=["a" * 501]), "at most 500 characters"),
    "filter values": ("/api/query", plan("portfolio_total", only={"country": ["FR"] * 301}), "at most 300 items"),
    "ranking": ("/api/query", plan("top_counterparties", n=1_000_001), "equal to 1000000"),
    "amount": ("/api/query", plan("exposures_above", op=">", amount="1e999999999"), "plan.amount"),
    "rule": ("/api/query", plan("rule", query="a" * 2001), "at most 2000 characters"),
    "measures": ("/api/query", plan("analysis", measures=[SUM] * 9), "at most 8 items"),
    "levels": ("/api/query", where(functools.reduce(lambda one, _: {"not": one}, range(9), IN)), "deeper than 8"),
    "parts": ("/api/query", where({"all": [{"any": [IN] * 15}] * 15}), "at most 200 conditions"),
    "decisions": ("/api/corrections", {"decisions": [DECISION] * 5001}, "at most 5000 items"),
    "reason": ("/api/corrections", {"decisions": [DECISION | {"reason": "a" * 2001}]}, "at most 2000 characters"),
    "approvals": ("/api/corrections/approval", {"corrections": [1] * 5001}, "at most 5000 items"),
    "sign-off note": ("/api/signoffs", {"note": "a" * 2001}, "at most 2000 characters"),
    "comment": ("/api/answers/a/feedback", {"rating": 5, "comment": "a" * 2001}, "at most 2000 characters"),
    "ticket title": ("/api/tickets", {"title": "a" * 301, "text": "a"}, "at most 300 characters"),
    "ticket text": ("/api/tickets", {"text": "a" * 20_001}, "at most 20000 characters"),
    "evidence page": ("/api/answers/a/evidence/0?limit=5001", None, "equal to 5000"),
    "review page": ("/api/review?limit=1001", None, "equal to 1000"),
    "search results": ("/api/documents/search?q=a&k=101", None, "equal to 100"),
    "replies page": ("/api/learning/replies?limit=501", None, "equal to 500"),
}


@pytest.mark.parametrize("limit", REQUESTS)
def test_a_request_past_a_limit_is_refused(server, limit):
    path, body, cause = REQUESTS[limit]
    reply = server.call("POST" if body else "GET", path, json=body)
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True), reply.text


def test_a_deep_body_is_refused(server):
    reply = server.call("POST", "/api/query", data="[" * MB, headers={"Content-Type": "application/json"})
    assert (reply.status_code, "too deep" in reply.json()["detail"]) == (400, True)
