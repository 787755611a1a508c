"""Keeps brogue registered to a PBX, as a telephone would be."""

import asyncio
import logging
from contextlib import suppress
from urllib.parse import quote, urlsplit

from aiosipua import SipRequest, SipResponse
from aiosipua.dialog import Dialog
from aiosipua.utils import generate_call_id, generate_tag

from brogue.calls.settings import SipAccount
from brogue.calls.transports.sip.network import Flow, Network
from brogue.calls.transports.sip.transactions import Transactions
from brogue.errors import BrogueError

log = logging.getLogger("brogue.calls")

ANSWER_SECONDS, RETRY_SECONDS = 8.0, 10.0
KEEP_ALIVE_SECONDS = 25.0  # many a NAT forgets a flow after 30
RENEW_AT = 0.7  # of the time granted, which leaves room for a retry
WRONG_ACCOUNT = (401, 403, 404, 407)


class Registration:
    def __init__(
        self, account: SipAccount, network: Network, transactions: Transactions, is_tls: bool
    ) -> None:
        self._account, self._network, self._transactions = account, network, transactions
        server = urlsplit(f"//{account.proxy or account.domain}")
        self._server = server.hostname or "", server.port or (5061 if is_tls else 5060)
        self._user, self._seconds = quote(account.user, safe="+"), account.seconds
        me = f"sip:{self._user}@{account.domain}"
        self._dialog = Dialog(generate_call_id("brogue"), generate_tag(), "", me, me)
        self._dialog.remote_target = f"sip:{account.domain}"
        self._flow: Flow | None = None

    async def start(self) -> None:
        """A wrong account stops the server. A PBX that is away is tried until it is back."""
        try:
            wait = await self._register()
        except PermissionError as error:
            raise BrogueError(f"{error}. Check sip.account's user and password.") from error
        self._keeping = asyncio.create_task(self._keep(wait))

    async def stop(self) -> None:
        self._keeping.cancel()
        if self._flow:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._send(self._flow, 0), 2)

    async def _keep(self, wait: float) -> None:
        while True:
            while wait > 0:
                step = min(wait, KEEP_ALIVE_SECONDS)
                wait -= step
                if not self._flow:
                    await asyncio.sleep(step)
                elif (await asyncio.wait([self._lost], timeout=step))[0]:
                    self._flow, wait = None, 1.0
                else:
                    self._flow.write(b"\r\n\r\n", self._flow.remote)
            try:
                wait = await self._register()
            except (PermissionError, BrogueError) as error:
                log.warning("%s. Trying again.", error)
                wait = RETRY_SECONDS

    async def _register(self) -> float:
        """Seconds until it is due again."""
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                if not self._flow:
                    self._flow, self._lost = await self._network.reach(*self._server)
                flow = self._flow
                response = await self._send(flow, self._seconds)
                if response and response.status_code == 423:  # The PBX wants a longer time.
                    self._seconds = int(response.get_header("min-expires") or 3600)
                    response = await self._send(flow, self._seconds)
            if response and response.status_code < 300:
                return max(1.0, RENEW_AT * self._granted(response, flow))
            cause = response and f"{response.status_code} {response.reason_phrase}"
        except (OSError, ValueError) as error:
            response, cause = None, str(error) or "no answer"
            if self._flow:  # Look the name up afresh next time, and connect again.
                self._flow = None
                self._lost.cancel()
        problem = f"cannot register to {self._account.domain} ({cause})"
        if response and response.status_code in WRONG_ACCOUNT:
            raise PermissionError(problem)
        log.warning("%s. Trying again.", problem)
        return RETRY_SECONDS

    def _granted(self, response: SipResponse, flow: Flow) -> int:
        ours = [c for c in response.contact if (c.uri.port or 5060) == flow.public[1]]
        stated = [*(c.params.get("expires") for c in ours), response.get_header("expires")]
        return next((int(text) for text in stated if text and text.isdecimal()), self._seconds)

    async def _send(self, flow: Flow, seconds: int) -> SipResponse | None:
        def make() -> SipRequest:
            request = flow.request(self._dialog, "REGISTER")
            request.set_header("Contact", flow.contact(self._user))
            request.set_header("Expires", str(seconds))
            return request

        return await self._transactions.request(make, flow)
