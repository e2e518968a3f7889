"""How much of what answers a question is among the first ten hits, beside FTS5; and how fast an import is."""

import json
import os
import re
import sqlite3
import subprocess
import time
from argparse import ArgumentParser
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from app.memory.recall import minilm_files
from app.memory.recall.words import STOP_WORDS
from benchmarks.report import Lacking, Report
from benchmarks.running import KITH

HITS = 10
POINTS_ABOVE_FTS5 = 10
TURNS_A_SECOND = 100
NEIGHBOURS_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class Conversation:
    file: Path
    turns: list[dict[str, Any]]
    questions: list[dict[str, Any]]

    def shares(self, found: list[list[str]]) -> list[float]:
        """Of each question's evidence, given the refs that were found for it."""
        wanted = [set(question["evidence"]) for question in self.questions]
        return [len(evidence & set(refs[:HITS])) / len(evidence) for evidence, refs in zip(wanted, found, strict=True)]


def conversations_in(folder: Path) -> list[Conversation]:
    def lines(file: Path) -> list[dict[str, Any]]:
        return [json.loads(line) for line in file.read_text().split("\n") if line]

    return [
        Conversation(file, lines(file), lines(file.with_name(file.name.replace("-turns", "-questions"))))
        for file in sorted(folder.glob("*-turns.jsonl"))
    ]


def by_fts5(conversation: Conversation) -> list[list[str]]:
    """BM25 with stemming and stop words, over each turn with its speaker, its date and its two neighbours."""
    turns, found = conversation.turns, []
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE turns USING fts5(own, beside, tokenize='porter unicode61')")
        for place, turn in enumerate(turns):
            around = turns[max(0, place - 1) : place] + turns[place + 1 : place + 2]
            beside = " ".join(each["text"] for each in around if each["conversation"] == turn["conversation"])
            own = f"{datetime.fromisoformat(turn['at']):%d %B %Y} {turn['speaker']}: {turn['text']}"
            database.execute("INSERT INTO turns (rowid, own, beside) VALUES (?, ?, ?)", (place, own, beside))
        best = f"SELECT rowid FROM turns(?) ORDER BY bm25(turns, 1, {NEIGHBOURS_WEIGHT}) LIMIT {HITS}"
        for question in conversation.questions:
            words = [f'"{word}"' for word in re.findall(r"\w+", question["query"].lower()) if word not in STOP_WORDS]
            found.append([turns[place]["ref"] for (place,) in database.execute(best, (" OR ".join(words) or '""',))])
    return found


def kith(home: Path, *arguments: str, feed: str = "") -> str:
    env = os.environ | {"KITH_HOME": str(home)}
    return subprocess.run([KITH, *arguments], env=env, input=feed, check=True, capture_output=True, text=True).stdout


def by_kith(home: Path, conversation: Conversation) -> list[list[str]]:
    feed = "".join(json.dumps({"query": question["query"]}) + "\n" for question in conversation.questions)
    return [
        [hit["ref"] for hit in json.loads(line)] for line in kith(home, "recall", "--batch", feed=feed).splitlines()
    ]


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(prog="bench recall", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds N-turns.jsonl, and N-questions.jsonl of {query, evidence}")
    parser.add_argument("--fit", action="store_true", help="also fit the weights, and leave out each sign in turn")
    given = parser.parse_args(arguments)
    if not (conversations := conversations_in(given.folder)):
        raise Lacking(f"{given.folder} holds no file named N-turns.jsonl.")
    if not minilm_files.files():
        raise Lacking("It needs the embedding model: run `kith embeddings download`.")
    report, baseline, words, both, importing, computing = Report(), [], [], [], 0.0, 0.0
    with TemporaryDirectory() as scratch:
        homes = [Path(scratch, str(place)) for place in range(len(conversations))]
        for home, each in zip(homes, conversations, strict=True):
            began, before = time.monotonic(), sum(os.times()[2:4])
            kith(home, "history", "import", str(each.file))
            importing += time.monotonic() - began
            computing += sum(os.times()[2:4]) - before
            baseline += (theirs := each.shares(by_fts5(each)))
            both += (ours := each.shares(by_kith(home, each)))
            (home / "config.toml").write_text('[recall]\nembeddings = "off"\n')
            words += each.shares(by_kith(home, each))
            (home / "config.toml").unlink()
            report.figure(f"{each.file.name}: above FTS5", 100 * (fmean(ours) - fmean(theirs)), "points")
        report.figure(f"Recall at 10 over {len(both)} questions: FTS5", 100 * fmean(baseline), "%")
        report.figure("Kith, by words alone", 100 * fmean(words), "%", at_least=round(100 * fmean(baseline), 1))
        least = round(100 * fmean(baseline) + POINTS_ABOVE_FTS5, 1)
        report.figure("Kith, with MiniLM", 100 * fmean(both), "%", at_least=least)
        speed = sum(len(each.turns) for each in conversations) / importing
        report.figure("Import with embeddings, start-up included", speed, "turns/s", at_least=TURNS_A_SECOND)
        report.figure("  for each second of processor time", speed * importing / computing, "turns")
        if given.fit:
            from benchmarks.recall_fit import fit_and_report

            fit_and_report(report, dict(zip(homes, conversations, strict=True)), at_least=least)
    return report.status
