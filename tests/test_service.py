from contextlib import closing

from probant.service import Service


def test_a_refused_follow_up_replays_after_the_answer_that_it_followed(demo_workspace):
    service = Service(demo_workspace)
    with closing(service.store):
        first = service.ask("Top 5 counterparties", user="ana")
        alone, after = (service.ask("excluding them", user="ana", follows=one) for one in (None, first.id))
        assert alone.refusal.code != after.refusal.code
        assert "follows" not in alone.as_json() and after.as_json()["follows"] == first.id
        assert service.replay(alone.id).matches and service.replay(after.id).matches
