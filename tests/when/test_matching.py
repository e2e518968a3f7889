import pytest

from app.when.matching import best_matches, stems

TASKS = [
    "take my pills",
    "buy pills",
    "Dentist appointment",
    "review the PR",
    "take vitamin D",
    "take vitamin A",
    "call Mum",
    "call the bank",
    "Ölwechsel",
    "paid the nanny?",
    "water the strawberries",
    "go running",
    "print CVs",
]


@pytest.mark.parametrize(
    ("subject", "found"),
    [
        ("took my pills", ["take my pills"]),
        ("the dentist", ["Dentist appointment"]),
        ("PR review", ["review the PR"]),
        ("pills", ["take my pills", "buy pills"]),
        ("call", ["call Mum", "call the bank"]),
        ("called mum", ["call Mum"]),
        ("took vitamin A", ["take vitamin A"]),
        ("ÖLWECHSEL", ["Ölwechsel"]),
        ("pay", ["paid the nanny?"]),
        ("watered the strawberry", ["water the strawberries"]),
        ("went running", ["go running"]),
        ("the CV", ["print CVs"]),
        ("PRs", ["review the PR"]),
        ("took vitamin C", []),
        ("took my heart pills", []),
        ("called Dad", []),
        ("the", []),
        ("", []),
    ],
)
def test_which_task_is_meant(subject, found):
    assert [TASKS[place] for place in best_matches(subject, TASKS)] == found
    # SQLite's LIKE folds the case of ASCII only, as bytes do.
    assert all(any(stem.encode() in task.encode().lower() for stem in stems(subject)) for task in found)


def test_a_word_that_two_tasks_share_is_a_question_even_if_one_has_fewer_words():
    assert best_matches("dentist", ["Dentist appointment", "call the dentist"]) == [0, 1]
