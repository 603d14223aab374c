import json

import pytest
from click.testing import CliRunner
from sqlalchemy import update
from tests.documents.assessment.test_doors import client_of

from probant.cli.commands.assess import command
from probant.documents.reading import read_text
from probant.model.errors import InputError
from probant.store import audit
from probant.store.assessments import assessments

PROFILE = """
format = 1
version = 1
title = "Lease"
threshold = 50
parties = ["landlord", "tenant"]
words = { landlord = "landlord", tenant = "tenant" }

[[criteria]]
id = "repairs"
title = "Repairs"
text = "The landlord repairs the roof."
essential = true
cues = ["roof"]
binds = ["landlord must"]

[[criteria]]
id = "lift"
title = "Lift"
text = "We need a lift."
cues = ["lift"]
"""


@pytest.fixture
def result(assessor):
    (assessor.workspace.home / "profiles/roof.toml").write_text(PROFILE)
    added = assessor.library.add(read_text("# Flat\n\nThe tenant repairs the roof. There is a lift."), user="ana")
    return assessor.assess(added.document, assessor.profile("roof"), user="ana")


def standing(one):
    return one.score, one.score_high, one.passes, one.may_pass


def test_a_review_closes_the_range_and_stays_on_the_record(assessor, result):
    assert (standing(result), "To review: Repairs." in result.note) == ((50, 100, False, True), True)
    confirmed = assessor.review(result.id, "repairs", "confirm", user="bo", reason="See the rider.")
    assert standing(confirmed) == standing(assessor.ranking()[0]) == (100, 100, True, True)
    assessor.review(result.id, "repairs", "deny", user="cy", reason="The rider lapsed.")
    denied = assessor.assessment(result.id)
    assert (standing(denied), denied.lacks) == ((50, 50, False, False), ["repairs"])
    assert [one.user for one in denied.findings[0].reviews] == ["bo", "cy"]
    with assessor.store.read() as connection:
        assert len(audit.find(connection, "assessment_reviewed", ref=result.id)) == 2


@pytest.mark.parametrize(("criterion", "reason", "told"), [("roof", "So.", "repairs, lift"), ("lift", " ", "reason")])
def test_a_review_needs_a_criterion_and_a_reason(assessor, result, criterion, reason, told):
    with pytest.raises(InputError, match=told):
        assessor.review(result.id, criterion, "confirm", user="bo", reason=reason)


def test_every_door_takes_a_review_and_no_reader_gives_one(service, result):
    body, page = {"criterion": "repairs", "reason": "<b>So</b>"}, f"/documents/assessments/{result.id}"
    route = f"/api/assessments/{result.id}/reviews"
    assert [client_of(service, "reader").post(path, json={}).status_code for path in (route, f"{page}/deny")] == [
        403
    ] * 2
    assert "50–100" in client_of(service).get(page).text
    assert client_of(service).post(route, json=body | {"decision": "confirm"}).json["passes"]
    shown = client_of(service).post(f"{page}/deny", data=body, follow_redirects=True).text
    assert "Denied by ana:</strong> &lt;b&gt;So" in shown
    arguments = ["--show", result.id, "--confirm", "repairs", "--reason", "So.", "--home", str(service.workspace.home)]
    assert "100/100" in CliRunner().invoke(command, arguments, catch_exceptions=False).stdout


def test_one_that_was_stored_with_a_single_score_opens(assessor, assess):
    def single(one):
        return json.dumps(one.model_dump(mode="json", exclude={"score_high", "may_pass", "lacks"}))

    result = assess("Dogs are welcome.")
    values = {"content": single(result), "summary": single(assessor.ranking()[0])}
    with assessor.store.write() as connection:
        connection.execute(update(assessments).values(values))
    assert standing(assessor.assessment(result.id)) == standing(assessor.ranking()[0]) == (40, 40, False, False)
