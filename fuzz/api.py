"""Any request to the HTTP API, on a demo workspace and a server of its own. The command line goes to schemathesis.

A fault is a 5xx, or a reply that departs from /openapi.json. FUZZ_DATABASE_URL names an empty PostgreSQL database to
run on. It leaves out training and documents' sections, and has no real token, lesson, sheet or awaited approval.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from threading import Thread
from typing import Any

import requests
import schemathesis.cli  # type: ignore[import-not-found]

from probant.model.plan import INTENT_SPECS
from probant.store.workspace import Workspace
from probant.workflows.demo import prepare_demo

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
QUESTIONS = ["Top 5 counterparties", "Who is over the limit?", "Exposure by country", "Is the weather fine?"]
# Training is slow and takes no input. schemathesis 4.32 cannot read the `prefixItems` of a section.
LEFT_OUT = ["train_epoch", "get_section"]
NEEDED = {"subjects": [""], "op": ">", "amount": "1000", "by": "", "query": "audit"}
REAL_SHARE = 0.8  # Made-up ids and names would seldom get past a 404 or a refusal.


@contextmanager
def serving(home: Path) -> Iterator[str]:
    main = "from probant.cli.main import main; main()"
    line = [sys.executable, "-c", main, "serve", "--quiet", "--home", str(home), "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        try:
            address = re.findall(r"http://[\d.:]+", server.stderr.readline())[0]
            Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            yield address
        finally:
            server.terminate()
            server.wait()


def real_values(address: str) -> dict[str, Sequence[Any]]:
    """Make one or more of each thing, and give its ids under the names of the fields that take them."""

    def call(path: str, **body: Any) -> Any:
        reply = requests.request("POST" if body else "GET", f"{address}/api/{path}", json=body or None, timeout=120)
        reply.raise_for_status()
        return reply.json()

    answers = [call("ask", question=question) for question in QUESTIONS]
    answer_ids, ticket = [answer["id"] for answer in answers], call("tickets", text=QUESTIONS[0])["id"]
    rows = call(f"answers/{answer_ids[0]}/evidence/0")["rows"][:20]
    names, places = [row["counterparty"] for row in rows], [f"{row['file']}:{row['line']}" for row in rows]
    made = call("corrections", decisions=[{"action": "exclude", "row": row, "reason": "Fuzz"} for row in places[:10]])
    corrections = [one["id"] for one in made["made"]]
    texts = [f"# Contract {number}\n\nThe bank may audit the provider." for number in range(10)]
    documents = [call("documents/text", text=text)["document"]["id"] for text in texts]
    profiles = [profile["name"] for profile in call("profiles")["profiles"]]
    return {
        **dict.fromkeys(["answer_id", "follows"], answer_ids),
        **dict.fromkeys(["correction_id", "corrections"], corrections),
        **dict.fromkeys(["document_id", "document"], documents),
        **dict.fromkeys(["subjects", "counterparty"], names),
        **dict.fromkeys(["ticket_id", "id"], (ticket,)),
        **dict.fromkeys(["date", "since"], ("2026-02-28", "2026-03-31")),
        "assessment_id": [call("assessments", document=documents[0], profile=profiles[0])["id"]],
        "release": [answers[0]["release"]],
        "profile": profiles,
        "index": [0, 1],
        "row": places,
        "field": ["amount", "currency", "as_of", "counterparty", "country"],
        "by": ["currency", "country", "sector", "product"],
    }


def made_real(value: Any, real: dict[str, Sequence[Any]], name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: made_real(item, real, key) for key, item in fitted(value).items()}
    if isinstance(value, list):
        return [made_real(item, real, name) for item in value]
    chance = random.Random(ascii([name, value]))  # The same for one value, so that a failure replays.
    is_replaced = name in real and value is not None and (value == "" or chance.random() < REAL_SHARE)
    return chance.choice(real[name]) if is_replaced else value


def fitted(fields: dict[str, Any]) -> dict[str, Any]:
    """The description cannot say which fields go with an intent or an action, so most of its bodies get a 422."""
    if (intent := str(fields.get("intent"))) in INTENT_SPECS:
        spec = INTENT_SPECS[intent]
        kept = {key: fields[key] for key in ("intent", "date", "only", *spec.fields) if key in fields}
        return {key: NEEDED[key] for key in spec.needs if key in NEEDED} | kept
    if fields.get("action") == "set":
        return fields | {"row": fields.get("row") or "", "field": "", "name": None, "counterparty": None}
    return fields


def main() -> None:
    os.environ.update(DATABASE_URL=os.environ.get("FUZZ_DATABASE_URL", ""), PROBANT_EMBEDDING_MODEL="none")
    with tempfile.TemporaryDirectory(prefix="probant-fuzz-") as folder, chdir(folder):
        prepare_demo(Workspace(home := Path(folder, "home")))
        with serving(home) as address:
            real = real_values(address)

            @schemathesis.hook
            def before_call(context: Any, case: Any, kwargs: Any) -> None:
                for part in ("path_parameters", "query", "body"):
                    setattr(case, part, made_real(getattr(case, part), real))

            options = [
                f"--checks={CHECKS}",
                "--max-time=120",
                *(f"--exclude-operation-id={one}" for one in LEFT_OUT),
                *sys.argv[1:],
            ]
            schemathesis.cli.schemathesis(["run", f"{address}/openapi.json", *options])


main()
