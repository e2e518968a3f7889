"""A conversation on the real desktop, with a scripted model behind the real SDK."""

from tests.support.on_desktop import wait_for


def test_a_question_is_answered_and_a_command_is_approved_from_its_notification(tray, desktop, scripted, tmp_path):
    def on_screen():
        """The latest reply, as the page's own key copies it."""
        tray.press("ctrl+shift+c")
        return tray.screen.clipboard()

    def ask(words):
        desktop.run("xdotool", "type", words)
        tray.press("Return")

    tray.home.config.write_text(f"[api]\nport = 0\n{scripted.toml()}")
    scripted.say("It is **Lima**.")
    scripted.say(calls=[("run_command", {"command": f"mkdir {tmp_path / 'made'}"})])
    scripted.say("The folder is there.")
    tray.open()
    tray.wait_for_focus("Kith")
    tray.press("ctrl+2")

    ask("what is the capital of Peru?")
    wait_for(lambda: on_screen() == "It is **Lima**.", "the reply", 60)
    ask("could you make the folder?")
    tray.notifications.wait_until(1)
    assert not (tmp_path / "made").exists()

    # It shows a moment before Kith learns the number by which a press will name it.
    tray.delivery(tray.call("inbox")[0]["message"], "desktop")
    tray.notifications.press("Approve")
    wait_for(lambda: on_screen() == "The folder is there.", "the reply to go on", 60)
    assert (tmp_path / "made").is_dir()
