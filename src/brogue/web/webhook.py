"""Tells another system of each finished call, signed as Standard Webhooks specifies."""

import base64
import hmac
import json
import logging
import time

import httpx

from brogue.store.export import CALL_JSON
from brogue.store.logged_call import LoggedCall
from brogue.store.outbox import Notice, Outbox
from brogue.web.config import WebhookSettings
from brogue.web.metrics import Metrics

TIMEOUT_SECONDS = 10
RETRY_SECONDS = (2, 10, 60, 300, 1800, 7200, 18_000, 36_000)  # Together they outlast a night.

log = logging.getLogger(__name__)


def finished_notice(call: LoggedCall) -> str:
    data = CALL_JSON.dump_python(call, mode="json")
    return json.dumps({"type": "call.finished", "timestamp": data["started"], "data": data})


class Webhook:
    def __init__(self, settings: WebhookSettings, outbox: Outbox, metrics: Metrics) -> None:
        self._settings, self._outbox, self._metrics = settings, outbox, metrics
        self._client = httpx.Client(timeout=TIMEOUT_SECONDS, follow_redirects=False)

    def deliver(self) -> None:
        """Send every notice that is due."""
        while notice := self._outbox.claim():
            fault = self._send(notice)
            self._metrics.webhooks.labels("failed" if fault else "delivered").inc()
            if fault and notice.attempts <= len(RETRY_SECONDS):
                wait = RETRY_SECONDS[notice.attempts - 1]
                self._outbox.postpone(notice, wait)
                log.warning("The webhook failed (%s). Trying again in %d s.", fault, wait)
                continue
            self._outbox.remove(notice)
            if fault:
                log.error("The webhook failed (%s). Giving up on %s.", fault, notice.id)

    def _send(self, notice: Notice) -> str | None:
        """What went wrong, if anything. It never names the URL, which may hold a secret."""
        moment = str(int(time.time()))
        signed = f"{notice.id}.{moment}.{notice.body}".encode()
        signature = base64.b64encode(hmac.digest(self._settings.key, signed, "sha256")).decode()
        headers = {
            "content-type": "application/json",
            "webhook-id": notice.id,
            "webhook-timestamp": moment,
            "webhook-signature": f"v1,{signature}",
        }
        url = str(self._settings.url)
        try:
            with self._client.stream("POST", url, content=notice.body, headers=headers) as reply:
                return None if reply.is_success else f"status {reply.status_code}"
        except httpx.HTTPError as error:
            return type(error).__name__
