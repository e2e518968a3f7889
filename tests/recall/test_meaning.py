"""Searching by meaning: the real MiniLM in its child, and a scripted endpoint behind the real SDK."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from app.base.errors import KithError
from app.memory.recall import embedder, indexing, minilm_files, searching
from app.memory.turn_store import turns
from tests.support.children import running
from tests.support.recalling import ANSWERED, KNOWN, UNANSWERED, found, note, remove, sure_of, talk
from tests.support.waiting import eventually

MANY = [f"filler number {each}" for each in range(indexing.WORTH_A_START)]


def children():
    return running("app.memory.recall.child")


def stored_vectors(kith):
    with closing(sqlite3.connect(kith.home.database)) as database:
        return [vector for (vector,) in database.execute("SELECT vector FROM recall_vectors ORDER BY key")]


async def test_what_shares_no_word_is_found_and_what_is_merely_similar_is_not_sure(kith, minilm):
    for text in KNOWN:
        await note(kith, text)
    await talk(kith, "Our kitten sleeps all day", "The train was late")

    assert await found(kith, "pets") == ["Our kitten sleeps all day"]
    assert await sure_of(kith, "who is my doctor?") == ["my physician is Dr Patel"]
    assert await found(kith, "quantum chromodynamics") == []
    assert {query: await sure_of(kith, query) for query in ANSWERED} == {q: [KNOWN[n]] for q, n in ANSWERED.items()}
    assert {query: await sure_of(kith, query) for query in UNANSWERED} == {query: [] for query in UNANSWERED}


async def test_the_model_is_started_only_when_it_is_worth_it_and_leaves_when_idle(kith, minilm, monkeypatch):
    monkeypatch.setattr(searching, "HURRIED_SECONDS", 20)
    await talk(kith, "Our kitten sleeps all day", *MANY[:20])
    await kith.engine.settled()
    assert await found(kith, "pets", hurried=True) == []
    assert children() == []

    kith.engine.recall.warm_up()
    await kith.engine.settled()
    await talk(kith, "My hamster bites")
    await kith.engine.settled()
    assert len(await found(kith, "pets", hurried=True)) == 2

    children()[0].kill()
    monkeypatch.setattr(embedder, "AFTER_A_SEARCH_SECONDS", 0.2)
    monkeypatch.setattr(embedder, "AFTER_INDEXING_SECONDS", 0.2)
    assert len(await found(kith, "pets")) == 2
    await eventually(lambda: not children(), "the child to leave")


async def test_a_search_that_is_given_up_does_not_spoil_the_next(kith, minilm):
    await note(kith, "Our kitten sleeps all day")
    await note(kith, "I drive an old Volvo")
    given_up = asyncio.ensure_future(found(kith, "pets"))
    await eventually(children, "the child to start")
    given_up.cancel()

    assert await found(kith, "car") == ["I drive an old Volvo"]


async def test_a_damaged_model_leaves_words_and_says_how_to_mend_it(kith):
    for name in (minilm_files.TOKENIZER, minilm_files.NETWORK):
        (file := minilm_files.folder() / "snapshots" / "a" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text("half")
    await note(kith, "Our kitten sleeps all day")

    assert await found(kith, "kitten") == ["Our kitten sleeps all day"]
    assert f"Delete the folder {minilm_files.folder()}" in (await kith.engine.recall.state()).problem


async def test_a_download_can_be_stopped_and_a_refused_one_says_so(kith, hub):
    shares = []
    download = asyncio.ensure_future(kith.engine.recall.download(shares.append))
    await eventually(lambda: shares and shares[-1] > 0.2, "progress")
    download.cancel()
    await asyncio.wait([download])
    assert (children(), (await kith.engine.recall.state()).downloaded) == ([], False)

    hub["down"] = True
    with pytest.raises(KithError, match="could not be downloaded"):
        await kith.engine.recall.download()


async def test_a_forgotten_question_leaves_the_vector_of_its_answer_too(kith, provider):
    secret, _ = await talk(kith, "Is zqxjkv contagious?", "Not at all")
    await kith.engine.recall.catch_up()
    assert "Is zqxjkv contagious? Not at all" in provider.embedded
    before = stored_vectors(kith)

    await remove(kith, turns, secret.id)
    assert (len(before), stored_vectors(kith)) == (2, [])
    await kith.engine.recall.catch_up()
    assert provider.embedded[-1] == "Not at all"


async def test_a_question_forgotten_while_it_is_being_embedded_is_not_kept(kith, provider, monkeypatch):
    secret, _ = await talk(kith, "Is zqxjkv contagious?", "Not at all")
    embed = kith.engine.gateway.embed

    async def forgetting(texts, *, model):
        await remove(kith, turns, secret.id)
        return await embed(texts, model=model)

    monkeypatch.setattr(kith.engine.gateway, "embed", forgetting)
    await kith.engine.recall.catch_up()

    [vector] = stored_vectors(kith)
    assert sum(map(bool, vector)) == len(["not", "at", "all"])


async def test_another_model_is_indexed_in_the_background_and_after_a_restart(kith, provider, monkeypatch):
    monkeypatch.setattr(indexing, "EMBEDDED_AT_ONCE", 10)
    await talk(kith, "Our kitten sleeps all day", *MANY, *MANY)
    await kith.engine.settled()
    assert (await kith.engine.recall.state()).embedded == 97
    embed, reached = kith.engine.gateway.embed, asyncio.Event()

    async def stalling(texts, *, model):
        if len(provider.embedded) > 20 and texts[0] in MANY:
            reached.set()
            await asyncio.Future()
        return await embed(texts, model=model)

    provider.embedded.clear()
    monkeypatch.setattr(kith.engine.gateway, "embed", stalling)
    await kith.engine.settings.change({"recall.provider_model": "second"})
    await reached.wait()
    assert (await found(kith, "kitten"))[0] == "Our kitten sleeps all day"
    assert (await kith.engine.recall.state()).embedded == 20

    await kith.stop()
    provider.embedded.clear()
    await kith.start()
    state = await kith.engine.recall.state()
    assert (state.model, state.embedded, len(provider.embedded)) == ("second", 97, 77 + len(embedder.UNRELATED))


async def test_a_hurried_search_asks_no_server_and_an_outage_leaves_words(kith, provider):
    await note(kith, "Our kitten sleeps all day")
    assert await found(kith, "kitten", hurried=True)
    assert provider.embedded == []

    provider.pages["/v1/embeddings"] = {"data": []}
    assert await found(kith, "kitten")
    assert (await kith.engine.recall.state()).problem
    del provider.pages["/v1/embeddings"]
    state = await kith.engine.recall.catch_up()
    assert (state.problem, state.embedded) == (None, 1)


async def test_local_only_keeps_the_texts_from_a_hosted_endpoint(kith, provider):
    await provider.connect(kith, priced=True, local_only=True)
    await note(kith, "Our kitten sleeps all day")

    assert await found(kith, "kitten")
    assert provider.embedded == []
    assert "local" in (await kith.engine.recall.state()).problem.lower()
