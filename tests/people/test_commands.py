"""`kith people`, with no engine running."""

from tests.support.process import QuickKith


def test_a_round_of_the_commands(tmp_path):
    with QuickKith(tmp_path) as kith:
        assert "knows nobody yet" in kith.run("people", "list").output
        pat = kith.json("people", "keep", "Pat", "every", "two", "weeks")
        assert (pat["name"], pat["every"], pat["every_days"], pat["overdue"]) == ("Pat", "every 2 weeks", 14, False)
        kith.json("people", "add", "Pat", "Lee", "--handle", "pat@example.org", "--organisation", "Acme", "--vip")
        merge = kith.json("people", "merge", pat["id"], "pat@example.org")
        kith.json("people", "contact", "Pat", "--when", "3 weeks ago")
        [late] = kith.json("people", "list", "--overdue")
        assert (late["id"], late["vip"], late["organisation"]) == (pat["id"], True, "Acme")

        kith.json("ask", "remind me tomorrow at 9 to call Pat")
        kith.json("ask", "I called Pat")
        shown = kith.json("people", "show", "Pat")
        assert [each["how"] for each in shown["contacts"]] == ["reminder", "said"]
        assert "pat@example.org  (sure, from the user)" in kith.run("people", "show", "Pat").output
        assert kith.json("people", "strike", shown["contacts"][0]["id"])["overdue"]

        assert kith.json("people", "unmerge", merge["id"])["undone_at"]
        assert "by hand" in kith.run("people", "merges").output
        assert not kith.json("people", "vip", "Pat", "Lee", "--off")["vip"]
        assert kith.json("people", "edit", pat["id"], "--name", "Patrick", "--every", "never")["due_at"] is None
        assert kith.run("people", "remove", "Pat", "Lee").output == "Erased Pat Lee.\n"
        assert [each["name"] for each in kith.json("people", "list")] == ["Acme", "Patrick"]
