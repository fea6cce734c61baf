"""An OAuth token server on loopback, which answers as Entra ID does."""

from urllib.parse import parse_qsl

from tests.pulling.vendors import Reply, Server

CLIENT_ID, CLIENT_SECRET = "6f1c2a9e-3b7d", "Q8x~secret&of=the+app"


class TokenServer(Server):
    def __init__(self, scope):
        super().__init__()
        self.scope = scope
        self.lifetime = 3599
        self.valid = []
        """The tokens that it has issued, less any that a test has revoked."""
        self.table = {"token_url": f"{self.url}/tenant/oauth2/v2.0/token", "client_id": CLIENT_ID}

    def answer(self, call):
        form = dict(parse_qsl(call.body.decode()))
        if (form["grant_type"], form["client_id"]) != ("client_credentials", CLIENT_ID):
            return refusal(400, "unauthorized_client", "AADSTS700016: No such application.")
        if form["client_secret"] != CLIENT_SECRET:
            return refusal(401, "invalid_client", f"AADSTS7000215: {form['client_secret']} is not the secret.")
        if form["scope"] != self.scope:
            return refusal(400, "invalid_scope", "AADSTS70011: The scope is not valid.")
        self.valid.append(f"issued-token-{len(self.calls)}")
        return Reply(200, {"token_type": "Bearer", "expires_in": self.lifetime, "access_token": self.valid[-1]})


def refusal(status, error, description):
    return Reply(status, {"error": error, "error_description": f"{description}\r\nTrace ID: 0000aaaa"})
