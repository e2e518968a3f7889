"""`kith agenda` and `kith sources`."""

import asyncio
import json

import pytest

from app.base import keychain
from tests.support.calendars import calendar, event
from tests.support.dovecot import PASSWORD
from tests.support.process import QuickKith, RealKith
from tests.support.scripted_microsoft import CODE
from tests.support.scripted_web import ScriptedWeb

DAY = ("agenda", "--from", "2021-06-07", "--days", "1")
LUNCH = event("Lunch", "20210607T120000", "LOCATION:Canteen")


def configure(kith, **lists):
    tables = [
        f"[[{name}]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in entry.items())
        for name, entries in lists.items()
        for entry in entries
    ]
    kith.home.config.write_text("\n".join(["[api]\nport = 0\n", *tables]))


@pytest.fixture
def alone(tmp_path):
    with QuickKith(tmp_path) as kith:
        yield kith


@pytest.mark.usefixtures("children")
@pytest.mark.parametrize("running", [False, True])
def test_the_first_agenda_reads_the_calendar_and_the_next_sees_a_change(alone, running):
    if running:
        alone.serve()
    (path := alone.folder / "work.ics").write_text(calendar(LUNCH, event("Holiday", "20210607")))
    configure(alone, calendars=[{"source": "~/work.ics"}])

    holiday, lunch = alone.json(*DAY)
    assert (holiday["at"], holiday["until"], holiday["source"]) == ("2021-06-07", "2021-06-08", "calendar")
    assert (lunch["at"], lunch["title"], lunch["location"]) == ("2021-06-07T12:00:00+02:00", "Lunch", "Canteen")

    path.write_text(calendar(LUNCH, event("Broken", "never")))
    ran = alone.run(*DAY)
    assert ran.output.splitlines()[1:] == ["Mon 2021-06-07 12:00  Lunch (until 12:30, Canteen, work)"]
    assert (ran.status, "“Broken” was left out" in ran.errors) == (0, True)


def test_a_dead_server_warns_and_shows_the_last_good_data(alone, children):
    with ScriptedWeb(lambda _: (200, calendar(LUNCH))) as feed:
        configure(alone, calendars=[{"source": f"{feed.url}/a.ics?key=s3cret", "name": "Team"}])
        before = alone.json(*DAY)

    ran, again = alone.run(*DAY, "--json"), alone.run("sources", "refresh", "team", "--json")
    assert (ran.status, json.loads(ran.output), len(before)) == (0, before, 1)
    assert "“Team” cannot be read. 127.0.0.1 cannot be reached" in ran.errors
    assert (again.status, json.loads(again.output)[0]["status"]) == (1, "failing")
    assert "s3cret" not in str([ran, again, alone.says("sources")])
    assert "no calendar or mailbox “other”" in alone.refuses("sources", "refresh", "other")


def test_a_password_in_the_keyring_reaches_a_real_process(tmp_path, dovecot, keyring):
    (account := dovecot.account()).receive()
    with RealKith(tmp_path) as kith:
        kith.env = keyring.desktop.env | {"KITH_HOME": kith.env["KITH_HOME"]}
        configure(kith, mailboxes=[account.entry()])
        asyncio.run(keychain.store("work", PASSWORD))
        [standing] = kith.json("sources", "refresh")
    assert (standing["name"], standing["status"], standing["count"]) == ("work", "ok", 1)


def test_signing_in_to_microsoft_from_a_terminal(alone, microsoft, authority, keyring):
    assert "no Microsoft source" in alone.refuses("sources", "sign-in")
    alone.env = keyring.desktop.env | {"KITH_HOME": alone.env["KITH_HOME"], "SSL_CERT_FILE": str(authority.file)}
    configure(alone, mailboxes=[microsoft.entry("host")])

    ran = alone.run("sources", "sign-in", "--json")
    assert ran.errors == f"Open {microsoft.url}/devicelogin and enter the code {CODE}\nSigned in as sam@example.org.\n"
    assert [each["status"] for each in json.loads(ran.output)] == ["ok"]
