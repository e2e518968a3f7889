"""Fitting the weights of the ranking, and what each sign is worth on a conversation that the fit has not seen."""

import asyncio
from collections.abc import Sequence
from operator import mul
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from app.base.clock import SystemClock
from app.base.home import Home
from app.base.settings import Settings
from app.engine import Engine
from app.memory.recall import lookup
from app.memory.recall.ranking import WEIGHTS, Signs, rank_turns
from app.memory.recall.tables import entries
from app.memory.turn_store import turns
from benchmarks.recall import HITS, Conversation
from benchmarks.report import Report

STEPS, RESTRAINT = 12, 0.05
TOGETHER = {
    "all of meaning": ("meaning", "meaning_close_by"),
    "all of words": ("words", "words_in_question_before", "words_close_by", "words_in_wide_window"),
    "all of the neighbours": ("words_in_question_before", "words_close_by", "words_in_wide_window", "meaning_close_by"),
    "all of time": ("in_period", "soon_after_period", "tells_when"),
}
Floats = NDArray[np.float64]


class Case(NamedTuple):
    """A question, with a row for each turn that the real search weighed."""

    signs: Floats
    standing: Floats
    """The part of the score that is not fitted."""
    worth: Floats
    """Its share of the evidence."""


async def cases_of(home: Path, conversation: Conversation) -> list[Case]:
    engine, cases = Engine(Home.at(home), Settings(), SystemClock(), []), []
    try:
        searching, context = await engine.recall.loaded(), engine.here.context()
        named = select(entries.c.key, turns.c.ref).join(turns, turns.c.seq == entries.c.turn)
        refs = dict(await engine.database.read(lambda tx: tx.execute(named).all()))
        for question in conversation.questions:
            leads, likeness = await searching.gather(question["query"], context, limit=HITS)
            said = await engine.database.read(lambda tx, of=(leads, likeness): lookup.turns_said(tx, *of, None))
            ranked = rank_turns(leads.question, leads.turns.terms, said, likeness, context.now)
            evidence = set(question["evidence"])
            cases.append(
                Case(
                    np.array([each.signs for each in ranked], float).reshape(-1, len(WEIGHTS)),
                    np.array([each.score - sum(map(mul, each.signs, WEIGHTS)) for each in ranked]),
                    np.array([(refs[each.key] in evidence) / len(evidence) for each in ranked]),
                )
            )
    finally:
        await engine.stop()
    return cases


def fitted(cases: Sequence[Case], used: Floats) -> Floats:
    """Makes the evidence likeliest under a softmax of the scores, by Newton's method with short steps."""
    weights = np.zeros(len(used))
    for step in range(STEPS):
        slope, curve = -RESTRAINT * weights, RESTRAINT * np.eye(len(used))
        for signs, standing, worth in (case for case in cases if case.worth.any()):
            scores = (kept := signs * used) @ weights + standing
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            centred = kept - chances @ kept
            slope += worth @ centred
            curve += worth.sum() * (centred.T * chances) @ centred
        weights += min(1, 0.15 * (step + 1)) * np.linalg.solve(curve, slope)
    return weights


def held_out(groups: Sequence[Sequence[Case]], *without: str) -> float:
    """Recall at 10 in per cent, with each conversation ranked by weights that were fitted on the others."""
    used, shares = np.array([name not in without for name in Signs._fields], float), []
    for group in groups:
        weights = fitted([case for other in groups if other is not group for case in other], used)
        shares += [case.worth[np.argsort(-case.signs @ weights - case.standing)[:HITS]].sum() for case in group]
    return 100 * float(np.mean(shares))


def fit_and_report(report: Report, homes: dict[Path, Conversation], *, at_least: float) -> None:
    groups = [asyncio.run(cases_of(home, conversation)) for home, conversation in homes.items()]
    cases = [case for group in groups for case in group]
    print("Fitted on all:", *(f"{weight:.1f}" for weight in fitted(cases, np.ones(len(WEIGHTS)))))
    report.figure("Evidence among all that was weighed", 100 * float(np.mean([c.worth.sum() for c in cases])), "%")
    report.figure("Kith, with each conversation held out of the fit", held_out(groups), "%", at_least=at_least)
    for name, signs in ({sign.replace("_", " "): (sign,) for sign in Signs._fields} | TOGETHER).items():
        report.figure(f"  without {name}", held_out(groups, *signs), "%")
