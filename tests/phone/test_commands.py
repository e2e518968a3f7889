"""`kith phone` and `kith serve` as on a home server: no desktop, no keyring, and a real ntfy."""

from tests.support.on_desktop import wait_for
from tests.support.process import QuickKith, RealKith


def test_commands_deliver_and_hand_ahead_with_no_engine(tmp_path, topic):
    with QuickKith(tmp_path) as kith:
        assert "No channel is set up." in kith.says("phone")
        assert "No address was given." in kith.refuses("phone", "add", "ntfy")
        assert "KITH_SECRET_CHANNEL_NTFY" in kith.refuses("phone", "add", "ntfy", typed=f"{topic.address}\n", status=1)
        kith.env["KITH_SECRET_CHANNEL_NTFY"] = topic.address
        assert kith.json("phone", "add", "ntfy", "--hand-ahead") == {"name": "ntfy", "subscribe": None}
        assert kith.json("phone", "test") == [{"name": "ntfy", "failure": "", "remedy": ""}]

        kith.says("notify", "The build is done")
        assert topic.rung[-1]["message"] == "The build is done"
        task = kith.json("remind", "nag me in 2 hours to take my pills")
        assert ([each["title"] for each in topic.held], kith.json("phone", "list")[0]["handed"]) == (
            ["take my pills"],
            1,
        )
        kith.says("schedule", "cancel", task["id"])
        assert topic.held == []

        assert kith.json("phone", "set", "ntfy", "--follows", "off")["follows"] is False
        assert "There is no channel" in kith.refuses("phone", "test", "pager")
        assert (kith.says("phone", "remove", "ntfy").strip(), kith.json("phone")) == ("Removed ntfy.", [])


def test_a_server_is_a_healthy_assistant_by_phone(tmp_path, topic):
    settings = '[api]\nport = 0\n[[channels]]\nname = "ntfy"\nkind = "ntfy"\n'
    with RealKith(tmp_path, settings=settings) as kith:
        kith.env["KITH_SECRET_CHANNEL_NTFY"] = topic.address
        kith.serve()
        kith.says("schedule", "run", kith.json("remind", "tomorrow at 9 call the bank")["id"])
        wait_for(lambda: topic.rung, "the phone to ring")
        checks = {each["name"]: each["status"] for each in kith.json("doctor")}

    assert [each["title"] for each in topic.rung] == ["call the bank"]
    assert {checks[name] for name in ("deliveries", "notifications", "phone", "keyring", "hotkey")} == {"ok"}
