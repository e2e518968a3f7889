"""Work that is skipped while a library is imported."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from app.base.thrift import skipped


def test_only_this_thread_skips_and_only_within_the_block():
    library = SimpleNamespace(load=lambda: "loaded")
    with skipped(library, "load", gives="skipped"), ThreadPoolExecutor() as pool:
        kept = library.load
        assert (library.load(), pool.submit(library.load).result()) == ("skipped", "loaded")

    assert (library.load(), kept()) == ("loaded", "loaded")
