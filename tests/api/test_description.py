"""The OpenAPI description and the metrics, against a real server."""

import io
import json

import aiohttp
import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate
from prometheus_client.parser import text_string_to_metric_families

from app.api.calls import Calls
from app.api.routes import Routes
from app.api.server import Server
from app.api.status import status_of
from app.schedule.follow import Follow
from app.schedule.form import ActionForm, ScheduleForm, TaskForm
from app.schedule.trigger_form import AfterTaskForm, AnchorForm, EventForm, WindowForm
from tests.support.virtual import cron, once

FOLLOWED = {
    "description": "stretch",
    "schedule": {"type": "anchor", "anchor": "wake", "offset_minutes": 30, "weekdays": ["mon"]},
    "kind": "checkin",
    "gates": {"compose": "any", "gates": [{"kind": "work_day"}]},
    "completion": {"kind": "user_acknowledged"},
    "no_reply": {"max_retries": 2},
    "escalation": {"steps": [{"after_minutes": 5, "channel": "phone"}]},
    "pipeline": {"on_skip": [{"description": "walk", "after_minutes": 5}]},
    "subject": {"kind": "self"},
}


@pytest.fixture
async def http(kith):
    async def status():
        return await status_of(kith.engine, mode="serve", port=server.port)

    (calls := Calls(kith.engine)).register(status=status)
    server = Server(calls, token="token", mode="serve")
    await server.listen(0, lambda port: None)
    async with aiohttp.ClientSession(
        f"http://127.0.0.1:{server.port}", headers={"Authorization": "Bearer token"}
    ) as http:
        yield http
    await server.stop()


async def fetched(http, path):
    async with http.get(path) as answer:
        assert answer.status == 200
        return await answer.text()


