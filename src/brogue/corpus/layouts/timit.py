"""TIMIT: `USAGE/DIALECT/SPEAKER/SENTENCE.WAV`, in upper or lower case."""

from collections.abc import Iterator
from pathlib import Path

from brogue.corpus.layouts.walking import audio_files, subfolders
from brogue.corpus.manifest import Recording
from brogue.tables import read_text

REGIONS = {
    "dr1": "new-england",
    "dr2": "northern",
    "dr3": "north-midland",
    "dr4": "south-midland",
    "dr5": "southern",
    "dr6": "new-york-city",
    "dr7": "western",
    "dr8": "army-brat",
}
SEXES = {"m": "male", "f": "female"}
DEEPEST_REGION = 4  # folders below the path given, as in LDC's `timit/data/TIMIT/TRAIN/DR1`


def read(root: Path) -> list[Recording]:
    return [
        _recording(path)
        for region in _regions(root.resolve(), DEEPEST_REGION)
        for speaker in subfolders(region)
        for path in _one_per_sentence(speaker)
    ]


def _regions(folder: Path, depth: int) -> Iterator[Path]:
    for inner in subfolders(folder):
        if inner.name.lower() in REGIONS:
            yield inner
        elif depth > 1:
            yield from _regions(inner, depth - 1)


def _one_per_sentence(speaker: Path) -> list[Path]:
    """Many copies keep a converted `SA1.WAV.wav` beside each `SA1.WAV`."""
    return list({_sentence(path).lower(): path for path in audio_files(speaker)}.values())


def _sentence(path: Path) -> str:
    return path.name.partition(".")[0]


def _recording(path: Path) -> Recording:
    usage, region, speaker = (part.lower() for part in path.parts[-4:-1])
    transcripts = (path.with_name(_sentence(path) + suffix) for suffix in (".TXT", ".txt"))
    line = next((read_text(each) for each in transcripts if each.is_file()), "")
    cells = {
        "speaker": speaker,
        "accent": REGIONS[region],
        "split": usage if usage in ("train", "test") else "",
        "text": " ".join(line.split()[2:]),  # after the first and last sample's numbers
        "region": region,
        "sex": SEXES.get(speaker[0], ""),
        "kind": _sentence(path)[:2].lower(),
    }
    return Recording.of(path, cells)
