"""Language choice, telephone or wideband, single digits, and sounds that are not speech."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    english, router = Router(), Router(languages=["en", "fr"], accent_model=None)

    def clips(corpus: str, step: int = 1, accent: str | None = None) -> list[Audio]:
        rows = [r for r in read_manifest(data / corpus / "manifest.csv") if r.split == "test"]
        chosen = [row for row in rows if accent in (None, row.accent)][::step]
        return [read_audio(row.path).excerpt(0, SECONDS) for row in chosen]

    print("| Up to five seconds of | Right |\n|---|---|")
    for name, audio, language in [
        ("French", clips("commonvoice-fr"), "fr"),
        ("English with a French accent", clips("saa", accent="french"), "en"),
        ("English with any accent", clips("saa", 4), "en"),
    ]:
        heard = (router.accent(Line().transmit(clip)) for clip in audio)
        report(f"{name}, heard as `{language}`", (one.language == language for one in heard))
    wide = clips("commonvoice", 4)
    report("wideband speech, called so", (router.accent(a).channel == "wideband" for a in wide))
    narrow = (Line(snr_db=20).transmit(audio).resampled(44100) for audio in wide)
    report("upsampled telephone speech", (router.accent(a).channel == "telephone" for a in narrow))

    digits = read_manifest(data / "fsdd" / "manifest.csv")
    for name, line in (("plain", Line()), ("noisy", NOISY_LINE)):
        texts = (english.transcribe(line.transmit(read_audio(row.path))).text for row in digits)
        pairs = (Alignment.of(row.text, text) for row, text in zip(digits, texts, strict=True))
        report(f"single digits on a {name} line", (pair.said == pair.heard for pair in pairs))

    random = np.random.default_rng(UNSEEN_SEED)
    sounds = (Line().transmit(non_speech(kind, SECONDS, random)) for kind in KINDS * 40)
    report("synthetic noise, tones or tunes: no text", (not english.route(s).text for s in sounds))
    if tracks := [read_audio(path) for path in sorted(HOLD_MUSIC.glob("*.wav"))]:
        music = (
            track.excerpt(start, start + SECONDS)
            for track in tracks
            for start in range(0, int(track.seconds), SECONDS)
        )
        report("Asterisk's hold music: no text", (not english.route(m).text for m in music))


if __name__ == "__main__":
    main()
