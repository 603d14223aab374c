"""Results as JUnit XML, which CI services show case by case."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from probant.store.files import write_atomically

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Outcome(NamedTuple):
    group: str
    name: str
    failure: str | None


def write_junit(path: Path, outcomes: Sequence[Outcome]) -> None:
    counts = {"tests": str(len(outcomes)), "failures": str(sum(bool(one.failure) for one in outcomes)), "errors": "0"}
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", {"name": "probant eval", **counts})
    for one in outcomes:
        case = ElementTree.SubElement(suite, "testcase", classname=one.group, name=one.name)
        if one.failure:
            ElementTree.SubElement(case, "failure", message=one.failure.partition("\n")[0]).text = one.failure
    ElementTree.indent(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, "unicode"))
    write_atomically(path, f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n')
