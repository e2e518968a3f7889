import json
import sqlite3
from contextlib import closing

import psutil
import pytest

from app.api.routes import MAX_BODY_BYTES
from app.base.instance import announced
from tests.support.process import QuickKith

TASK = {"description": "review PRs", "schedule": {"type": "once", "at": "2090-07-03T09:00"}}
GUARDED = [
    ("GET", "/da/health"),
    ("GET", "/da/schedule"),
    ("POST", "/da/schedule"),
    ("DELETE", "/da/schedule/abc"),
    ("POST", "/call/quit"),
    ("GET", "/no/such/route"),
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with QuickKith(tmp_path_factory.mktemp("served")) as kith:
        kith.serve()
        yield kith


@pytest.fixture
def served(engine):
    engine.json("restore", "--empty")
    return engine


def test_it_listens_on_loopback_alone(served):
    pid, port = announced(served.home)

    listening = [each.laddr for each in psutil.Process(pid).net_connections() if each.status == psutil.CONN_LISTEN]

    assert listening == [("127.0.0.1", port)]


def test_health_needs_no_token_and_tells_nothing_of_the_user(served):
    answer = served.http("GET", "/health", Authorization=None)

    assert (answer.status, answer.body["status"]) == (200, "ok")
    assert answer.body.keys() == {"status", "pid", "mode", "version"}
    assert answer.headers.get_content_type() == "application/json"


def test_a_route_gives_the_same_json_as_its_command(served):
    added = served.http("POST", "/da/schedule", TASK | {"tags": ["work"]})
    said = served.http("POST", "/da/schedule", {"text": "in 2 hours, remind me to call the dentist"})

    assert (added.status, said.status, said.body["description"]) == (200, 200, "call the dentist")
    assert served.http("GET", "/da/schedule").body == served.json("schedule", "list") == [said.body, added.body]
    assert served.http("GET", "/da/schedule?limit=1").body == [said.body]
    assert served.http("GET", "/da/schedule?tag=work").body == [added.body]
    assert served.http("GET", "/da/schedule?all=true").body == served.json("schedule", "list", "--all")
    assert served.http("GET", "/da/health").body == served.json("status")

    cancelled = served.http("DELETE", f"/da/schedule/{added.body['id']}")
    assert (cancelled.status, cancelled.body["status"]) == (200, "cancelled")
    assert served.json("schedule", "history") == [cancelled.body]


@pytest.mark.parametrize(("method", "path"), GUARDED)
@pytest.mark.parametrize("authorization", [None, "Bearer", "Bearer wrong", "Bearer café"])
def test_every_other_route_needs_the_token(engine, method, path, authorization):
    answer = engine.http(method, path, TASK, Authorization=authorization)

    assert (answer.status, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert "token" in answer.body["error"]


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "example.org"},
        {"Host": "localhost.example.org"},
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
    ],
    ids=json.dumps,
)
def test_a_web_page_is_refused_even_with_the_token(served, header):
    assert served.http("GET", "/health", **header).status == 403
    assert served.http("POST", "/da/schedule", TASK, **header).status == 403
    assert served.json("schedule", "list") == []


def test_its_own_names_are_not_foreign(served):
    own = f"localhost:{announced(served.home).port}"

    assert served.http("GET", "/da/schedule", Host=own, Origin=f"http://{own}").status == 200


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not JSON"),
        (b"{oops", "line 1"),
        (b"\xff\xfe\x00", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "must be a JSON object"),
        ({}, '"description" is missing'),
        ({"text": 7}, '"text"'),
        ({"text": "remind me to buy milk"}, "When"),
        ({"text": "at 5pm stretch", "tags": ["a"]}, '"text" must be the only field'),
        (TASK | {"colour": "red"}, '"colour" is not a known field'),
        (TASK | {"\ud800": 1}, ""),
        (TASK | {"schedule": {"type": "recurring", "cron": "often"}}, "often"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_gets_400_with_its_cause_and_saves_nothing(served, body, cause):
    answer = served.http("POST", "/da/schedule", body)

    assert (answer.status, list(answer.body)) == (400, ["error"])
    assert cause in answer.body["error"]
    assert served.json("schedule", "list") == []


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/da/schedule?limit=many", 400),
        ("DELETE", "/da/schedule/nope", 404),
        ("DELETE", "/da/schedule/%ff%00", 404),
        ("GET", "/da/nothing", 404),
        ("PUT", "/da/schedule", 405),
    ],
)
def test_other_mistakes_get_json_too(engine, method, path, status):
    answer = engine.http(method, path)

    assert (answer.status, list(answer.body)) == (status, ["error"])


@pytest.mark.parametrize("sent_as", [bytes, lambda body: iter([body])], ids=["whole", "chunked"])
def test_a_body_may_be_as_large_as_the_limit_and_no_larger(served, sent_as):
    body = json.dumps(TASK).encode()

    assert served.http("POST", "/da/schedule", sent_as(body.ljust(MAX_BODY_BYTES))).status == 200
    for size in (MAX_BODY_BYTES + 1, 20 * MAX_BODY_BYTES):
        answer = served.http("POST", "/da/schedule", sent_as(body.ljust(size)))
        assert (answer.status, answer.body) == (413, {"error": "The body is larger than 1 MB."})


def test_a_locked_database_gets_503_and_a_later_try_works(served):
    with closing(sqlite3.connect(served.home.database, timeout=60)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        answer = served.http("POST", "/da/schedule", TASK)

    assert (answer.status, "locked" in answer.body["error"]) == (503, True)
    assert served.http("POST", "/da/schedule", TASK).status == 200
