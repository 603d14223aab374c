"""What was loaded and what was published, and undoing either."""

from flask import Blueprint, Response, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from probant.book.catalog import read_catalog
from probant.intake.deliveries.originals import original_file
from probant.intake.deliveries.withdrawal import resume, retire, withdraw
from probant.model.errors import NotFoundError
from probant.store.event_search import search_events
from probant.web.roles import needs
from probant.web.ui import join_navigation
from probant.web.ui.addresses import paging_of
from probant.web.ui.signing import signer
from probant.web.views import service
from probant.workflows.stewardship.ledger import lapsed_with
from probant.workflows.stewardship.releases import release_summaries, roll_back
from probant.workflows.stewardship.status import read_status

blueprint = Blueprint("deliveries", __name__, url_prefix="/data")
join_navigation(blueprint, "page", "deliveries.link", order=24, group="base.data")


@blueprint.get("/deliveries")
@needs("reader")
def page() -> str:
    deliveries = read_catalog(service().workspace).deliveries[::-1]
    lapsed = lapsed_with(service().store, [one for one in deliveries if one.id == request.args.get("withdrawn")])
    return render_template(
        "deliveries.html",
        deliveries=deliveries,
        paging=paging_of(deliveries),
        status=read_status(service()),
        lapsed=lapsed,
        withdrawals={one.content()["delivery"]: one for one in search_events(service().store, ["withdrawal"])},
    )


@blueprint.get("/releases")
@needs("reader")
def releases() -> str:
    summaries = release_summaries(service().workspace)
    rollbacks = [(one.content(), one) for one in search_events(service().store, ["rollback"])]
    return render_template("releases.html", releases=summaries, rollbacks=rollbacks, paging=paging_of(summaries))


@blueprint.get("/deliveries/<delivery_id>/<int:part_no>")
@needs("reader")
def original(delivery_id: str, part_no: int) -> Response:
    workspace = service().workspace
    for delivery in read_catalog(workspace).deliveries:
        if delivery.id == delivery_id:
            path = original_file(workspace, delivery, part_no)
            name = " ".join(next(part.file for part in delivery.parts if part.part_no == part_no).split())
            return send_file(path, "application/octet-stream", as_attachment=True, download_name=name)
    raise NotFoundError("There is no such delivery.")


@blueprint.post("/deliveries/<delivery_id>/withdrawal")
@needs("steward")
def take_back(delivery_id: str) -> ResponseReturnValue:
    withdraw(service().workspace, delivery_id, user=signer(), reason=request.form.get("reason", ""))
    return redirect(url_for(".page", withdrawn=delivery_id), 303)


@blueprint.post("/sources")
@needs("steward")
def retire_or_resume() -> ResponseReturnValue:
    workspace, source = service().workspace, request.form.get("source", "")
    if request.form.get("action") == "resume":
        resume(workspace, source, user=signer())
    else:
        retire(workspace, source, user=signer(), reason=request.form.get("reason", ""))
    return redirect(url_for("loading.page"), 303)


@blueprint.post("/releases/<release_id>/rollback")
@needs("admin")
def go_back(release_id: str) -> ResponseReturnValue:
    roll_back(service(), release_id, signer(), request.form.get("reason", ""))
    return redirect(url_for(".releases"), 303)
