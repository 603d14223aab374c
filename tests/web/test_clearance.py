"""To a person who is limited to some rows, a bank looks exactly like one that has no others."""

import html
import io
import json
import re
import zipfile
from contextlib import closing

import pytest
from tests.steward_book import load, probant
from tests.web.pages.conftest import Visitor
from tests.web.test_access import call

from probant.mcp.calls import call_tool
from probant.mcp.tool import Call
from probant.mcp.tools import TOOLS
from probant.model.clearance import WHOLE_BOOK, Clearance
from probant.model.errors import InputError, NotFoundError
from probant.model.plan import INTENT_SPECS, OF_ANY_ROWS, Plan
from probant.model.policy import Policy
from probant.service import Service
from probant.store.answers import set_shared
from probant.web.app import create_asgi_app
from probant.web.callers import Caller
from probant.workflows.boards import Boards
from probant.workflows.teaching.feedback import take_feedback

MILAN = Clearance.of({"entity": ["Milan"]})
HEADERS = "exposure_id,counterparty,amount,currency,entity,country,product,provision\n"
OURS = """A1,Oak,{oak},EUR,Milan,IT,loan,6
A2,Oak,oops,EUR,Milan,IT,loan,
B1,Elm,50,EUR,Milan,FR,bond,1
B1,Elm,55,EUR,Milan,FR,bond,1
C1,Ash,70,EUR,Milan,IT,loan,2
D1,Fir,30,EUR,Milan,IT,loan,
"""
# A client that both have, a rival version of one of Milan's deals, a parent, a near name, and rows of nobody's.
THEIRS = """A3,Oak,4444444,EUR,Quellmoor,IT,loan,44
C1,Ash,8888888,EUR,Quellmoor,UY,loan,88
Z1,Zorvex Marine,{oak}54321,EUR,Quellmoor,UY,guarantee,
Z2,Zorvex Marine,oops,EUR,Quellmoor,UY,loan,
Z3,Zorvex Holding,3333333,EUR,Quellmoor,UY,loan,
Z4,,2222222,EUR,Quellmoor,UY,loan,
Z5,Aaron Unplaced,1111111,EUR,,UY,loan,
"""
NAMES = "name,parent\nOak,\nElm,Oak\nAsh,\n"
POLICY = "today = 2026-04-01\n[limits]\ntier1 = 20_000_000\nconcentration = 1_000_000\n"
THEIR_POLICY = """
[[limits.rules]]
name = "Zorvex cap"
plan = { measures = [{ sum = "exposure" }], where = { field = "counterparty", in = ["Zorvex Marine"] } }
max = 5
[segments.zorvex_watch]
where = { field = "counterparty", in = ["Zorvex Marine"] }
[lexicon]
skipper = "Zorvex Marine"
"""
HIDDEN = re.compile(r"Zorvex|Quellmoor|Uruguay|Aaron|([23481])\D?\1{3}\D?\1{3}\b|54\D?321", re.I)
QUESTIONS = [
    *("Total exposure", "Top 10 counterparties", "Top groups", "Exposure to Elm", "Exposure to Ash", "Concentration"),
    *("Exposure by country", "Provisions by entity", "What changed?", "Why were rows rejected?", "Which corrections?"),
    *(
        "Who is over the limit?",
        "Large exposures",
        "Headroom on Oak",
        "Exposure to the Fir group",
        "Quel temps fait-il ?",
    ),
    *("Exposure to Zorvex Marine", "Exposure to Zorvax Marine", "Exposure in Quellmoor", "Exposure to skipper"),
    *("how is our old friend", "What does the contract say about covenants?"),
]
PLANS = [
    *({"intent": name} for name, spec in INTENT_SPECS.items() if not spec.needs and name != "headroom"),
    {"intent": "rule", "query": "covenants"},
    {"intent": "exposures_above", "op": ">", "amount": 40, "level": "exposure"},
    {"intent": "counterparty_exposure", "subjects": ["Zorvex Marine"]},
    {"intent": "portfolio_total", "only": {"entity": ["Quellmoor"]}},
    {"intent": "portfolio_total", "where": {"field": "deal", "in": ["Z1"]}},
    {"intent": "portfolio_total", "where": {"segment": "zorvex_watch"}},
    {"intent": "analysis", "measures": [{"share": {"sum": "provision"}}, {"count": "deal"}], "by": ["date", "group"]},
]


