"""Agrees on a codec, on keys and on encryption (RFC 3264, and RFC 4568 for SRTP's keys)."""

import base64
import re
import secrets
from dataclasses import dataclass
from ipaddress import ip_address

from aiosipua import parse_sdp
from aiosipua.sdp import MediaDescription

from brogue.calls.g711 import Law

LAWS: dict[str, Law] = {"PCMU": "ULAW", "PCMA": "ALAW"}
SUITES = ("AES_CM_128_HMAC_SHA1_80", "AES_CM_128_HMAC_SHA1_32")
KEY_BYTES = 30  # a master key and its salt
# A lifetime may follow the key. Key identifiers and session parameters are not supported.
_CRYPTO = re.compile(rf"(\d+) ({'|'.join(SUITES)}) inline:([A-Za-z0-9+/]{{40}})(\|[\d^]+)?")
_DIRECTIONS = {
    "sendrecv": "sendrecv",
    "sendonly": "recvonly",
    "recvonly": "sendonly",
    "inactive": "inactive",
}


class Unacceptable(ValueError):
    """The far end's description has nothing that we can agree to."""


@dataclass(frozen=True)
class Crypto:
    tag: str
    suite: str
    key: bytes


@dataclass(frozen=True)
class Terms:
    """What the far end wants. `before` and `after` are its other streams, declined."""

    address: tuple[str, int]
    codec: str
    codec_type: int
    keys_type: int | None
    crypto: Crypto | None
    profile: str
    direction: str
    before: tuple[str, ...]
    after: tuple[str, ...]

    @property
    def is_listening(self) -> bool:
        on_hold = ip_address(self.address[0]).is_unspecified
        return self.direction in ("sendrecv", "recvonly") and not on_hold


def read_terms(text: str, srtp: str) -> Terms:
    """Of the first audio stream that suits. `srtp` is off, optional or required."""
    session = parse_sdp(text)
    declined = [f"m={m.media} 0 {m.proto} {' '.join(m.formats)}" for m in session.media]
    for at, media in enumerate(session.media):
        types = {
            c.encoding_name.upper(): c.payload_type for c in media.codecs if c.clock_rate == 8000
        }
        codec = next((name for name in types if name in LAWS), None)
        crypto = None if srtp == "off" else _crypto(media)
        is_plain = media.proto == "RTP/AVP" and srtp != "required"
        is_secure = crypto and media.proto in ("RTP/AVP", "RTP/SAVP")
        connection = media.connection or session.connection
        usable = media.media == "audio" and 0 < media.port < 65536 and (is_plain or is_secure)
        if usable and codec and connection and all(0 <= each < 128 for each in types.values()):
            stated = (way for where in (media, session) for way in where.attributes)
            return Terms(
                (str(ip_address(connection.address)), media.port),
                codec,
                types[codec],
                types.get("TELEPHONE-EVENT"),
                crypto,
                media.proto,
                next((way for way in stated if way in _DIRECTIONS), "sendrecv"),
                tuple(declined[:at]),
                tuple(declined[at + 1 :]),
            )
    wanted = {"off": "without SRTP", "optional": "", "required": "with SRTP (SDES)"}[srtp]
    raise Unacceptable(f"no PCMU or PCMA audio was offered {wanted}".strip())


class Description:
    """Our side of one call. Its version rises only when it changes, as the RFC asks."""

    def __init__(self, host: str, port: int) -> None:
        self.key = secrets.token_bytes(KEY_BYTES)
        self._host, self._port = host, port
        self._id, self._version = secrets.randbits(31), 0
        self._last: list[str] = []

    def answer(self, terms: Terms) -> str:
        codecs = {terms.codec_type: terms.codec}
        if terms.keys_type is not None:
            codecs[terms.keys_type] = "telephone-event"
        audio = self._audio(terms.profile, codecs, terms.crypto, _DIRECTIONS[terms.direction])
        return self._text([*terms.before, *audio, *terms.after])

    def offer(self, secure: bool) -> str:
        """For an INVITE that brings no description of its own."""
        codecs = {0: "PCMU", 8: "PCMA", 101: "telephone-event"}
        crypto = Crypto("1", SUITES[0], b"") if secure else None
        return self._text(self._audio("RTP/SAVP" if secure else "RTP/AVP", codecs, crypto))

    def _audio(
        self, profile: str, codecs: dict[int, str], crypto: Crypto | None, way: str = "sendrecv"
    ) -> list[str]:
        lines = [f"m=audio {self._port} {profile} {' '.join(map(str, codecs))}"]
        for number, name in codecs.items():
            lines.append(f"a=rtpmap:{number} {name}/8000")
            lines += [f"a=fmtp:{number} 0-15"] * (name not in LAWS)
        if crypto:
            key = base64.b64encode(self.key).decode()
            lines.append(f"a=crypto:{crypto.tag} {crypto.suite} inline:{key}")
        return [*lines, "a=ptime:20", f"a={way}"]

    def _text(self, media: list[str]) -> str:
        self._version += media != self._last
        self._last = media
        where = f"IN IP{ip_address(self._host).version} {self._host}"
        head = ["v=0", f"o=- {self._id} {self._version} {where}", "s=-", f"c={where}", "t=0 0"]
        return "\r\n".join([*head, *media, ""])


def _crypto(media: MediaDescription) -> Crypto | None:
    for line in media.attributes.get("crypto", []):
        if found := _CRYPTO.fullmatch(line.strip()):
            return Crypto(found[1], found[2], base64.b64decode(found[3]))
    return None
