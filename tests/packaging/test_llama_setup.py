import sys

import pytest
import setup_llama


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for micromamba is a shell script.")
def test_llama_cpp_is_installed_once_and_a_failure_or_no_micromamba_stops_nothing(tmp_path, monkeypatch, capfd):
    prefix, micromamba, calls = tmp_path / "llama", tmp_path / "micromamba", tmp_path / "calls"
    monkeypatch.setattr(setup_llama, "PREFIX", prefix)
    monkeypatch.setattr(setup_llama, "DONE", prefix / "installed-at")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("KITH_SETUP_NO_INSTALL", raising=False)
    setup_llama.provide()
    assert "will skip" in capfd.readouterr().err

    for ending in ("exit 1", f"/bin/mkdir '{prefix}'", "exit 1"):
        micromamba.write_text(f"#!/bin/sh\necho \"$@\" | /bin/cat >> '{calls}'\necho noise\n{ending}\n")
        micromamba.chmod(0o755)
        setup_llama.provide()

    output = capfd.readouterr()
    assert (calls.read_text().count("--override-channels"), output.err.count("will skip"), output.out) == (2, 1, "")