def _build(workspace, theirs):
    workspace.policy_file.write_text(POLICY + THEIR_POLICY * theirs)
    home, names = workspace.home, "Fir,Zorvex Holding\nZorvex Holding,\nZorvex Marine,\n" if theirs else "Fir,\n"
    load(home, "names.csv", NAMES + names, "--kind", "counterparties")
    for day, oak in (("2026-02-28", 500), ("2026-03-31", 600)):
        load(home, "book.csv", HEADERS + (OURS + THEIRS * theirs).format(oak=oak), "--date", day)
    if theirs:
        load(home, "ledger.csv", "date,amount\n2026-03-31,98888888\n", "--kind", "ledger")
        (home / "contract.md").write_text("# Covenants\n\nThe covenants of Zorvex Marine are tested yearly.\n")
        probant(home, "docs", "add", home / "contract.md")
        probant(home, "correct", "set", "book.csv:11", "amount", "3333333", "--reason", "Zorvex wrote", "--date", day)
    probant(home, "build")


def _share_a_board(service, name, *plans):
    boards = Boards(service, "sam", "steward")
    for plan in (*plans, Plan(intent="portfolio_total")):
        board = boards.pin(plan, name=name, title=name)
    boards.change(board.id, shared=True)


@pytest.fixture(scope="module")
def bank(built_once):
    """It has Milan's rows and others, and its steward has asked, shared, taught, pinned and signed."""
    service = Service(built_once("two-entities", lambda workspace: _build(workspace, theirs=True)))
    with closing(service.store):
        asked = service.ask("how is our old friend", user="mia")
        meant = Plan(intent="counterparty_exposure", subjects=["Zorvex Marine"])
        assert take_feedback(service, asked.id, "sam", plan=meant).lesson.id
        set_shared(service.store, service.ask("Top 10 counterparties", user="sam").id, "sam", shared=True)
        _share_a_board(service, "Zorvex watch", meant)
        probant(service.workspace.home, "signoff", "--date", "2026-03-31", "--reason", "Zorvex is known")
        yield service


@pytest.fixture(scope="module")
def branch(built_once):
    """It has Milan's rows alone."""
    service = Service(built_once("one-entity", lambda workspace: _build(workspace, theirs=False)))
    with closing(service.store):
        _share_a_board(service, "Totals")
        yield service


def _masked(text):
    """Without what differs between any two workspaces: ids, hashes, times, and the numbers of entries and names."""
    text = re.sub(r"\d{8}[-T]?\d{6}[\w-]*|(?<![0-9a-f])(?=\d*[a-f])[0-9a-f]{8,}|\b\d{8,20}(?=[:%-])", "ID", text)
    text = re.sub(r'\d\d:\d\d(:[\d.]+)?|"ms": ?[\d.]+|[\d.,]+\sms\b|"num muted">\d+<', "TIME", text)
    return re.sub(r"_no (not )?in \([\d, ]+\)", "NUMBERS", text)


def _text_of(response):
    if not zipfile.is_zipfile(packed := io.BytesIO(response.data)):
        return response.data.decode(errors="replace")
    with zipfile.ZipFile(packed) as files:
        return " ".join(files.read(name).decode() for name in files.namelist() if name.startswith("xl/"))


