import sys

import pytest
import setup_servers


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for micromamba is a shell script.")
def test_each_server_is_installed_once_and_a_failure_or_no_micromamba_stops_nothing(tmp_path, monkeypatch, capfd):
    micromamba, calls = tmp_path / "micromamba", tmp_path / "calls"
    monkeypatch.setattr(setup_servers, "BUILD", tmp_path / "build")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("KITH_SETUP_NO_INSTALL", raising=False)
    setup_servers.provide()
    assert capfd.readouterr().err.count("will skip") == 2

    for ending in ("exit 1", '/bin/mkdir -p "$5"', "exit 1"):
        micromamba.write_text(f"#!/bin/sh\necho \"$@\" | /bin/cat >> '{calls}'\necho noise\n{ending}\n")
        micromamba.chmod(0o755)
        setup_servers.provide()

    output, asked = capfd.readouterr(), [line.split()[-1] for line in calls.read_text().splitlines()]
    assert (asked, output.err.count("will skip"), output.out) == (["llama.cpp=*=cpu*", "ntfy>=2.16"] * 2, 2, "")
