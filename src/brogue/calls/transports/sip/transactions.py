"""Makes requests and responses survive a network that loses and repeats them (RFC 3261, 17)."""

import asyncio
from collections.abc import Callable

from aiosipua import SipDigestAuth, SipRequest, SipResponse
from aiosipua.auth import answer_challenge

from brogue.calls.transports.sip.network import Flow

T1, T2, TIMEOUT = 0.5, 4.0, 32.0  # seconds, as the RFC names them
MOST_REMEMBERED = 10_000  # responses, so that a flood of requests cannot take all memory

Key = tuple[str | None, str | None]  # Call-ID and CSeq


class Transactions:
    def __init__(self, credentials: SipDigestAuth | None) -> None:
        self._credentials = credentials
        self._responses: dict[tuple[Key, str | None], SipResponse] = {}
        self._waiting: dict[Key, asyncio.Future[SipRequest | SipResponse | None]] = {}

    def is_repeat(self, request: SipRequest, flow: Flow) -> bool:
        """A request that has been answered gets the same answer, and is not acted on again."""
        if response := self._responses.get((_key(request), request.via[0].branch)):
            flow.send(response)
        return response is not None

    def respond(self, request: SipRequest, response: SipResponse, flow: Flow) -> None:
        vias = request.via
        vias[0].params["received"] = flow.remote[0]
        if "rport" in vias[0].params:
            vias[0].params["rport"] = str(flow.remote[1])
        response.via = vias
        key = _key(request), vias[0].branch
        if key in self._responses or len(self._responses) < MOST_REMEMBERED:
            self._responses[key] = response
            asyncio.get_running_loop().call_later(TIMEOUT, self._responses.pop, key, None)
        flow.send(response)

    def respond_finally(
        self, invite: SipRequest, response: SipResponse, flow: Flow
    ) -> asyncio.Future[SipRequest | SipResponse | None]:
        """An INVITE's last response is repeated until its ACK, which the result gives."""
        self.respond(invite, response, flow)
        number = invite.cseq and invite.cseq.seq
        key = invite.call_id, f"{number} ACK"
        repeats = flow.transport == "udp" or response.status_code < 300
        return self._await(key, lambda: flow.send(response) if repeats else None)

    async def request(self, make: Callable[[], SipRequest], flow: Flow) -> SipResponse | None:
        """The final response, or None if none came. A challenge is answered once."""
        response = await self._send(request := make(), flow)
        if response and response.status_code in (401, 407) and self._credentials:
            status, retry = response.status_code, make()
            header = answer_challenge(
                self._credentials, response, status, retry.method, request.uri
            )
            if header:
                retry.set_header(*header)
                return await self._send(retry, flow)
        return response

    def arrived(self, message: SipRequest | SipResponse) -> None:
        """A response or an ACK."""
        waiting = self._waiting.get(_key(message))
        is_final = isinstance(message, SipRequest) or message.status_code >= 200
        if waiting and is_final and not waiting.done():
            waiting.set_result(message)

    async def _send(self, request: SipRequest, flow: Flow) -> SipResponse | None:
        flow.send(request)
        repeats = flow.transport == "udp"
        answer = await self._await(_key(request), lambda: flow.send(request) if repeats else None)
        return answer if isinstance(answer, SipResponse) else None

    def _await(
        self, key: Key, repeat: Callable[[], None]
    ) -> asyncio.Future[SipRequest | SipResponse | None]:
        loop = asyncio.get_running_loop()
        self._waiting[key] = answer = loop.create_future()

        def tick(interval: float, waited: float) -> None:
            if not answer.done() and waited < TIMEOUT:
                repeat()
                interval = min(2 * interval, T2)
                loop.call_later(interval, tick, interval, waited + interval)
            elif not answer.done():
                answer.set_result(None)

        loop.call_later(T1, tick, T1, T1)
        answer.add_done_callback(lambda _: self._waiting.pop(key, None))
        return answer


def _key(message: SipRequest | SipResponse) -> Key:
    cseq = message.cseq
    return message.call_id, f"{cseq.seq} {cseq.method}" if cseq else None
