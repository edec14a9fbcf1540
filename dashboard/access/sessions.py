"""The cookie behind a page's CSRF token."""

from flask import Flask, Request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from itsdangerous import BadSignature


class AgelessSessions(SecureCookieSessionInterface):
    """Flask refuses a cookie that seems a month old or from the future, as all do once a Pi's date has jumped."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if (signer := self.get_signing_serializer(app)) is None:
            return None
        try:
            return SecureCookieSession(signer.loads(request.cookies.get(self.get_cookie_name(app), "")))
        except BadSignature:
            return SecureCookieSession()
