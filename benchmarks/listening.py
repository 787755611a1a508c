"""Language choice, telephone or wideband, single digits, and sounds that are not speech."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from benchmarks.material import rows_of
from brogue import Audio, Router
from brogue.audio.reading import read_audio
from brogue.audio.telephone import NOISY_LINE, Line
from brogue.corpus.manifest import read_manifest
from brogue.lab.adapting.word_errors import Alignment
from brogue.lab.bundled.non_speech import KINDS, non_speech

HOLD_MUSIC = Path("/usr/share/asterisk/moh")  # Debian's asterisk-moh-opsound-wav
SECONDS = 5
UNSEEN_SEED = 1_000_000  # far from those of the tail's lessons


def report(name: str, outcomes: Iterable[bool]) -> None:
    right = list(outcomes)
    low, high = binomtest(sum(right), len(right)).proportion_ci(method="wilson")
    print(f"| {name} | {sum(right)} of {len(right)} [{low:.0%}, {high:.0%}] |", flush=True)


def clips(data: Path, corpus: str, step: int = 1, accent: str | None = None) -> list[Audio]:
    rows = rows_of(data, corpus)
    chosen = [row for row in rows if accent in (None, row.accent)][::step]
    return [read_audio(row.path).excerpt(0, SECONDS) for row in chosen]


def language(data: Path) -> None:
    router = Router(languages=["en", "fr"], accent_model=None)
    for name, audio, code in [
        ("French", clips(data, "commonvoice-fr"), "fr"),
        ("English with a French accent", clips(data, "saa", accent="french"), "en"),
        ("English with any accent", clips(data, "saa") + clips(data, "saa-rare"), "en"),
    ]:
        heard = (router.accent(Line().transmit(clip)) for clip in audio)
        report(f"{name}, heard as `{code}`", (one.language == code for one in heard))


def channel(data: Path) -> None:
    router, wide = Router(accent_model=None), clips(data, "commonvoice")
    report("wideband speech, called so", (router.accent(a).channel == "wideband" for a in wide))
    narrow = (Line(snr_db=20).transmit(audio).resampled(44100) for audio in wide)
    report("upsampled telephone speech", (router.accent(a).channel == "telephone" for a in narrow))


def digits(data: Path) -> None:
    router, rows = Router(), read_manifest(data / "fsdd" / "manifest.csv")
    for name, line in (("plain", Line()), ("noisy", NOISY_LINE)):
        texts = (router.transcribe(line.transmit(read_audio(row.path))).text for row in rows)
        pairs = (Alignment.of(row.text, text) for row, text in zip(rows, texts, strict=True))
        report(f"single digits on a {name} line", (pair.said == pair.heard for pair in pairs))


def sounds(data: Path) -> None:
    router, random = Router(), np.random.default_rng(UNSEEN_SEED)
    made = (Line().transmit(non_speech(kind, SECONDS, random)) for kind in KINDS * 40)
    report("synthetic noise, tones or tunes: no text", (not router.route(s).text for s in made))
    if tracks := [read_audio(path) for path in sorted(HOLD_MUSIC.glob("*.wav"))]:
        music = (
            track.excerpt(start, start + SECONDS)
            for track in tracks
            for start in range(0, int(track.seconds), SECONDS)
        )
        report("Asterisk's hold music: no text", (not router.route(m).text for m in music))


def main() -> None:
    parts = {part.__name__: part for part in (language, channel, digits, sounds)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    args = parser.parse_args()
    print("| Up to five seconds of | Right |\n|---|---|")
    for name in args.parts:
        parts[name](args.data)


if __name__ == "__main__":
    main()