def _walk(service):
    """Every question and plan, every route, all that the pages link to, and every tool."""
    client, answers = Visitor(service, Caller("mia", "reader", MILAN)).client, []
    for path, key, asked in (("ask", "question", QUESTIONS), ("query", "plan", PLANS)):
        for one in asked:
            response = client.post(f"/api/{path}", json={key: one})
            answers += [response.json["id"]] if response.status_code == 200 else []
            yield f"{path} {one}", response.status_code, response.text

    waiting = [("GET", f"/answers/{one}", False) for one in answers[::3]]
    for rule in client.application.url_map.iter_rules():
        path = re.sub(r"<any\(\W*(\w+)[^>]*>", r"\1", rule.rule).replace("<answer_id>", answers[1])
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            for query in ("", "?q=Zor&key=Zorvex+Marine&name=Zor", "?q=Oak&key=Oak")[
                : 1 if "answer_id" in rule.arguments else 3
            ]:
                waiting.append((method, re.sub("<[^>]*>", "0", path) + query, False))
    seen = set()
    for method, address, is_linked in waiting:
        # One page of each kind: the links differ mostly by their values.
        kind = (method, re.sub(r"[0-9a-f]{20}|=[^&]*", "", address) if is_linked else address)
        if kind not in seen and not re.match("/static|/sign-|/webhooks", address):
            seen.add(kind)
            response = client.open(address, method=method)
            text = _text_of(response)
            assert not (is_linked and response.status_code == 403), f"A page links to {address}, which is refused."
            links = re.findall(r'(?:href|data-[\w-]+)="(/[^"#\s]*)', text)
            waiting += [("GET", html.unescape(link), True) for link in links]
            yield f"{method} {address}", response.status_code, text

    caller = Call(service.seen_by("mia", "reader", MILAN), "mia")
    for name, tool in TOOLS.items():
        for text in ("Zorvex Marine", "Oak"):
            known = {"answer_id": answers[1], "plan": {"intent": "top_counterparties"}, "date": "2026-03-31"}
            fields = tool.arguments.model_fields
            given = {key: known.get(key, text) for key in fields if fields[key].is_required() or key == "counterparty"}
            yield f"tool {name} {text}", 200, call_tool(caller, name, given).model_dump_json()


def test_every_route_page_and_tool_is_the_same_with_or_without_the_other_rows(bank, branch):
    walks = [[(_masked(step), status, _masked(text)) for step, status, text in _walk(one)] for one in (bank, branch)]
    faults = []
    for (step, status, text), (_, status_alone, alone) in zip(*walks, strict=True):
        if status >= 500 or (status, text) != (status_alone, alone):
            at = next((at for at in range(0, len(text), 80) if text[at : at + 80] != alone[at : at + 80]), 0)
            faults.append(f"{step}\n  {status} {text[at : at + 160]!r}\n  {status_alone} {alone[at : at + 160]!r}")
    assert not faults, "\n".join(faults)
    opened = [step for step, status, text in walks[0] if status == 200 and "Oak" in text]
    for part in ("/overview", "/evidence.xlsx", "/counterparty?", "/data/row?", "/ask/names", "tool get_evidence"):
        assert any(part in step for step in opened), part


@pytest.mark.parametrize("question", QUESTIONS[:10])
def test_the_figures_are_those_that_a_build_of_those_rows_gives(bank, branch, question):
    limited, built = bank.seen_by("mia", "reader", MILAN).ask(question, user="mia"), branch.ask(question, user="sam")
    shown = {"name", "subject", "keys", "value", "low", "high", "share", "steps"}
    assert built.figures, built.text
    assert [one.model_dump(include=shown) for one in limited.figures] == [
        one.model_dump(include=shown) for one in built.figures
    ]
    assert limited.quality == built.quality
    assert not HIDDEN.search(limited.text)
    assert (limited.verdict, limited.warnings[0].code) == (None, "some_rows")
    assert bank.replay(limited.id).matches  # For a steward too, who sees all the rows.


def test_what_rests_on_the_whole_book_is_forbidden(bank):
    mia, needed = bank.seen_by("mia", "reader", MILAN), {"headroom": {"subjects": ["Oak"]}, "rule": {"query": "x"}}
    for intent in set(INTENT_SPECS) - OF_ANY_ROWS:
        assert mia.query(Plan(intent=intent, **needed.get(intent, {})), user="mia").refusal.code == "forbidden"


