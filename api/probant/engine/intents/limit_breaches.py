"""Who is, or may be, over the bank's own limit."""

from collections.abc import Iterable

from probant.engine.compiler.queries import run
from probant.engine.compiler.scope import Scope
from probant.engine.compiler.totals import total_of
from probant.engine.figures import count_figure, subject_figure
from probant.engine.fitness import unfit_subjects
from probant.engine.intent import Check, Findings, Intent, Trail, stated_list, subject_of
from probant.engine.notices import NAMED_AT_MOST, names_notice, notice
from probant.engine.refusal import Refused
from probant.engine.request import LIST_LENGTH, Request
from probant.model.answer import Figure


class LimitBreaches(Intent):
    def retrieve(self, request: Request) -> Findings:
        book, scope = request.book, request.scope
        (coverage,) = run(book, "limit_coverage")
        if coverage["unlimited"] and not (coverage["limited"] or book.policy.limits.rules):
            raise Refused("no_data", request.words.say("refusal.no_limit"))
        rows = run(book, "limit_breaches", scope=scope, level=request.level, n=LIST_LENGTH)
        breaches, matches = (rows[0]["breaches"], rows[0]["matches"]) if rows else (0, 0)
        rows = sorted(rows, key=lambda row: (-row["value"], row["name"]))
        listed = {row["subject_no"]: subject_figure(request, row) for row in rows}
        counts = [
            count_figure("count", count, request.level, status)
            for status, count in (("breach", breaches), ("undetermined", matches - breaches))
            if matches
        ]
        findings = Findings([*listed.values(), *counts], total_of(book, scope), matches > len(rows), listed=listed)
        if coverage["unlimited"]:
            findings.warnings.append(notice(request, "no_limit", coverage["unlimited"]))
        if not scope.filters:  # Silence would pass them for within.
            unfit = unfit_subjects(book, request.reference_day).values()
            unjudged = [one for one in unfit if (one["level"], one["status"]) == (request.level, "within")]
            findings.warnings += names_notice(request, "unfit_subjects", unjudged)
        if request.level == "counterparty":
            groups = run(book, "groups_over", scope=scope, n=NAMED_AT_MOST + 1)
            findings.warnings += names_notice(request, "group_over_limit", groups)
        return findings

    def crosscheck(self, request: Request, findings: Findings) -> Iterable[Check]:
        (row,) = run(request.book, "listed_total", level=request.level, numbers=tuple(findings.listed))
        yield sum(figure.value for figure in findings.listed.values()), row["value"]

    def state(self, request: Request, findings: Findings) -> Iterable[str]:
        if not findings.figures:
            yield request.words.say(
                f"limit_breaches.none_{request.level}" if findings.others else "limit_breaches.none"
            )
        for count in findings.named("count"):
            if count.value:
                yield request.words.counted(f"limit_breaches.{count.subject}_{request.level}", count.value)
                subjects = [figure for figure in findings.listed.values() if figure.status == count.subject]
                yield from stated_list(request, subjects, all_verdicts=True)
            elif count.subject == "breach":
                is_clear = all(one.status != "breach" for one in findings.others)
                yield request.words.say(f"limit_breaches.none_for_certain{'' if is_clear else '_here'}")

    def trail(self, request: Request, figure: Figure) -> Trail:
        if subject := subject_of(request, figure):
            return Trail(Scope((subject.people,)))
        rows = run(request.book, "limit_breaches", scope=request.scope, level=request.level, n=2**31)
        keys = (row["counterparty_key"] for row in rows if row["status"] == figure.subject)
        return Trail(Scope((request.binder.people(keys, request.binder.field(request.level), request.book),)))
