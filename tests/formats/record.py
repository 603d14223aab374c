"""Write the backup that stands for today's format, when it is released: `python -m tests.formats.record`.

It is the month-end workspace built again, with each stored plan answered anew and the last date signed. So it also
holds upgraded books, as a user's does. Add what the format brings, then give the file its tests in test_formats.py.
"""

import lzma
import os
import shutil
import tempfile
from pathlib import Path

from tests.formats.test_formats import restored, stored_answers
from tests.steward_book import load, probant

from probant.book.release.manifest import FORMAT
from probant.model.clearance import Clearance
from probant.model.plan import Plan
from probant.service import Service
from probant.workflows.boards import Boards
from probant.workflows.limits.excesses import Asked, record_excess
from probant.workflows.policy.draft import setting
from probant.workflows.policy.edits import edit_policy
from probant.workflows.stewardship.signoff import sign_off
from probant.workflows.upkeep.backup import back_up

ANALYSES = [
    {"measures": [{"sum": "exposure"}, {"sum": "undrawn"}], "by": ["stage"]},
    {"measures": [{"count": "deal"}], "by": ["region", "product"]},
]
ENTERED = ("--source", "loans", "--date", "2026-03-31", "--reason", "Booked late")


def record(service: Service) -> None:
    home = service.workspace.home
    plans = [answer.plan for answer in stored_answers(service) if answer.plan]
    plans += [{"intent": "limits"}, {"intent": "reconciliation"}, *({"intent": "analysis", **one} for one in ANALYSES)]
    _build_once_with_a_rule(service)

    load(home, "ledger.csv", "date,product,amount\n2026-03-31,bond,2100\n2026-03-31,deposit,1305\n", "--kind", "ledger")
    probant(home, "correct", "add", "counterparty=Rowan", "amount=3", "currency=EUR", *ENTERED)
    probant(home, "limits", "add", "exposure by country outside France", "--max", "1500", "--name", "Country cap")
    edit_policy(service, [setting("limits", "undrawn", to="count")], "steward", "Agreed by the committee")
    probant(home, "build")
    terms = {"owner": "Risk", "reason": "Being sold", "until": "2026-06-30", "amount": "600"}
    record_excess(service, Asked(rule="counterparty", keys=["Birchwood"], **terms), "steward")
    for plan in plans:
        service.query(Plan.model_validate(plan), user="analyst")

    probant(home, "token", "create", "lender", "--only", "product=loan")
    lender = service.seen_by("lender", "reader", Clearance.of({"product": ["loan"]}))
    for question in ("Total exposure", "Top 3 counterparties", "Who is over the limit?"):
        lender.ask(question, user="lender")
    boards = Boards(service, "steward", "steward")
    board = boards.pin(Plan.model_validate(plans[-1]), name="Committee", title="Deals")
    boards.change(board.id, shared=True, in_pack=True)
    sign_off(service, "steward", note="Signed again under today's rules")


def _build_once_with_a_rule(service: Service) -> None:
    """The project is then taken away, so that the tests' own build stays short. Its release keeps the code."""
    project = service.workspace.own_project
    probant(service.workspace.home, "dbt", "init")
    settings = project / "dbt_project.yml"
    settings.write_text(settings.read_text().replace("cancelled_deal: off", "cancelled_deal: reject"))
    (project / "seeds" / "cancellations.csv").write_text("source,deal,ticket\nloans,L5,T1\n")
    probant(service.workspace.home, "build")
    service.ask("Why were rows rejected?", user="analyst")
    shutil.rmtree(project)


if __name__ == "__main__":
    os.environ.update(PROBANT_USER="steward", PROBANT_EMBEDDING_MODEL="none")
    out = Path(__file__).with_name(f"workspace-{FORMAT}.tar.xz")
    with tempfile.TemporaryDirectory() as scratch:
        service, backup = restored("workspace-1-month-end", Path(scratch)), Path(scratch, "backup.tar")
        record(service)
        back_up(service.workspace, backup)
        with out.open("xb") as file:  # A released backup is never rewritten.
            file.write(lzma.compress(backup.read_bytes(), preset=9))
    print(f"Wrote {out}.")