@pytest.mark.parametrize(
    ("only", "total"),
    [
        ({"entity": ["milan", "Nowhere"], "country": ["France"]}, 55),
        ({"group": ["Oak"], "entity": ["Milan"]}, 655),
        ({"counterparty": ["Fir"]}, 30),
        ({"entity": ["Nowhere"]}, 0),
    ],
)
def test_any_category_limits_and_what_fits_no_row_shows_none(bank, only, total):
    limited = bank.seen_by("mia", "reader", Clearance.of(only))
    answer = limited.ask("Total exposure", user="mia")
    assert [one.value for one in answer.figures[:1]] == [total], answer.text
    visitor = Visitor(bank, Caller("mia", "reader", Clearance.of(only)))
    assert not HIDDEN.search(" ".join(map(visitor.get, ("/", "/overview", "/counterparties", "/data/quality"))))


def test_a_shared_answer_opens_only_to_those_whose_rows_cover_it(bank):
    answer = bank.seen_by("mia", "reader", MILAN).ask("Total exposure", user="mia")
    set_shared(bank.store, answer.id, "mia", shared=True)
    for wider in (WHOLE_BOOK, Clearance.of({"entity": ["Milan", "Quellmoor"]})):
        assert len(bank.seen_by("bo", "reader", wider).evidence(answer.id, 0).rows) == 4
    for name in ("bo", "mia"):  # Her own answer closes too, once her rows are others.
        for other in ({"entity": ["Quellmoor"]}, {"entity": ["Milan"], "country": ["IT"]}, {"country": ["IT"]}):
            with pytest.raises(NotFoundError):
                bank.seen_by(name, "reader", Clearance.of(other)).answer(answer.id)


def test_a_token_or_the_policy_limits_a_caller_at_every_door(built_once):
    workspace = built_once("two-entities", lambda workspace: _build(workspace, theirs=True))
    proxy = '[access.proxy]\naddresses = ["127.0.0.8"]\nauditors = ["cy"]\n'
    proxy += 'only = { Mia = { entity = ["Milan"] }, bo = {}, "*" = { country = ["FR"] } }\n'
    workspace.policy_file.write_text(POLICY + proxy)
    token = probant(workspace.home, "token", "create", "mia", "--only", "entity=Milan").split()[0]
    assert "mia, only entity = Milan" in probant(workspace.home, "token", "list")
    service = Service(workspace)
    app, plan = create_asgi_app(service), {"plan": {"intent": "portfolio_total"}}
    tool = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "query", "arguments": plan}}

    def total(**who):
        said = call(app, "POST", "/mcp", tool, accept="application/json, text/event-stream", **who)
        return float(said.json["result"]["structuredContent"]["figures"][0]["value"])

    def csrf(user):
        page = call(app, "GET", "/method", address="127.0.0.8", x_forwarded_user=user).text
        return re.search('name="csrf_token" value="([^"]*)', page)[1]

    with closing(service.store):
        assert total(token=token) == 755
        assert call(app, "POST", "/api/query", plan, token=token).json["figures"][0]["value"] == "755.00"
        users = ("mia", "new", "bo", "cy")
        seen = [total(address="127.0.0.8", x_forwarded_user=one, x_csrf_token=csrf(one)) for one in users]
        assert seen[:2] == [755, 55]
        assert seen[2] == seen[3] > 10**7


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--only", "entity"], "names no value"),
        (["--only", "amount=5"], "no category"),
        (["--only", "entity=Milan", "--role", "steward"], "Only a reader"),
    ],
)
def test_a_limit_that_cannot_be_makes_no_token(home, options, cause):
    assert cause in probant(home, "token", "create", "mia", *options, status=InputError.exit_status)
    assert json.loads(probant(home, "token", "list", "--json")) == []


@pytest.mark.parametrize("only", [{"mia": {"entiy": ["Milan"]}}, {"mia": {"entity": []}}, {"sam": {"entity": ["x"]}}])
def test_nor_does_the_policy_take_one(only):
    with pytest.raises(ValueError, match=r"no category|no value|only a reader"):
        Policy.model_validate({"access": {"proxy": {"addresses": ["127.0.0.8"], "stewards": ["sam"], "only": only}}})
