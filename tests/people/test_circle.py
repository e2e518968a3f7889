"""A question about a few reads only those, and finds them as they are among all."""

from app.people.circle import circle
from app.people.graph import Graph


async def test_each_one_read_alone_is_as_when_all_are_read(kith, book):
    for name, firm in (("Pat Lee", "Acme"), ("Zoë Kim", "Acme Ltd"), ("Patrick", "Globex"), ("Dr Who", None)):
        await book.add(name, organisation=firm, every="weekly")
    await book.merge("Acme", "Acme Ltd")
    await book.merge("Pat Lee", "Patrick")
    await book.contact("Zoë")
    context = kith.engine.here.context()

    def people(graph):
        return graph.persons(graph.nodes, context)

    everyone = await kith.engine.database.read(lambda tx: people(Graph(tx)))
    assert await kith.engine.database.read(lambda tx: [people(Graph(tx, [x.id]))[0] for x in everyone]) == everyone
    for text, names in (("call zoe and Patrick", {"Zoë Kim", "Pat Lee"}), ("Dr Who called", set())):
        graph = await kith.engine.database.read(lambda tx, text=text: circle(tx, [text]))
        assert {each.name for each in graph.nodes} == names | {"Dr Who"}