def closed(schema):
    """The description lets later releases add fields. This release must have none that it does not name."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return ({"additionalProperties": False} if "properties" in schema else {}) | {
        name: {field: closed(each) for field, each in value.items()} if name == "properties" else closed(value)
        for name, value in schema.items()
    }


class Described:
    """Makes requests, and holds each request and its answer to the description."""

    def __init__(self, http, description):
        self.http, self.description, self.answered = http, closed(description), set()

    def check(self, schema, value):
        Draft202012Validator(schema | {"components": self.description["components"]}).validate(value)

    async def __call__(self, method, route, body=None, *, status=200, headers=None, id="", **query):  # noqa: A002
        operation = self.description["paths"][route][method.lower()]
        assert query.keys() <= {each["name"] for each in operation.get("parameters", ())}
        if body and status == 200:
            self.check(operation["requestBody"]["content"]["application/json"]["schema"], body)
        sent = body and io.BytesIO(json.dumps(body).encode())
        async with self.http.request(method, route.format(id=id), data=sent, params=query, headers=headers) as answer:
            text = await answer.text()
        assert answer.status == status, text
        told = operation["responses"]["200"] if status == 200 else self.description["components"]["responses"]["Error"]
        value = json.loads(text) if answer.content_type == "application/json" else text
        self.check(told["content"][answer.content_type]["schema"], value)
        self.answered.add((method, route, status))
        return value


@pytest.fixture
async def described(http):
    return Described(http, json.loads(await fetched(http, "/openapi.json")))


def operations(description):
    return {(method.upper(), route) for route, methods in description["paths"].items() for method in methods}


async def test_the_description_is_valid_and_names_every_public_route_and_every_field_of_a_task(kith, http):
    description = json.loads(await fetched(http, "/openapi.json"))
    served = {(each.method, each.path) for each in Routes(Calls(kith.engine), "serve").table()}

    validate(description)
    assert operations(description) == served - {("POST", "/call/{name}")}
    schedules = (ScheduleForm, AnchorForm, WindowForm, EventForm, AfterTaskForm)
    for name, forms in (("Task", (TaskForm, Follow)), ("Schedule", schedules), ("Action", (ActionForm,))):
        fields = description["components"]["schemas"][name]["properties"].items()
        taken = {each.rstrip("_") for form in forms for each in form.model_fields} - {"follow"}
        assert {field for field, schema in fields if not schema.get("readOnly")} == taken


async def test_every_route_answers_as_described(kith, described):
    await kith.meet()
    await kith.ask("keep in touch with Pat every two weeks")
    await kith.ask("keep in touch with Patricia Lane every month")
    await kith.until("23:30")

    for route in ("/health", "/metrics", "/openapi.json", "/da/health"):
        await described("GET", route)
    assert (await described("GET", "/da/identity", da="Wren"))["core"]["name"] == "Wren"
    assert await described("GET", "/da/diary", limit=1)
    await kith.engine.growth.opinions.add("tea", "Better than coffee")
    assert await described("GET", "/da/opinions", all="true")

    await described("POST", "/da/schedule", {"text": "remind me every weekday at 9 to stretch"})
    task = await described("POST", "/da/schedule", {"description": "bins", "schedule": cron("0 19 * * 2")})
    await described("POST", "/da/schedule", FOLLOWED)
    await kith.engine.packs.choosing.enable("daily-rhythm")
    assert len(await described("GET", "/da/schedule")) == 3
    assert {each.get("owner") for each in await described("GET", "/da/schedule", all="true")} >= {None, "pack"}
    assert (await described("DELETE", "/da/schedule/{id}", id=task["id"]))["status"] == "cancelled"

    paused = await described("POST", "/da/pause", {"text": "for 2 hours"})
    assert paused == await described("GET", "/da/pause")
    assert (paused["paused"], paused["paused_until"]) == (True, "2027-03-02T01:30:00+01:00")
    assert not (await described("DELETE", "/da/pause"))["paused"]

    merge = await described("POST", "/da/people/merge", {"keep": "Patricia Lane", "other": "Pat"})
    assert [each["name"] for each in await described("GET", "/da/people")] == ["Patricia Lane"]
    await described("DELETE", "/da/people/merge/{id}", id=merge["id"])
    assert len(await described("GET", "/da/people", search="pat")) == 2

    aside = await described("POST", "/v1/conversations", {"off_record": True})
    assert (await described("POST", "/v1/chat", {"message": "remind me at 9 to go", "conversation": aside["id"]}))[
        "task"
    ]
    assert "event: done" in await described("POST", "/v1/chat", {"message": "hello", "stream": True})
    assert described.answered == {(*each, 200) for each in operations(described.description)}


async def test_every_route_refuses_a_stranger_a_web_page_and_an_oversized_body(described):
    for method, route in operations(described.description):
        await described(method, route, id="x", status=403, headers={"Origin": "https://example.org"})
        if route != "/health":
            await described(method, route, id="x", status=401, headers={"Authorization": ""})
        if method == "POST":
            await described(method, route, {"text": "x" * 2**20}, status=413)


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/da/pause", {"text": "until the cows come home"}, 400, "time"),
        ("/da/pause", {"minutes": 5}, 400, "minutes"),
        ("/da/people/merge", {"keep": "Pat"}, 400, "other"),
        ("/da/people/merge", {"keep": "Pat", "other": "Jo"}, 404, "Pat"),
    ],
)
async def test_bad_input_names_its_cause(described, route, body, status, cause):
    assert cause in (await described("POST", route, body, status=status))["error"]
    assert not (await described("GET", "/da/pause"))["paused"]


async def test_metrics_count_what_happened_and_hold_none_of_the_users_words(kith, http):
    await kith.add("call the oncologist", once("2027-03-01T09:00"))
    coming = await kith.add("water the ferns", once("2027-03-02T09:00"))
    await kith.until("09:30")
    async with http.get("/secret-path") as answer:
        assert answer.status == 404
    await fetched(http, "/da/schedule?tag=ferns")

    text = await fetched(http, "/metrics")

    families = text_string_to_metric_families(text)
    found = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert found["kith_healthy",] == found["kith_tasks_active",] == found["kith_tasks_overdue",] == 1
    assert found["kith_next_fire_timestamp_seconds",] == coming.next_fire.timestamp()
    assert found["kith_deliveries", "desktop", "delivered"] == 1
    assert found["kith_http_requests_total", "GET", "/da/schedule", "200"] == 1
    assert found["kith_http_requests_total", "*", "", "404"] == 1
    assert not any(word in text for word in ("oncologist", "ferns", "secret"))
