"""The real Apprise, in its own process, against a real mail server and a scripted webhook."""

import json
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from app.base.children.apart import in_child
from app.base.errors import BadInput, KithError
from app.delivery.phone.apprise_child import send, service_at
from tests.support.certificates import Authority
from tests.support.ports import free_port
from tests.support.scripted_web import ScriptedWeb
from tests.support.virtual import once

# Apprise's mail plug-in imports it.
pytestmark = pytest.mark.filterwarnings("ignore:'imghdr' is deprecated")


class Postbox:
    def __init__(self):
        self.mails = []

    async def handle_DATA(self, server, session, envelope):
        self.mails.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"


@pytest.fixture
def postbox(tmp_path, monkeypatch):
    def sign_in(_server, _session, _envelope, _mechanism, login):
        return AuthResult(success=login.password == b"hunter2", handled=False)

    box, authority, port = Postbox(), Authority(tmp_path), free_port()
    box.address = f"mailtos://sam:hunter2@127.0.0.1:{port}?from=sam@example.org&to=sam@example.org"
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
    options = {"tls_context": authority.server_context(), "authenticator": sign_in, "auth_required": True}
    server = Controller(box, hostname="127.0.0.1", port=port, ready_timeout=60, server_hostname="postbox", **options)
    server.start()
    yield box
    server.stop()


@pytest.mark.filterwarnings("ignore:Session.login_data")
async def test_email_is_tested_then_found_by_its_word_and_text_stays_text(kith, add, postbox):
    with pytest.raises(KithError, match="refused the password") as refused:
        await add(postbox.address.replace("hunter2", "hunter3"), "apprise")
    await add(postbox.address, "apprise")
    reply = await kith.ask("email me at 9am to pay <b>Zoë</b>\nBcc: eve@example.org")
    await kith.until("09:01")

    (_, trial), (recipients, mail) = postbox.mails
    assert ("hunter" in str(refused.value), "Also sent by email" in reply) == (False, True)
    assert (trial["Subject"], mail["Subject"]) == ("A test from Kith", "pay <b>Zoë</b> Bcc: eve@example.org")
    assert (recipients, mail["Bcc"]) == (["sam@example.org"], None)


async def test_a_webhook_s_rate_limit_is_obeyed_and_nobody_is_mentioned(kith, connect, routes, caplog):
    with ScriptedWeb(lambda _: (429, "hidden", {"Retry-After": 120}) if len(web.asked) == 1 else (200, "")) as web:
        await connect(f"json://127.0.0.1:{web.port}/hidden", "hook", "apprise")
        await kith.add("tell @everyone and <@123>", once("2027-03-01T09:00"), channels=["hook"])
        await kith.until("09:01:59")
        waiting = (await routes())["hook"]
        await kith.until("09:02")

    assert (waiting, len(web.asked)) == ("failed JSON is limiting messages (429). Kith will try again.", 2)
    assert json.loads(web.asked[1].body)["title"] == "tell @\u200beveryone and <\u200b@123>"
    assert ((await routes())["hook"], "hidden" in caplog.text) == ("delivered", False)


async def test_a_long_sms_is_split_and_cut_after_so_many_parts():
    with ScriptedWeb(lambda _: (200, {"result": {"status": "ok"}})) as web:
        await in_child(send, f"smseagle://token@127.0.0.1:{web.port}/15551234567", "Kith", "Report", "word " * 2000, 2)

    parts = [json.loads(each.body)["params"]["message"] for each in web.asked]
    # Apprise cuts between words, which may leave a little for one part more.
    assert (len(parts) in (2, 3), parts[0][:6], parts[-1][-3:]) == (True, "Report", "...")


@pytest.mark.parametrize(
    ("address", "word"),
    [
        (f"https://discord.com/api/webhooks/{'1' * 18}/{'a' * 68}", "discord"),
        ("signal://127.0.0.1:9/+15551234567", "signal"),
        (f"twilio://AC{'a' * 32}:{'b' * 32}@15551234567/15557654321", "sms"),
        ("mailtos://sam:pw@example.org", "email"),
    ],
)
def test_a_service_is_known_by_its_address_alone(address, word):
    assert service_at(address) == word


def test_an_address_that_apprise_does_not_know_is_refused_without_being_repeated():
    with pytest.raises(BadInput, match="cannot use that address") as refused:
        service_at("nonsense://hidden")
    assert "hidden" not in str(refused.value)
