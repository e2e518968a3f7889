import socket
from concurrent.futures import ThreadPoolExecutor

import httpx2

from app.base.network import tls_context
from tests.support.certificates import Authority
from tests.support.telegram import ScriptedTelegram


def test_a_mail_server_is_not_greeted_as_a_web_server_after_a_web_request(tmp_path, monkeypatch):
    authority = Authority(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
    with ScriptedTelegram(tls=authority.server_context()) as web:
        httpx2.post(web.url, verify=tls_context(), trust_env=False, timeout=60)
    (theirs := authority.server_context()).set_alpn_protocols(["http/1.1"])
    near, far = socket.socketpair()

    with ThreadPoolExecutor() as pool:
        accepting = pool.submit(theirs.wrap_socket, far, server_side=True)
        with tls_context("imap").wrap_socket(near, server_hostname="127.0.0.1") as mail, accepting.result():
            assert mail.selected_alpn_protocol() is None
