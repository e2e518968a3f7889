from tests.support.kills import kill_while_firing


def test_ten_kills_while_firing_lose_nothing_and_double_nothing(desktop, tmp_path):
    found = kill_while_firing(desktop, tmp_path, kills=10, seed=1)

    faults = ("lost", "doubled", "never shown", "run twice", "not run, in silence")
    assert {name: found[name] for name in faults} == dict.fromkeys(faults, 0)
    assert found["caught"] > 0
