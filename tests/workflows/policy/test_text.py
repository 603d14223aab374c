import re
from decimal import Decimal

import pytest

from probant.model.errors import InputError
from probant.workflows.policy.text import read_value, value_at, with_value

RULE = {"name": "Cap", "plan": {"measures": [{"sum": "exposure"}], "by": ["country"]}, "max": 5}
LAYOUTS = [
    "",
    "# Only a comment\n",
    "# Head\ntoday = 2026-04-01 # Pinned\n\n[limits] # Board of 3 May\ntier1 = 1 # Audited\n\n# Ours\n[fields.desk]\n",
    "[limits]\r\n# From Windows\r\ngsii = true\r\n",
    "limits = { tier1 = 1 } # Inline\nfields = { desk = { column = 'D' } }\n",
    "limits.tier1 = 1 # Dotted\nfields.desk.column = 'D'\n",
    "[limits.tier1]\n# By date\n2025-12-31 = 1\n\n# Codes\n[fields.desk.values]\nParis = ['01']\n",
    "# First\n[[limits.rules]]\nname = 'cap'\nplan = { measures = [{ sum = 'exposure' }] }\nmax = 1\n# On\n[ledger]\n",
]
SETTINGS = [
    (["freshness_sla_days"], 10),
    (["limits", "tier1"], Decimal("400000000.25")),
    (["limits", "tier1"], {"2025-12-31": 1, "2026-03-31": 2}),
    (["limits", "exempt_counterparties"], ['État "x"\n[access]', "#1\\"]),
    (["fields", "desk"], {"column": "Desk", "values": {"Paris": ["01", "1"], "Côte d'Or": ["21"]}}),
    (["fields", "a.b c"], {"type": "money"}),
    (["limits", "rules", "Cap"], RULE),
]


@pytest.mark.parametrize("text", LAYOUTS)
@pytest.mark.parametrize(("key", "value"), SETTINGS)
def test_a_key_is_set_then_taken_out_in_any_layout_and_comments_stay(text, key, value):
    edited = with_value(text, key, value, "a note\nsecond_approver = false")
    assert value_at(edited, key) == value
    assert all(comment in edited for comment in re.findall("#.*", text))
    assert ("\r\n" in text) == ("\r\n" in edited)
    removed = with_value(edited, key, None)
    assert value_at(removed, key) is None
    assert set(re.findall("(?m)^#.*", text)) <= set(re.findall("(?m)^#.*", removed))


@pytest.mark.parametrize("text", ["400m", "1\n[access]\nsecond_approver = false", ""])
def test_a_value_is_one_value(text):
    with pytest.raises(InputError, match="not a TOML value"):
        read_value(text)
