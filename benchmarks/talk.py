"""What "hello" sends to a model, and how long Kith holds back a reply's first token."""

import argparse
import http.client
import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from app.api.client import Running, find_engine
from app.base.home import Home
from app.base.instance import announced, stored_token
from benchmarks.report import PEERS, Lacking, Report, percentile
from benchmarks.running import pss_megabytes, running_kith
from tests.support.scripted_model import ScriptedModel
from tests.support.scripted_wire import Arrived

TOKENISER = "HuggingFaceTB/SmolLM2-135M-Instruct"
MOST_TOKENS, MOST_MILLISECONDS = 1500, 50
WARM_UP_TURNS = 3
# A person does not answer at once, so what follows a reply in the background is over by then.
PAUSE_SECONDS = 0.2
REPLY = "Otters live along rivers and coasts, where they hunt fish and crabs, and keep warm in their dense fur. " * 3


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bench talk")
    parser.add_argument("--turns", type=int, default=30, help="how many are timed in each case")
    parser.add_argument("--exchanges", type=int, default=300, help="how many a long conversation holds")
    given, report = parser.parse_args(arguments), Report()
    try:
        tokeniser = Tokenizer.from_file(hf_hub_download(TOKENISER, "tokenizer.json", token=False))
    except OSError as error:
        raise Lacking(f"The tokeniser of {TOKENISER} could not be downloaded.") from error
    for provider, priced in (("openai", False), ("anthropic", True)):
        with talking(provider, priced=priced) as (kith, model):
            kith.call("ask", {"text": "hello"})
            hello = model.requests[0]
            tokens = len(tokeniser.encode(prompt_of(hello)).ids)
            name = f'"hello" to {provider}, with {len(hello.tools)} tools'
            report.figure(name, tokens, "tokens", at_most=MOST_TOKENS, beside=PEERS["hello"])
            for place in range(WARM_UP_TURNS):
                kith.call("ask", {"text": question(place)})
            name = f"{'Priced' if priced else 'Free'} model"
            report_added(report, f"{name}, empty conversation", kith, model, given.turns, afresh=True)
            for place in range(given.exchanges):
                kith.call("ask", {"text": question(place)})
            report_added(report, f"{name}, {given.exchanges} exchanges", kith, model, given.turns, afresh=False)
            memory = pss_megabytes(announced(kith.home).pid)
            report.figure(f"kith serve afterwards, with {provider}'s SDK (PSS)", memory, "MB", beside=PEERS["memory"])
    return report.status


@contextmanager
def talking(provider: str, *, priced: bool) -> Iterator[tuple[Running, ScriptedModel]]:
    with tempfile.TemporaryDirectory() as folder, ScriptedModel() as model:
        model.respond = lambda _: REPLY
        Path(folder, "config.toml").write_text("[api]\nport = 0\n" + model.toml(provider, priced, daily_budget=100.0))
        with running_kith(Path(folder), "serve"):
            kith = find_engine(Home.at(Path(folder)))
            assert kith is not None
            kith.call("interview", {"answers": {"principal": "Sam", "name": "Wren"}})
            yield kith, model


def prompt_of(request: Arrived) -> str:
    """The system text, the messages, and the tools' schemas as the JSON that was sent."""
    return f"{request.text}\n{json.dumps(request.body['tools'], separators=(',', ':'))}"


def question(place: int) -> str:
    return f"what else is there to know about otters, beyond fact number {place}?"


def report_added(report: Report, name: str, kith: Running, model: ScriptedModel, turns: int, *, afresh: bool) -> None:
    added, token = [], {"Authorization": f"Bearer {stored_token(kith.home)}"}
    for place in range(turns):
        conversation = json.loads(kith.call("chat.aside", {}))["id"] if afresh else None
        time.sleep(PAUSE_SECONDS)
        body = {"message": question(place), "conversation": conversation, "stream": True}
        through_kith = first_token(kith.port, "/v1/chat", body, token)
        time.sleep(PAUSE_SECONDS)
        sent = next(each for each in reversed(model.requests) if each.tools)
        wire = {name: value for name, value in sent.headers.items() if name == "anthropic-version"}
        directly = first_token(model.port, "/v1/messages" if wire else "/v1/chat/completions", sent.body, wire)
        added.append(through_kith - directly)
    report.figure(f"{name}: added, median", median(added), "ms", at_most=MOST_MILLISECONDS)
    report.figure(f"{name}: added, 90th percentile", percentile(added, 90), "ms")


def first_token(port: int, path: str, body: dict[str, object], headers: dict[str, str]) -> float:
    """Milliseconds from connecting until the reply's first word."""
    sent, began = json.dumps(body), time.perf_counter()
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", path, sent, headers)
        answer = connection.getresponse()
        for line in answer:
            if line.startswith(b"data:") and REPLY.split()[0].encode() in line:
                milliseconds = (time.perf_counter() - began) * 1000
                answer.read()
                return milliseconds
    raise RuntimeError(f"{path} answered {answer.status}, with no reply.")
