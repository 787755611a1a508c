"""What brogue makes of one recording. Every interface renders this."""

from dataclasses import asdict, dataclass
from typing import Any

from brogue.hearing.segments import Segment
from brogue.verdict import Verdict

JSON_FIELDS = {
    "route": ("accent", "recognizer", "text", "route"),
    "accent": ("accent",),
    "transcribe": ("recognizer", "text", "segments"),
}
PROBABILITY_DECIMALS = 6


@dataclass(frozen=True)
class Result:
    """`accent` and `route` are None without speech, and where the job did not ask for them."""

    job: str  # route, accent or transcribe
    seconds: float
    channel: str  # telephone or wideband
    language: str
    audio_channels: tuple[int, ...]  # those heard, counting from 1
    audio_channel_count: int
    accent: Verdict | None
    recognizer: str
    segments: tuple[Segment, ...]
    route: Verdict | None
    emotion: Verdict | None = None
    with_emotion: bool = False  # whether it was asked for

    @property
    def text(self) -> str:
        """What was said. Several channels come in turn, a line each."""
        channels: dict[int, list[str]] = {}
        for segment in self.segments:
            channels.setdefault(segment.audio_channel, []).append(segment.text)
        return "\n".join(" ".join(texts) for texts in channels.values())

    def to_json(self) -> dict[str, Any]:
        fields = {
            "accent": verdict_json(self.accent),
            "recognizer": self.recognizer,
            "text": self.text,
            "route": verdict_json(self.route),
            "segments": [
                {**asdict(segment), "start": round(segment.start, 2), "end": round(segment.end, 2)}
                for segment in self.segments
            ],
        }
        several = self.audio_channel_count > 1
        return {
            "seconds": round(self.seconds, 2),
            **({"audio_channels": list(self.audio_channels)} if several else {}),
            "channel": self.channel,
            "language": self.language,
            **({"emotion": verdict_json(self.emotion)} if self.with_emotion else {}),
            **{name: fields[name] for name in JSON_FIELDS[self.job]},
        }


def verdict_json(verdict: Verdict | None) -> dict[str, Any] | None:
    if verdict is None:
        return None
    rounded = {name: round(p, PROBABILITY_DECIMALS) for name, p in verdict.probabilities.items()}
    return {"label": verdict.label, "probabilities": rounded}
