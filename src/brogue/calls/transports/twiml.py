"""What Twilio is told to do with a call."""

from dataclasses import dataclass

from twilio.twiml.voice_response import Dial, VoiceResponse

from brogue.calls.record import CallRecord
from brogue.calls.transports.handoff import sip_headers


@dataclass(frozen=True)
class Answers:
    public_url: str
    ring_seconds: float

    def stream(self, token: str) -> str:
        response = VoiceResponse()
        connect = response.connect(action=f"{self.public_url}/twilio/after")
        url = f"{self.public_url.replace('http', 'ws', 1)}/twilio/stream"
        connect.stream(url=url).parameter(name="token", value=token)
        return str(response)

    def after(self, record: CallRecord, answered: bool = True) -> str:
        response = VoiceResponse()
        if not record.target:
            response.hangup() if answered else response.reject(reason="busy")
            return str(response)
        kind = {"transferred": "route", "fallback": "fallback"}.get(record.outcome or "")
        # A call that was turned away does not come back: there would be no line for it.
        action = kind and f"{self.public_url}/twilio/dialled/{kind}"
        dial = response.dial(action=action, timeout=round(self.ring_seconds))
        _add_target(dial, record.target, sip_headers(record))
        return str(response)

    def lost(self, fallback: str | None) -> str:
        response = VoiceResponse()
        _add_target(response.dial(), fallback, {}) if fallback else response.hangup()
        return str(response)


def _add_target(dial: Dial, target: str, headers: dict[str, str]) -> None:
    if target.lower().startswith(("sip:", "sips:")):
        query = "&".join(f"{name}={value}" for name, value in headers.items())
        dial.sip(f"{target}{'&' if '?' in target else '?'}{query}" if query else target)
    elif target.startswith("client:"):
        dial.client(target.removeprefix("client:"))
    else:
        dial.number(target.removeprefix("tel:"))
