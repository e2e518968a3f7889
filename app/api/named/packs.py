"""Packs."""

CALLS = {
    "pack.list": "packs.choosing.listed",
    "pack.enable": "packs.choosing.enable",
    "pack.disable": "packs.choosing.disable",
    "pack.retime": "packs.choosing.retime",
    "pack.preview": "packs.choosing.preview",
}
