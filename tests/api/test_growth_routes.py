import pytest

from tests.support.process import QuickKith, zone_at_midday


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with QuickKith(tmp_path_factory.mktemp("served"), zone=zone_at_midday()) as kith:
        kith.serve()
        kith.json("da", "add", "Wren")
        kith.json("rate", "9")
        kith.json("diary", "write")
        kith.json("opinions", "add", "Tea", "Green is best.")
        yield kith


@pytest.mark.parametrize("name", ["diary", "opinions"])
def test_a_route_gives_what_its_command_gives(served, name):
    assert served.http("GET", f"/da/{name}?da=wren").body == served.json(name) != []
    assert served.http("GET", f"/da/{name}?limit=0").body == []
    assert served.http("GET", f"/da/{name}?limit=many").status == 400
    assert served.http("GET", f"/da/{name}?da=Nobody").status == 404
    assert served.http("GET", f"/da/{name}", Authorization=None).status == 401


def test_the_diary_is_searched_and_archived_opinions_are_asked_for(served):
    assert served.http("GET", "/da/diary?search=zebra").body == []
    assert served.http("GET", "/da/opinions?all=true").body == served.json("opinions", "--all")
