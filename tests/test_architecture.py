"""The code is as docs/architecture.md says."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_page_lists_the_layers_that_import_linter_holds():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    [held, _] = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]

    rows = re.findall(r"^\| (`(?:ui|app\.).*?`) \|", page, re.MULTILINE)
    assert [row.replace("`", "").replace(",", " |") for row in rows] == held["layers"]
    packages = {f"app.{each.stem}" for each in (ROOT / "app").iterdir() if not each.name.startswith(("_", "."))}
    assert packages == {name for layer in held["layers"] for name in layer.split(" | ")} - {"ui"}


def test_no_package_names_the_tables_of_another():
    files = (file for top in ("app", "ui") for file in (ROOT / top).rglob("*.py") if "migrations" not in file.parts)
    sources = {file.relative_to(ROOT): file.read_text("utf-8") for file in files}
    tables = {file: names for file, text in sources.items() if (names := re.findall(r"(?m)^(\w+) = Table\(", text))}
    assert "tasks" in tables[Path("app/schedule/store.py")]

    trespasses = []
    for owner, names in tables.items():
        folder, table = ".".join(owner.parent.parts), rf"\b(?:{'|'.join(names)})\b"
        by_name = re.compile(rf"from {folder}\.{owner.stem} import (?:\([^)]*|.*){table}")
        by_module = re.compile(rf"from {folder} import .*\b{owner.stem}\b[\s\S]*\b{owner.stem}\.{table}")
        trespasses += [
            f"{file} uses a table of {owner}"
            for file, text in sources.items()
            if file.parts[:2] != owner.parts[:2] and (by_name.search(text) or by_module.search(text))
        ]
    assert trespasses == []
