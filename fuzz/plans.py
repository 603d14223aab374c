"""Plans, and Explore's addresses, on a demo workspace: `python fuzz/plans.py [SECONDS [SEED [WORKSPACE]]]`.

Each plan is a real one with a few parts swapped, dropped or made odd. It is posted, opened in Explore, and then one of
that page's links or forms is followed, with or without an odd parameter. A fault is a 5xx, `unverified`, or slowness.
"""

import copy
import html
import json
import logging
import os
import random
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from probant.model.clearance import Clearance
from probant.model.plan import INTENT_SPECS
from probant.service import Service
from probant.store.workspace import Workspace
from probant.web.app import create_app
from probant.web.gate import CALLER, LOCAL_CALLER, Caller
from probant.workflows.demo import prepare_demo

SLOW_SECONDS = 10  # Of processor time, so that a busy machine raises no alarm.
QUESTIONS = [
    *("Exposure to {name}", "Can we lend 5m to {name}?", "Top 5 groups outside France", "Exposure by month"),
    *("Exposures above 10m in USD", "Share of stage 3 by sector", "Average PD by rating", "Median exposure by product"),
    *("Rating migration since last month", "What changed for {name}?", "Biggest movers", "Top 3 clients per country"),
    *("Exposure maturing within a year", "What if the dollar rises 10%?", "Exposure by country and product"),
    *("Sectors with exposure above 100m", "Number of deals with PD above 5%", "Provision coverage by stage"),
    *("Exposure to clients who have a stage 3 loan", "Who is above 90% of their limit?", "Exposure by maturity"),
]
ODD: list[Any] = [
    *(None, True, 0, -1, 1, 10**6, 10**30, 0.5, "", " ", "0", "-0", "1e30", "1e-30", "999999999999999", "NaN", [], {}),
    *("'; --", "\0", "\ud800", "{x}", "$1", "%s", "é" * 400, "0001-01-01", "9999-12-31", "2026-02-28", "9999y", "-1d"),
]
FORM = ["field", "value", "op", "to", "n", "order", "per", "piece", "mode", "changed", "scale", "at", "joint", "part"]
FORM += ["figure", "date", "release", "form", "blank", "negated"]


def places(node: Any) -> Iterator[tuple[Any, Any]]:
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


class Fuzzer:
    def __init__(self, service: Service, seed: int) -> None:
        self.chance, self.client = random.Random(seed), create_app(service).test_client()
        self.statuses, self.faults = Counter[int](), 0
        release = service.release()
        answers = (service.ask(one.format(name=release.book().entry.largest[0]), user="fuzz") for one in QUESTIONS)
        self.plans = [one.plan for one in answers if one.plan]
        self.plans += [{"intent": name} for name, spec in INTENT_SPECS.items() if not spec.needs]
        self.parts = [(key, node[key]) for plan in self.plans for node, key in places(plan)]
        self.fields = list(release.policy.all_fields)

    def mutated(self) -> Any:
        chance = self.chance
        plan = copy.deepcopy(chance.choice(self.plans))
        for _ in range(chance.randint(1, 2)):
            node, key = chance.choice(list(places(plan)) or [(plan, "intent")])
            other, part = copy.deepcopy(chance.choice(self.parts))
            alike = [one for name, one in self.parts if name == key and type(one) is type(node[key])] if node else []
            if (draw := chance.random()) < 0.3 and isinstance(other, str):
                (node if isinstance(node, dict) else plan)[other] = part
            elif draw < 0.4 and alike:
                del node[key]
            elif draw < 0.6 and alike:
                node[key] = copy.deepcopy(chance.choice(alike))
            else:
                is_field = alike and node[key] in self.fields and draw < 0.9
                node[key] = copy.deepcopy(chance.choice(self.fields if is_field else ODD))
        return plan

    def call(self, address: str, **body: Any) -> Any:
        start = time.process_time()
        reply = self.client.open(address, method="POST" if body else "GET", json=body or None, follow_redirects=True)
        self.statuses[reply.status_code] += 1
        seconds = time.process_time() - start
        if reply.status_code >= 500 or seconds > SLOW_SECONDS or '"code":"unverified"' in reply.text.replace(" ", ""):
            self.faults += 1
            print(f"FAULT {reply.status_code}, {seconds:.0f} s: {address} {json.dumps(body)}", flush=True)
        return reply

    def once(self) -> None:
        chance, plan = self.chance, self.mutated()
        caller = Caller("mia", "reader", Clearance.of({"currency": ["EUR"]})) if chance.random() < 0.2 else LOCAL_CALLER
        language = chance.choice(["en", "fr"])
        self.client.environ_base |= {"asgi.scope": {CALLER: caller}, "HTTP_ACCEPT_LANGUAGE": language}
        reply = self.call("/api/query", plan=plan, language=language)
        if reply.status_code == 422 and chance.random() < 0.8:
            return
        if figures := reply.json.get("figures"):
            self.call(chance.choice(figures)["evidence"])
        page = self.call(f"/explore?{urlencode({'plan': json.dumps(plan)})}").text
        links = [html.unescape(one) for one in re.findall(r'"(/explore[/?][^"]*)"', page)]
        for link in chance.sample(links, min(3, len(links))):
            parameters = dict(parse_qsl((parts := urlsplit(link)).query))
            path = "/explore/change" if "part" in parameters and chance.random() < 0.6 else parts.path
            for name in chance.sample(FORM, chance.choice([0, 1, 5] if path == parts.path else [4, 8])):
                usual = [*self.fields, *(">", "between", "5", "plus", "where", "measures", "having", "assume") * 5]
                odd = chance.choice(ODD if chance.random() < 0.3 else usual)
                parameters.setdefault(name, json.dumps(chance.choice(self.parts)[1]) if name == "piece" else str(odd))
            self.call(f"{path}?{urlencode(parameters, errors='surrogatepass')}")


def main(seconds: str = "60", seed: str = "1", home: str = "") -> int:
    os.environ.update(DATABASE_URL="", PROBANT_EMBEDDING_MODEL="none")
    logging.basicConfig(level=logging.ERROR)
    with tempfile.TemporaryDirectory(prefix="probant-fuzz-") as folder:
        workspace = Workspace.locate(home or folder)
        if not home:
            prepare_demo(workspace, rows=3_000, months=3)
        fuzzer, start = Fuzzer(Service(workspace), int(seed)), time.process_time()
        while time.process_time() - start < float(seconds):
            fuzzer.once()
    print(f"{fuzzer.faults} faults. Replies by status: {dict(fuzzer.statuses)}")
    return int(fuzzer.faults > 0)


sys.exit(main(*sys.argv[1:]))
