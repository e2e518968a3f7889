"""If one of these fails after a change to pyproject.toml, run: python3 packaging/bootstrap.py lock"""

import re
import tomllib
from itertools import combinations

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from setup_checkout import DEV_LOCK, PIPER_LOCK, PYPROJECT, RUN_LOCK, WHISPER_LOCK

PROJECT = tomllib.loads(PYPROJECT.read_text("utf-8"))
TO_RUN = PROJECT["project"]["dependencies"] + PROJECT["dependency-groups"]["build"]
TO_DEVELOP = TO_RUN + PROJECT["dependency-groups"]["dev"]
WITH_PIPER = TO_RUN + PROJECT["project"]["optional-dependencies"]["piper"]
WITH_WHISPER = TO_RUN + PROJECT["project"]["optional-dependencies"]["whisper"]
LOCKS = {RUN_LOCK: TO_RUN, PIPER_LOCK: WITH_PIPER, WHISPER_LOCK: WITH_WHISPER, DEV_LOCK: TO_DEVELOP}
PLATFORMS = [{"sys_platform": platform} for platform in ("linux", "darwin", "win32")]


def entries(lock_file):
    """Each pin, with the hashes and comments below it."""
    blocks = re.findall(r"^(\w.*?)(?: \\)?\n((?: .*\n)*)", lock_file.read_text("utf-8"), re.MULTILINE)
    return [(Requirement(pin), details) for pin, details in blocks]


def versions(lock_file):
    return {(pin.name, str(pin.specifier)) for pin, _ in entries(lock_file)}


def applies(requirement, platform):
    return requirement.marker is None or requirement.marker.evaluate(platform)


@pytest.mark.parametrize(("lock_file", "declared"), LOCKS.items(), ids=["run", "piper", "whisper", "dev"])
def test_the_lock_file_pins_what_the_project_declares_on_every_platform(lock_file, declared):
    requirements = [Requirement(line) for line in declared]
    direct = [pin for pin, details in entries(lock_file) if "(pyproject.toml" in details]

    assert {pin.name for pin in direct} == {canonicalize_name(wanted.name) for wanted in requirements}
    for platform in PLATFORMS:
        pinned = {pin.name: str(pin.specifier).removeprefix("==") for pin in direct if applies(pin, platform)}
        for wanted in requirements:
            if applies(wanted, platform):
                assert pinned[canonicalize_name(wanted.name)] in wanted.specifier


def test_users_run_the_versions_that_are_tested():
    for one, other in combinations(map(versions, LOCKS), 2):
        assert versions(RUN_LOCK) <= one & other
        in_both = {name for name, _ in one} & {name for name, _ in other}
        assert {name for name, _ in one ^ other}.isdisjoint(in_both)


@pytest.mark.parametrize("lock_file", LOCKS, ids=["run", "piper", "whisper", "dev"])
def test_every_package_is_hashed_and_no_index_is_named(lock_file):
    assert [pin.name for pin, details in entries(lock_file) if "--hash=sha256:" not in details] == []
    assert "://" not in lock_file.read_text("utf-8")


def test_the_editable_install_is_built_with_the_declared_backend():
    assert set(PROJECT["build-system"]["requires"]) <= set(PROJECT["dependency-groups"]["build"])
