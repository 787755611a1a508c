"""Takes SIP requests, and hands each to its call or starts a new one."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from aiosipua import SipDigestAuth, SipRequest, SipResponse
from aiosipua.dialog import create_dialog_from_request, dialog_matches, remote_cseq_valid
from aiosipua.message import missing_required_headers

from brogue.calls.exchange import Exchange
from brogue.calls.transports.listening import address_text
from brogue.calls.transports.sip.network import Flow, Network
from brogue.calls.transports.sip.registration import Registration
from brogue.calls.transports.sip.sdp import read_terms
from brogue.calls.transports.sip.session import METHODS, SipLeg
from brogue.calls.transports.sip.transactions import Transactions

log = logging.getLogger("brogue.calls")


@asynccontextmanager
async def serving(exchange: Exchange) -> AsyncIterator[str]:
    settings = exchange.settings.sip
    account, credentials = settings.account, None
    if account:
        user, password = account.auth_user or account.user, account.password.get_secret_value()
        credentials = SipDigestAuth(user, password)
    transactions = Transactions(credentials)
    network = Network(settings, Agent(exchange, transactions).deliver)
    async with AsyncExitStack() as opened:
        opened.callback(network.close)
        await network.open()
        if account:
            registration = Registration(account, network, transactions, settings.transport == "tls")
            await registration.start()
            opened.push_async_callback(registration.stop)
        yield address_text(*network.address)


class Agent:
    def __init__(self, exchange: Exchange, transactions: Transactions) -> None:
        self._exchange, self._transactions = exchange, transactions
        self._calls: dict[str, tuple[SipLeg, asyncio.Task[None]]] = {}

    def deliver(self, message: SipRequest | SipResponse, flow: Flow) -> None:
        if isinstance(message, SipResponse) or message.method == "ACK":
            self._transactions.arrived(message)
        elif missing_required_headers(message):
            raise ValueError("a required header is missing")
        elif not self._transactions.is_repeat(message, flow):
            self._request(message, flow)

    def _request(self, request: SipRequest, flow: Flow) -> None:
        leg, _ = self._calls.get(request.call_id or "", (None, None))
        is_new = not (leg or (request.to_addr and request.to_addr.tag))
        if leg and request.method == "CANCEL":
            leg.handle(request, flow)
        elif leg and dialog_matches(leg.dialog, request):
            if remote_cseq_valid(leg.dialog, request):
                leg.handle(request, flow)
            else:
                self._reply(request, flow, 500)
        elif not is_new or request.method in ("BYE", "CANCEL"):
            self._reply(request, flow, 481)
        elif request.method == "INVITE":
            self._invited(request, flow)
        elif request.method in ("OPTIONS", "NOTIFY"):  # A PBX's check on us, or its mailbox lamp.
            self._reply(request, flow, 503 if self._exchange.draining else 200)
        else:
            self._reply(request, flow, 405)

    def _invited(self, invite: SipRequest, flow: Flow) -> None:
        settings = self._exchange.settings
        if required := ", ".join(invite.get_header_values("require")):
            self._reply(invite, flow, 420, "Bad Extension", Unsupported=required)
            return
        try:
            if invite.body:
                read_terms(invite.text, settings.sip.srtp)
        except ValueError as error:
            log.warning("refused a SIP call from %s: %s", flow.remote[0], error)
            self._reply(invite, flow, 488)
            return
        leg = SipLeg(invite, flow, self._transactions, settings)
        self._transactions.respond(invite, leg.dialog.create_response(invite, 100), flow)
        call = asyncio.create_task(self._exchange.connect(leg))
        self._calls[leg.dialog.call_id] = leg, call
        call.add_done_callback(lambda _: self._calls.pop(leg.dialog.call_id))

    def _reply(
        self, request: SipRequest, flow: Flow, status: int, reason: str = "", **headers: str
    ) -> None:
        response = create_dialog_from_request(request).create_response(request, status, reason)
        for name, value in {"Allow": METHODS, **headers}.items():
            response.set_header(name, value)
        self._transactions.respond(request, response, flow)
