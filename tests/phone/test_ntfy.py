"""Against a real ntfy server, and a scripted one for what that cannot be made to do."""

from datetime import timedelta

import pytest

from app.base.errors import BadInput, KithError
from app.delivery.phone.topic import address_of, topic_at
from tests.support.certificates import Authority
from tests.support.ntfy import Topic, running_ntfy
from tests.support.scripted_web import ScriptedWeb
from tests.support.virtual import once

ACCEPTED = {"id": "abc", "event": "message"}
TOKEN = "tk_" + "s3cret" * 4 + "abcde"
HASH = "$2a$10$" + "a" * 53


async def test_a_reminder_reaches_the_topic_and_is_cleared_when_it_is_done(kith, connect, topic):
    await connect(topic.address)
    reply = await kith.ask("nag me on my phone at 9am to take my pills")
    await kith.until("09:01")
    await kith.press("Done")

    rung, cleared = topic.events()
    assert "Also sent to your phone" in reply
    assert (rung["title"], rung["priority"]) == ("take my pills", 5)
    assert (cleared["event"], cleared["sequence_id"]) == ("message_clear", rung["id"])


@pytest.mark.parametrize("text", ["Tschüß 💊 买牛奶", 'a "b" \\n {{.c}} <b>', "=?UTF-8?B?aGk=?=", "X-Delay: 1h"])
async def test_text_stays_text(kith, connect, topic, text):
    await connect(topic.address)
    await kith.add(f"{text}\nPriority: 1", once("2027-03-01T09:00"), channels=["ntfy"])
    await kith.until("09:01")

    [rung] = topic.rung
    assert rung["title"].replace("\u200b", "").startswith(text)
    assert rung["priority"] == 3


async def test_a_long_result_is_split_and_buzzes_once(kith, connect, topic):
    await connect(topic.address)
    await kith.engine.settings.change({"phone.follow": "always"})
    await kith.engine.messages.notify("Report\n" + (body := '"💊💊💊💊" ' * 280).strip())
    await kith.engine.settled()

    assert [(each["title"], each["priority"]) for each in topic.rung] == [("Report (1/2)", 3), ("Report (2/2)", 2)]
    assert " ".join(each["message"] for each in topic.rung) == body.strip()


async def test_a_token_opens_a_closed_server_and_is_repeated_nowhere(kith, add, tmp_path, caplog):
    access = ("--auth-file", tmp_path / "users.db", "--auth-default-access", "read-only")
    with running_ntfy(
        tmp_path, *access, "--auth-users", f"sam:{HASH}:admin", "--auth-tokens", f"sam:{TOKEN}"
    ) as server:
        topic = Topic(server)
        with pytest.raises(KithError, match=r"127.0.0.1 refused access \(401\)") as refused:
            await add(address_of(server, topic.name, TOKEN[:-1] + "x"))
        assert kith.engine.settings.now.channels == ()
        await add(address_of(server, topic.name, TOKEN))
        assert [each["title"] for each in topic.rung] == ["A test from Kith"]
    await kith.add("stretch", once("2027-03-01T09:00"), channels=["mine"])
    await kith.until("09:00:01")

    said = f"{refused.value} {caplog.text} {await kith.inbox()} {await kith.engine.phone.setup.standing()}".encode()
    assert said.count(b"127.0.0.1 cannot be reached") == 3
    for kept in (said, *(path.read_bytes() for path in kith.home.data.rglob("*") if path.is_file())):
        assert b"s3cret" not in kept
        assert topic.name.encode() not in kept


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [({"Retry-After": 300}, 300), ({"Retry-After": "Mon, 01 Mar 2027 08:02:00 GMT"}, 120), ({}, 60)],
)
async def test_a_rate_limit_is_obeyed(kith, connect, routes, headers, seconds):
    with ScriptedWeb(lambda _: (429, {}, headers) if len(web.asked) == 1 else (200, ACCEPTED)) as web:
        await connect(f"{web.url}/topic")
        await kith.add("stretch", once("2027-03-01T09:00"), channels=["phone"])
        await kith.until(kith.at("09:00") + timedelta(seconds=seconds - 1))
        assert (len(web.asked), "limiting messages" in (await routes())["ntfy"]) == (1, True)
        await kith.until(timedelta(seconds=1))

        assert (await routes())["ntfy"] == "delivered"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, "<html>Sign in to the Wi-Fi</html>"), "did not answer as ntfy does"),
        ((302, "", {"Location": "/elsewhere"}), r"did not accept the message \(302\)"),
        ((502, ""), "answered with the error 502. Try again later."),
    ],
)
async def test_what_is_no_answer_of_ntfy_is_no_delivery(add, answer, cause):
    with ScriptedWeb(lambda _: answer) as web, pytest.raises(KithError, match=cause):
        await add(f"{web.url}/topic")
    assert len(web.asked) == 1


async def test_the_certificate_is_checked(add, tmp_path, monkeypatch):
    with ScriptedWeb(lambda _: (200, ACCEPTED), authority := Authority(tmp_path)) as web:
        with pytest.raises(KithError, match="is not trusted"):
            await add(f"{web.url}/behind/proxy/topic")
        monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
        await add(f"{web.url}/behind/proxy/topic")

    assert [each.path for each in web.asked] == ["/behind/proxy/"]


@pytest.mark.parametrize(
    "address",
    ["https://ntfy.sh", "https://ntfy.sh/hidden words", "http://ntfy.sh/hidden", "ftp://x/hidden", "https://[/hidden"],
)
def test_a_bad_address_is_refused_without_being_repeated(address):
    with pytest.raises(BadInput) as refused:
        topic_at(address)
    assert "hidden" not in str(refused.value)


@pytest.mark.parametrize("address", [" ntfy.sh/abc/ ", "http://192.168.1.4:8080/abc", "http://nas.lan/abc?x=1"])
def test_an_address_is_read_as_people_write_it(address):
    assert topic_at(address).name == "abc"


async def test_a_missing_address_is_named_by_the_doctor_and_its_arrival_is_noticed(kith, connect, topic, monkeypatch):
    await connect("")
    await kith.add("stretch", once("2027-03-01T09:00"), channels=["phone"])
    await kith.until("09:01")
    [check] = [each for each in await kith.engine.health.check() if each.name == "phone"]
    monkeypatch.setenv("KITH_SECRET_CHANNEL_NTFY", topic.address)
    await kith.until("09:10")

    assert (check.status, "KITH_SECRET_CHANNEL_NTFY" in check.remedy) == ("warning", True)
    assert [each["title"] for each in topic.rung] == ["stretch"]


@pytest.mark.parametrize(("name", "cause"), [("phone", "Kith's own"), ("my pager", "one word"), ("ntfy", "already")])
async def test_a_bad_name_is_refused_before_anything_is_sent(connect, add, topic, name, cause):
    await connect(topic.address)
    with pytest.raises(BadInput, match=cause):
        await add(topic.address, name=name)
    assert topic.rung == []
