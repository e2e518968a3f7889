"""aiohttp's server, without its client's certificates."""

import ssl

from app.base.thrift import skipped

# At import aiohttp reads every root certificate twice, for a tenth of Kith's start and megabytes of memory. Its
# default client then trusts nobody, so a client in this process must bring its own context, as `web_fetch` does.
with skipped(ssl.SSLContext, "load_default_certs"), skipped(ssl.SSLContext, "set_default_verify_paths"):
    from aiohttp import web
    from aiohttp.typedefs import Handler

__all__ = ["Handler", "web"]
