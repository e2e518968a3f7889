import pytest

from app.when.read import read
from benchmarks.reading import OWN_SENTENCES, by_kith, own_cases

ROUNDS = sorted(OWN_SENTENCES.glob("*.txt"))
MISREAD = set((OWN_SENTENCES / "misread.list").read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize("path", ROUNDS, ids=lambda path: path.stem)
def test_the_sentences_are_read_as_labelled(path):
    cases = own_cases(path)
    missed = {case.text for case in cases if case.verdict(by_kith(case)) != "right"}
    assert missed == MISREAD & {case.text for case in cases}


def test_every_assumption_has_an_alternative():
    cases = [case for path in ROUNDS for case in own_cases(path)]
    assumed = [each for case in cases for each in read(case.text, case.context).assumed]

    assert assumed
    assert [each.text for each in assumed if len(each.options) < 2] == []


def test_half_typed_text_marks_only_what_is_there():
    for case in own_cases(ROUNDS[0])[::5]:
        for typed in range(len(case.text)):
            spans = read(case.text[:typed], case.context).spans
            assert all(0 <= start < end <= typed for start, end in spans)
