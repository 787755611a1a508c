"""A Kaldi data folder, or a folder of them named after their splits. Nothing in one is run."""

import math
import re
from dataclasses import replace
from pathlib import Path

from brogue.corpus.layouts.walking import entries, subfolders
from brogue.corpus.manifest import Recording
from brogue.errors import BrogueError
from brogue.tables import read_text

LABEL_COLUMNS = ("accent", "dialect", "label", "lang")  # `utt2NAME` or `spk2NAME`, best first

# Commands that do nothing but decode one file, which brogue can then read itself.
DECODERS = [
    re.compile(rf"(?:\S*/)?{pattern}\s*\|")
    for pattern in (
        r"flac(?:\s+-[cds]+)+\s+(?P<file>\S+)",
        r"sph2pipe(?:\s+-f\s+(?:wav|rif)|\s+-p|\s+-c\s+(?P<side>[12]))*\s+(?P<file>\S+)",
        r"sox(?:\s+-t\s+\w+)?\s+(?P<file>\S+)(?:\s+-[rbet]\s+[\w-]+|\s+-c\s+1)*\s+-",
    )
]


def read(path: Path) -> list[Recording]:
    folder = path.parent if path.name == "wav.scp" else path
    if (folder / "wav.scp").is_file():
        return _data_folder(folder, {})
    parts = [part for part in subfolders(folder) if (part / "wav.scp").is_file()]
    return [each for part in parts for each in _data_folder(part, {"split": part.name})]


def _data_folder(folder: Path, shared_cells: dict[str, str]) -> list[Recording]:
    by_utterance, by_speaker = _columns(folder, "utt2"), _columns(folder, "spk2")
    by_speaker.pop("utt", None)
    speakers = by_utterance.pop("spk", {})
    # Kaldi's way of saying that speakers are unknown.
    unknown = all(utterance == speaker for utterance, speaker in speakers.items())
    if (folder / "text").is_file():
        by_utterance["text"] = _pairs(folder / "text")
    label = next((name for name in LABEL_COLUMNS if name in by_utterance | by_speaker), "accent")
    recordings = []
    for utterance, sound in _utterances(folder).items():
        speaker = speakers.get(utterance, "")
        cells = {name: column.get(speaker, "") for name, column in by_speaker.items()}
        cells |= {name: column.get(utterance, "") for name, column in by_utterance.items()}
        cells |= {"accent": cells.get(label, ""), "speaker": "" if unknown else speaker}
        whole = Recording.of(sound.path, cells | shared_cells)
        recordings.append(replace(whole, span=sound.span, channel=sound.channel))
    return recordings


def _columns(folder: Path, prefix: str) -> dict[str, dict[str, str]]:
    files = (path for path in entries(folder) if path.name.startswith(prefix) and not path.suffix)
    return {path.name.removeprefix(prefix): _pairs(path) for path in files}


def _pairs(path: Path) -> dict[str, str]:
    """Each line's first word, and the rest of it."""
    pairs = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if words := line.split(maxsplit=1):
            if words[0] in pairs:
                raise BrogueError(f"{path}, line {number}: '{words[0]}' is listed twice. Keep one.")
            pairs[words[0]] = "".join(words[1:]).strip()
    return pairs


def _utterances(folder: Path) -> dict[str, Recording]:
    sounds = {key: _sound(folder, key, value) for key, value in _pairs(folder / "wav.scp").items()}
    segments = folder / "segments"
    if not segments.is_file():
        return sounds
    return {key: _segment(segments, key, value, sounds) for key, value in _pairs(segments).items()}


def _sound(folder: Path, key: str, source: str) -> Recording:
    if not source.endswith("|"):
        return Recording(_located(folder, source))
    decoder = next(filter(None, (pattern.fullmatch(source) for pattern in DECODERS)), None)
    if not decoder:
        raise BrogueError(
            f"{folder / 'wav.scp'}: '{key}' is a command, and brogue runs none. "
            "Write its output to an audio file, and list that file in its place."
        )
    side = decoder.groupdict().get("side")
    return Recording(_located(folder, decoder["file"]), channel=int(side) - 1 if side else None)


def _located(folder: Path, name: str) -> Path:
    """Kaldi counts paths from where a recipe runs, which is some folder above its data."""
    name = name.strip("\"'").replace("\\", "/")
    places = (base / name for base in (folder, *folder.resolve().parents, Path.cwd()))
    return next((place for place in places if place.is_file()), folder / name)


def _segment(path: Path, key: str, fields: str, sounds: dict[str, Recording]) -> Recording:
    try:
        name, first, last, *rest = fields.split()
        sound, start, end = sounds[name], float(first), float(last)
        channel = int(rest[0]) if rest else sound.channel
    except ValueError, KeyError:
        start = end = math.nan
    end = math.inf if end == -1 else end
    if not 0 <= start < end:
        raise BrogueError(
            f"{path}: '{key} {fields}' is no segment. Give an utterance, a recording of wav.scp, "
            "and a start and a later end in seconds."
        )
    return replace(sound, span=(start, end), channel=channel)
