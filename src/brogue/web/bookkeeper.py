"""Puts each call in the log: while it lasts, and for good when it ends."""

import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from tempfile import gettempdir

from pydantic import TypeAdapter, ValidationError

from brogue.calls.record import CallRecord
from brogue.errors import BrogueError
from brogue.modelfiles.cache import replacing
from brogue.result import verdict_json
from brogue.store.call_log import HEARTBEAT_SECONDS, CallLog
from brogue.store.database import DatabaseDown
from brogue.store.logged_call import LIVE, LoggedCall, LoggedTurn
from brogue.verdict import Verdict
from brogue.web.metrics import Metrics

MOST_HELD = 50_000  # finished calls kept in memory while the database is away; about 250 MB
LIKELIEST = 5  # probabilities kept of a verdict; there may be 500 routes
_CALLS_JSON = TypeAdapter(list[LoggedCall])

log = logging.getLogger(__name__)


class Bookkeeper:
    """Live calls go through the database too, so that any server can show them all."""

    def __init__(
        self, calls: CallLog, metrics: Metrics, notice: Callable[[LoggedCall], str] | None
    ) -> None:
        self._calls, self._metrics, self._notice = calls, metrics, notice
        self._live: dict[str, CallRecord] = {}
        self._written: dict[str, CallRecord] = {}
        self._next_heartbeat = 0.0
        self.held: deque[LoggedCall] = deque()

    def changed(self, record: CallRecord) -> None:
        """Never blocks."""
        if record.outcome is None:
            self._live[record.id] = record
        else:
            self._live.pop(record.id, None)

    def finished(self, record: CallRecord) -> None:
        """Returns once the call is committed, or held because the database is away."""
        self._live.pop(record.id, None)
        call = logged(record)
        self._metrics.count_call(call)
        if not self.held:
            with suppress(DatabaseDown):  # `flush` reports it.
                self._calls.save(call, self._notice)
                return
        if len(self.held) < MOST_HELD:
            self.held.append(call)
        else:
            log.error("Call %s is lost: too many are waiting for the database.", call.id)

    def flush(self) -> None:
        """Write the held calls, and what has changed in the live ones."""
        while self.held:
            try:
                self._calls.save(self.held[0], self._notice)
            except DatabaseDown:
                raise
            except BrogueError as error:  # It would hold up all the others for ever.
                log.error("Call %s is lost: %s", self.held[0].id, error)
            self.held.popleft()
        live = self._live.copy()
        heartbeat = time.monotonic() >= self._next_heartbeat
        due = [
            call for call in live.values() if heartbeat or call is not self._written.get(call.id)
        ]
        if due:
            self._calls.save_all([logged(call) for call in due])
        self._written = live
        if heartbeat:
            self._calls.mark_interrupted()
            self._next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS

    def set_aside(self, folder: Path) -> None:
        """On stopping with the database away: leave the held calls for the next server."""
        if not (held := [call.masked() for call in self.held.copy()]):
            return
        try:
            log.warning("%d calls wait in %s for the next start.", len(held), _keep(held, folder))
        except BrogueError as error:  # A full disk may be why they were held.
            try:
                path = _keep(held, Path(gettempdir()))
            except BrogueError, OSError:
                raise BrogueError(f"{len(held)} finished call(s) are lost: {error}") from error
            log.error("%s Then move %s into %s: it holds %d calls.", error, path, folder, len(held))

    def recover(self, folder: Path) -> None:
        for path in folder.glob("unlogged-*.json"):
            try:
                with suppress(FileNotFoundError):  # Another server has taken it.
                    self._calls.save_all(_CALLS_JSON.validate_json(path.read_bytes()), self._notice)
                    path.unlink()
            except ValidationError:
                log.error("%s is damaged, so its calls are not logged. Mend or delete it.", path)


def _keep(calls: list[LoggedCall], folder: Path) -> Path:
    with replacing(path := folder / f"unlogged-{calls[0].id}.json") as partial:
        partial.touch(mode=0o600)
        partial.write_bytes(_CALLS_JSON.dump_json(calls))
    return path


def logged(record: CallRecord) -> LoggedCall:
    audio = {"message": record.message, "call": record.recording}
    return LoggedCall(
        id=record.id,
        started=record.started,
        seconds=round(record.seconds, 2),
        transport=record.transport,
        caller=record.caller,
        called=record.called,
        outcome=record.outcome or LIVE,
        detail=record.detail,
        request=record.request,
        route=record.route,
        route_probabilities=_likeliest(record.verdict),
        target=record.target,
        asked=record.asked,
        reply_ms=record.reply_ms,
        accent=record.accent.label if record.accent else None,
        accent_probabilities=_likeliest(record.accent),
        recognizer=record.recognizer,
        channel=record.channel,
        language=record.language,
        audio=tuple(kind for kind, path in audio.items() if path),
        turns=tuple(LoggedTurn(**asdict(turn)) for turn in record.turns),
    )


def _likeliest(verdict: Verdict | None) -> dict[str, float]:
    shown = verdict_json(verdict)
    return dict(islice(shown["probabilities"].items(), LIKELIEST)) if shown else {}
