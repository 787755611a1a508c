"""What goes with a transferred call, so that the caller need not say it all again."""

from urllib.parse import quote

from brogue.calls.record import CallRecord
from brogue.store.masking import mask_turns

# Characters once encoded. SIP must fit one UDP packet, and Twilio allows 1,024 for all headers.
LONGEST_TRANSCRIPT, LONGEST_ROUTE = 400, 100


def masked_transcript(record: CallRecord) -> str:
    return " ".join(mask_turns([turn.text for turn in record.turns if turn.kind == "speech"]))


def sip_headers(record: CallRecord) -> dict[str, str]:
    """Percent-encoded, so that nothing a caller says can be read as syntax."""
    headers = {
        "X-Brogue-Call": record.id,
        "X-Brogue-Route": _encoded(record.route or "", LONGEST_ROUTE),
        "X-Brogue-Transcript": _encoded(masked_transcript(record), LONGEST_TRANSCRIPT),
    }
    return {name: value for name, value in headers.items() if value}


def _encoded(text: str, longest: int) -> str:
    text = text[:longest]
    while len(encoded := quote(text, safe="")) > longest:
        text = text[:-1]
    return encoded
