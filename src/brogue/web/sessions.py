"""Who may come in: whoever holds the token, or a cookie that was given for it."""

import hmac
import secrets

from brogue.store.tickets import SharedTickets

SESSION_SECONDS = 7 * 24 * 3600


class Sessions:
    """They live in the database, so every server honours them. A new token ends them all."""

    def __init__(self, token: str, tickets: SharedTickets) -> None:
        self._token, self._tickets = token.encode(), tickets

    def is_token(self, given: str) -> bool:
        return hmac.compare_digest(given.strip().encode(errors="replace"), self._token)

    def begin(self) -> str:
        cookie = secrets.token_urlsafe(32)
        self._tickets.put(self._key(cookie), "", SESSION_SECONDS)
        return cookie

    def is_open(self, cookie: str) -> bool:
        return bool(cookie) and self._tickets.get(self._key(cookie)) is not None

    def end(self, cookie: str) -> None:
        self._tickets.take(self._key(cookie))

    def _key(self, cookie: str) -> str:
        """A digest, so that a copy of the database opens no session."""
        return f"session:{hmac.digest(self._token, cookie.encode(), 'sha256').hex()}"
