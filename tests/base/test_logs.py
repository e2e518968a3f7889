import subprocess
import sys

from app.base.logs import FILE_BYTES, FILES_KEPT

CHATTY = """
import logging, pathlib, sys
from app.base.home import Home
from app.base.logs import log_to_file

home = Home.at(pathlib.Path(sys.argv[1]))
home.create()
log_to_file(home, "kith")
for _ in range(600):
    logging.getLogger("app.anything").info("x" * 10_000)
raise RuntimeError("the last words")
"""


def test_logs_stay_small_and_keep_the_error_that_ended_the_process(tmp_path):
    ended = subprocess.run([sys.executable, "-c", CHATTY, tmp_path], capture_output=True, text=True, timeout=60)

    sizes = [file.stat().st_size for file in (tmp_path / "logs").iterdir()]
    assert (len(sizes), max(sizes) <= FILE_BYTES) == (FILES_KEPT + 1, True)
    assert "RuntimeError: the last words" in (tmp_path / "logs" / "kith.log").read_text()
    assert "RuntimeError: the last words" in ended.stderr
