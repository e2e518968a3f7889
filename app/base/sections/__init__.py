"""The sections of `config.toml`. Each setting's type, default and help are declared here, once."""
