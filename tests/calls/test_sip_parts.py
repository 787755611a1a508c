"""The parts of SIP and RTP that real peers on a perfect network never exercise."""

import numpy as np
import pytest
from aiortp.packet import RtpPacket
from hypothesis import given
from hypothesis import strategies as st

from brogue.calls import g711
from brogue.calls.transports.sip import rtp
from brogue.calls.transports.sip.addresses import target_uri, user_of
from brogue.calls.transports.sip.sdp import Description, Unacceptable, read_terms

CALLER = ("127.0.0.1", 4000)
CRYPTO = "a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:" + "A" * 40 + "|2^31"


def offer(*media):
    return "\r\n".join(["v=0", "o=- 1 1 IN IP4 127.0.0.1", "c=IN IP4 127.0.0.1", "t=0 0", *media])


PLAIN = offer("m=audio 4000 RTP/AVP 9 8 0 96", "a=rtpmap:96 telephone-event/8000")


def listening(text=PLAIN, srtp="off"):
    received = []
    media = rtp.Media(received.append, "127.0.0.2")
    media.agree(read_terms(text, srtp), bytes(30))
    return media, received


def audio(number, level=1000):
    payload = g711.encode(np.full(160, level, np.int16), "ALAW")
    return RtpPacket(8, 0, number % 2**16, number * 160, 7, payload).serialize()


def test_g711_has_the_standard_s_codes():
    extremes = np.array([0, 32767, -32768], np.int16)
    assert g711.encode(extremes, "ULAW") == b"\xff\x80\x00"
    assert g711.encode(extremes, "ALAW") == b"\xd5\xaa\x2a"
    assert g711.decode(b"\xff\x80\x00", "ULAW").tolist() == [0, 32124, -32124]


def test_packets_are_put_in_order_without_repeats_and_losses_become_silence():
    media, received = listening()
    first = 2**16 - 3
    for step in (0, 2, 1, 1, 3, 5, 6, 7, 4):
        media.datagram_received(audio(first + step, 1000 * (step + 1)), CALLER)
    levels = np.concatenate(received)[::160] / 1000
    assert levels.round().tolist() == [1, 2, 3, 4, 0, 6, 7, 8]


def test_each_press_counts_once_whichever_of_its_packets_arrive():
    media, received = listening()
    packets = [(5, 0, 0), (5, 0, 0), (5, 0, 1), (5, 800, 1), (5, 0, 1), (5, 800, 1), (11, 1600, 0)]
    for number, (event, timestamp, is_end) in enumerate(packets):
        payload = bytes([event, is_end << 7, 0, 160])
        media.datagram_received(RtpPacket(96, 0, number, timestamp, 7, payload).serialize(), CALLER)
    assert received == ["5", "5", "#"]


def test_only_the_caller_s_audio_is_taken_and_nat_is_followed():
    media, received = listening()
    for number, source in enumerate([("127.0.0.9", 1), ("127.0.0.2", 5), ("127.0.0.2", 6)]):
        media.datagram_received(audio(number), source)
        assert len(received) == min(number, 1)


def test_srtp_takes_no_packet_in_the_clear():
    media, received = listening(offer("m=audio 4000 RTP/SAVP 8", CRYPTO), "required")
    media.datagram_received(audio(0), CALLER)
    assert not received


@given(st.lists(st.binary(max_size=40).map(lambda junk: b"\x80\x08" + junk) | st.binary()))
def test_junk_packets_raise_nothing(packets):
    media, received = listening()
    for packet in packets:
        media.datagram_received(packet, CALLER)
    assert all(isinstance(each, str | np.ndarray) for each in received)


def test_the_answer_follows_the_offer():
    text = offer("a=sendonly", "m=video 5000 RTP/AVP 97", *PLAIN.splitlines()[4:])
    description, terms = Description("203.0.113.5", 10000), read_terms(text, "off")
    answer = description.answer(terms)
    assert answer.splitlines()[3:7] == [
        *("c=IN IP4 203.0.113.5", "t=0 0", "m=video 0 RTP/AVP 97", "m=audio 10000 RTP/AVP 8 96")
    ]
    assert "a=recvonly" in answer and not terms.is_listening
    assert description.answer(terms) == answer


@pytest.mark.parametrize(
    ("text", "srtp"),
    [
        (offer("m=audio 4000 RTP/AVP 18"), "off"),
        (offer("m=audio 4000 RTP/SAVP 0", CRYPTO), "off"),
        (offer("m=audio 4000 RTP/SAVP 0"), "optional"),
        (PLAIN, "required"),
    ],
)
def test_what_cannot_be_agreed_is_refused(text, srtp):
    with pytest.raises(Unacceptable):
        read_terms(text, srtp)


def test_addresses():
    assert user_of('"<sip:boss@x>" <sip:%2B4420@pbx;user=phone>;tag=1') == "+4420"
    assert target_uri("+44 (20) 7946-0000", "pbx") == "<sip:+442079460000@pbx>"
    assert target_uri("desk@other", "pbx") == "<sip:desk@other>"
    assert target_uri("sip:a@b>\r\nX: y", "pbx") == "<sip:a@b%3E%0D%0AX:%20y>"
