"""Microsoft's sign-in and Graph at the wire, on loopback, for the real msal."""

import json
import random
from base64 import urlsafe_b64encode
from urllib.parse import parse_qsl, urlencode

from tests.support.scripted_web import ScriptedWeb

CLIENT_ID = "11111111-2222-3333-4444-555555555555"
CODE = "KITH4TEST"
PAGE = 2


def _encoded(claims):
    return urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")


class ScriptedMicrosoft(ScriptedWeb):
    """Each of `troubles` answers one request to Graph. `user_says` is the outcome of a sign-in, or None for yes."""

    def __init__(self, authority):
        super().__init__(authority=authority)
        self.events, self.mail, self.troubles, self.scopes = [], [], [], set()
        self.user_says, self.withdrawn, self.links_to, self.issued = None, False, self.url, 0
        # As long as a real one, and as hard to compress.
        self.refresh_token = urlsafe_b64encode(random.Random(1).randbytes(1500)).decode()

    def entry(self, kind, **fields):
        servers = {"authority": f"{self.url}/common", "graph": f"{self.url}/v1.0"}
        return {kind: "microsoft", "name": "Outlook", "client_id": CLIENT_ID, **servers, **fields}

    def add_event(self, subject, start, end, **fields):
        times = {
            name: {"dateTime": f"{at}:00.0000000", "timeZone": "UTC"} for name, at in (("start", start), ("end", end))
        }
        self.events.append({"id": f"id {subject}", "iCalUId": f"uid {subject}", "subject": subject, **times, **fields})

    def receive(self, subject, address="ada@example.org", **fields):
        number = len(self.mail)
        mail = {
            "id": f"mail{number}",
            "subject": subject,
            "isRead": False,
            "from": {"emailAddress": {"name": "Ada", "address": address}},
            "internetMessageId": f"<{number}@example.org>",
            "receivedDateTime": f"2027-03-01T06:{number:02}:00Z",
        }
        self.mail.insert(0, mail | fields)

    def answer(self, asked):
        if asked.path.startswith("/v1.0/"):
            return self._graph(asked)
        if asked.path.endswith("openid-configuration"):
            ends = {"authorization": "authorize", "token": "token", "device_authorization": "devicecode"}
            return 200, {f"{name}_endpoint": f"{self.url}/common/oauth2/v2.0/{end}" for name, end in ends.items()}
        form = dict(parse_qsl(asked.body.decode()))
        if form["client_id"] != CLIENT_ID:
            return 400, {"error": "unauthorized_client", "error_description": "AADSTS700016: No such app. Trace ID: 1"}
        if asked.path.endswith("devicecode"):
            self.scopes = set(form["scope"].split())
            page = f"{self.url}/devicelogin"
            return 200, {"user_code": CODE, "device_code": "d", "verification_uri": page, "interval": 1}
        return self._token(form)

    def _token(self, form):
        if form["grant_type"] == "refresh_token":
            if self.withdrawn or form["refresh_token"] != self.refresh_token:
                return 400, {"error": "invalid_grant"}
        elif self.user_says:
            return 400, {"error": self.user_says}
        self.issued, self.withdrawn = self.issued + 1, False
        claims = {"aud": CLIENT_ID, "sub": "s", "oid": "u", "tid": "t", "preferred_username": "sam@example.org"}
        return 200, {
            "token_type": "Bearer",
            "access_token": f"access{self.issued}",
            "expires_in": 3600,
            "refresh_token": self.refresh_token,
            "id_token": f"e30.{_encoded(claims | {'iat': 1, 'exp': 2**32})}.",
            "client_info": _encoded({"uid": "u", "utid": "t"}),
        }

    def _graph(self, asked):
        if self.withdrawn or not asked.headers.get("Authorization", "").startswith("Bearer access"):
            return 401, {"error": {"code": "InvalidAuthenticationToken"}}
        if self.troubles:
            return self.troubles.pop(0)
        if asked.path.endswith("/me/calendar"):
            return 200, {"owner": {"name": "Sam", "address": "sam@example.org"}}
        if asked.path.endswith("/inbox"):
            return 200, {"id": "inbox", "unreadItemCount": sum(not each["isRead"] for each in self.mail)}
        items, query = self.mail, asked.query
        if asked.path.endswith("/calendarView"):
            since, until = query["startDateTime"], query["endDateTime"]
            items = [
                each for each in self.events if each["end"]["dateTime"] > since and each["start"]["dateTime"] < until
            ]
        skip, wanted = int(query.get("$skip", 0)), query["$select"].split(",")
        page = {"value": [{name: each[name] for name in wanted if name in each} for each in items[skip : skip + PAGE]]}
        following = f"{self.links_to}{asked.path}?{urlencode(query | {'$skip': skip + PAGE})}"
        return 200, page | ({"@odata.nextLink": following} if skip + PAGE < len(items) else {})
