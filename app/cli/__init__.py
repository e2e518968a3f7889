"""The `kith` command: parse, call one service, format."""
