"""SIP over UDP, TCP or TLS, with everyone but the configured peers kept out."""

import asyncio
import logging
import re
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from ipaddress import ip_address

from aiosipua import SipMessage, SipRequest, SipResponse
from aiosipua.dialog import Dialog

from brogue.calls.settings import SipSettings, host_and_port
from brogue.calls.transports.listening import address_text, opening
from brogue.errors import BrogueError

log = logging.getLogger("brogue.calls")

Address = tuple[str, int]
LONGEST_BODY = 65_536  # bytes; asyncio holds the headers to the same
MOST_UNSENT = 1_000_000  # bytes; past this the far end is not reading
MOST_STRANGERS = 100  # addresses to warn about, so that a scan cannot fill the log
_LENGTH = re.compile(rb"^(?:content-length|l)[ \t]*:[ \t]*(\d{1,9})", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Flow:
    """The way back to one peer. `host` is ours, and `public` is how that peer reaches us."""

    transport: str
    remote: Address
    host: str
    public: Address
    write: Callable[[bytes, Address], None]

    def send(self, message: SipMessage) -> None:
        self.write(bytes(message), self.remote)

    def request(self, dialog: Dialog, method: str) -> SipRequest:
        (host, port), way = self.public, self.transport.upper()
        return dialog.create_request(method, via_host=host, via_port=port, via_transport=way)

    def contact(self, user: str = "brogue") -> str:
        suffix = "" if self.transport == "udp" else f";transport={self.transport}"
        return f"<sip:{user}@{address_text(*self.public)}{suffix}>"


class Network(asyncio.DatagramProtocol):
    def __init__(
        self, settings: SipSettings, deliver: Callable[[SipRequest | SipResponse, Flow], None]
    ) -> None:
        self.address = host_and_port(settings.listen or "")
        self.registrar: set[str] = set()  # its addresses, which may call us too
        self._settings, self._deliver = settings, deliver
        self._open: set[asyncio.BaseTransport | asyncio.Server] = set()
        self._strangers: set[str] = set()

    async def open(self) -> None:
        settings, loop = self._settings, asyncio.get_running_loop()
        if settings.transport == "tls" and not settings.certificate:
            return  # The PBX calls us down the connection on which we register.
        context = self._tls(ssl.Purpose.CLIENT_AUTH)
        with opening("SIP", address_text(*self.address)):
            if settings.transport == "udp":
                self._udp, _ = await loop.create_datagram_endpoint(lambda: self, self.address)
                self._open.add(self._udp)
                self.address = self._udp.get_extra_info("sockname")[:2]
            else:
                server = await asyncio.start_server(self._accepted, *self.address, ssl=context)
                self._open.add(server)
                self.address = server.sockets[0].getsockname()[:2]

    def close(self) -> None:
        for each in list(self._open):
            each.close()

    async def reach(self, host: str, port: int) -> tuple[Flow, asyncio.Future[None]]:
        """A flow to the registrar, and a future that is done once the flow is lost."""
        loop = asyncio.get_running_loop()
        found = await loop.getaddrinfo(host, port, family=_family(self.address[0]))
        self.registrar = {str(entry[4][0]) for entry in found}
        remote = str(found[0][4][0]), port
        if self._settings.transport == "udp":
            return self._flow(remote, self._udp.sendto), loop.create_future()
        context = self._tls(ssl.Purpose.SERVER_AUTH)
        reader, writer = await asyncio.open_connection(
            *remote, ssl=context, server_hostname=context and host
        )
        flow = self._stream_flow(writer)
        return flow, asyncio.create_task(self._read(reader, writer, flow))

    def datagram_received(self, data: bytes, address: Address) -> None:
        if self._is_peer(address[0]) and data.strip():
            self._parse(data, self._flow(address[:2], self._udp.sendto))

    async def _accepted(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if self._is_peer(writer.get_extra_info("peername")[0]):
            await self._read(reader, writer, self._stream_flow(writer))
        writer.close()

    async def _read(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, flow: Flow
    ) -> None:
        self._open.add(writer.transport)
        try:
            with suppress(OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
                while True:
                    head = await reader.readuntil(b"\r\n\r\n")
                    length = int(found[1]) if (found := _LENGTH.search(head)) else 0
                    if length > LONGEST_BODY:
                        break
                    if head.strip():
                        self._parse(head.lstrip() + await reader.readexactly(length), flow)
                    else:
                        flow.write(b"\r\n", flow.remote)  # The answer to a keep-alive, RFC 5626.
                    await asyncio.sleep(0)
        finally:
            self._open.discard(writer.transport)
            writer.close()

    def _parse(self, data: bytes, flow: Flow) -> None:
        try:
            message = SipMessage.parse(data)
            if isinstance(message, SipRequest) and flow.transport == "udp":
                via = message.via[0]
                if "rport" not in via.params:  # RFC 3581: only then is the source port listening.
                    flow = replace(flow, remote=(flow.remote[0], via.port or 5060))
            if not 0 < flow.remote[1] < 65536:
                raise ValueError("no such port")
            self._deliver(message, flow)
        except (ValueError, IndexError) as error:
            log.debug("dropped a malformed SIP message from %s: %s", flow.remote[0], error)

    def _is_peer(self, host: str) -> bool:
        address = ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        listed = any(address in network for network in self._settings.peers)
        if listed or address.is_loopback or host in self.registrar:
            return True
        if host not in self._strangers and len(self._strangers) < MOST_STRANGERS:
            self._strangers.add(host)
            log.warning("ignoring SIP from %s. If it is yours, add it to sip.peers.", host)
        return False

    def _stream_flow(self, writer: asyncio.StreamWriter) -> Flow:
        def write(data: bytes, _: Address) -> None:
            if not writer.is_closing() and writer.transport.get_write_buffer_size() < MOST_UNSENT:
                writer.write(data)

        local = writer.get_extra_info("sockname")[:2]
        return self._flow(writer.get_extra_info("peername")[:2], write, local)

    def _flow(
        self, remote: Address, write: Callable[[bytes, Address], None], local: Address | None = None
    ) -> Flow:
        host, port = local or self.address
        if ip_address(host).is_unspecified:
            with socket.socket(_family(host), socket.SOCK_DGRAM) as probe:
                probe.connect((remote[0], 5060))  # This only picks a route; nothing is sent.
                host = probe.getsockname()[0]
        public = str(self._settings.advertise or host), port
        return Flow(self._settings.transport, remote, host, public, write)

    def _tls(self, purpose: ssl.Purpose) -> ssl.SSLContext | None:
        settings = self._settings
        if settings.transport != "tls":
            return None
        try:
            context = ssl.create_default_context(purpose, cafile=settings.ca_file)
            if settings.certificate:
                context.load_cert_chain(settings.certificate)
        except OSError as error:
            raise BrogueError(
                f"cannot load sip.certificate or sip.ca_file ({error.strerror}). "
                "Give PEM files; the first holds the key and then the certificate chain."
            ) from error
        return context


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET
