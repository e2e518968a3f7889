"""Identity, the registry and voices."""

CALLS = {
    "interview": "identities.interview",
    "interview.outset": "identities.outset",
    "identity.show": "identities.show",
    "identity.edit": "identities.edit",
    "identity.history": "identities.history",
    "identity.compare": "identities.compare",
    "identity.revert": "identities.revert",
    "da.list": "registry.everyone",
    "da.get": "registry.get",
    "da.add": "registry.add",
    "da.primary": "registry.make_primary",
    "da.enable": "registry.set_enabled",
    "da.role": "registry.set_role",
    "da.channels": "registry.set_channels",
    "da.remove": "registry.remove",
    "voices.list": "voices.offered",
    "voices.preview": "voices.preview",
    "voices.devices": "voices.devices",
    "voices.stop": "voices.stop",
    "voices.test_key": "voices.test_key",
}
