"""A SIP peer written by hand, for what SIPp and baresip cannot be made to do."""

import re
import socket
from uuid import uuid4


def header(message, name):
    found = re.search(rf"^{name}: *(.*?)\r$", message, re.IGNORECASE | re.MULTILINE)
    return found and found[1]


class Peer:
    def __init__(self, server=None, host="127.0.0.1", user="tester"):
        self.sip, self.rtp = (socket.socket(type=socket.SOCK_DGRAM) for _ in range(2))
        for each in (self.sip, self.rtp):
            each.bind((host, 0))
            each.settimeout(30)
        self.address = "{}:{}".format(*self.sip.getsockname())
        self.server = server and (server.split(":")[0], int(server.split(":")[1]))
        self._call_id, self._to, self._user, self._number = uuid4().hex, "<sip:ivr@x>", user, 0
        self.sdp = (
            f"v=0\r\no=- 1 1 IN IP4 {host}\r\ns=-\r\nc=IN IP4 {host}\r\nt=0 0\r\n"
            f"m=audio {self.rtp.getsockname()[1]} RTP/AVP 0\r\n"
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.sip.close()
        self.rtp.close()

    def send(self, text):
        self.sip.sendto(text.encode(), self.server)
        return text

    def request(self, method, body="", *headers):
        self._number += method != "ACK"
        lines = [
            f"{method} sip:ivr@x SIP/2.0",
            f"Via: SIP/2.0/UDP {self.address};branch=z9hG4bK{uuid4().hex}",
            f"From: <sip:{self._user}@x>;tag=1",
            f"To: {self._to}",
            f"Call-ID: {self._call_id}",
            f"CSeq: {self._number} {method}",
            f"Contact: <sip:{self._user}@{self.address}>",
            *headers,
        ]
        return self.send("\r\n".join([*lines, f"Content-Length: {len(body)}", "", body]))

    def reply(self, request, status, *headers):
        copied = [f"{n}: {header(request, n)}" for n in ("Via", "From", "To", "Call-ID", "CSeq")]
        self.send(
            "\r\n".join([f"SIP/2.0 {status}", *copied, *headers, "Content-Length: 0\r\n\r\n"])
        )

    def expect(self, start):
        """The next message that starts so. Others are passed over."""
        while True:
            data, self.server = self.sip.recvfrom(65_536)
            if re.match(start, text := data.decode()):
                return text

    def call(self, *headers, late_offer=False):
        """The final response to an INVITE, acknowledged."""
        self.invite = self.request("INVITE", "" if late_offer else self.sdp, *headers)
        response = self.expect(rf"(?s)SIP/2.0 [2-6].*CSeq: {self._number} INVITE")
        self._to = header(response, "To")
        self.request("ACK", self.sdp if late_offer else "")
        return response

    def press(self, key):
        self.request("INFO", f"Signal={key}\r\nDuration=160\r\n")
