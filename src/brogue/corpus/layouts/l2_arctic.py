"""L2-ARCTIC: `SPEAKER/wav/` beside `SPEAKER/transcript/`, and `suitcase_corpus/` likewise."""

from pathlib import Path

from brogue.corpus.layouts.walking import audio_files, subfolders
from brogue.corpus.manifest import Recording
from brogue.tables import read_text

# The corpus's own table: two women, then two men, for each first language.
SPEAKERS_BY_LANGUAGE = {
    "arabic": ("SKA", "ZHAA", "ABA", "YBAA"),
    "mandarin": ("LXC", "NCC", "BWC", "TXHC"),
    "hindi": ("SVBI", "TNI", "ASI", "RRBI"),
    "korean": ("HJK", "YDCK", "HKK", "YKWK"),
    "spanish": ("MBMPS", "NJS", "EBVS", "ERMS"),
    "vietnamese": ("PNV", "THV", "HQTV", "TLV"),
}
SPEAKERS = {
    speaker: {"speaker": speaker, "accent": language, "sex": "female" if place < 2 else "male"}
    for language, speakers in SPEAKERS_BY_LANGUAGE.items()
    for place, speaker in enumerate(speakers)
}
SPONTANEOUS = "SUITCASE_CORPUS"


def read(root: Path) -> list[Recording]:
    recordings = []
    for folder in subfolders(root):
        name = folder.name.upper()
        if name not in (*SPEAKERS, SPONTANEOUS):
            continue
        # Unpacking each speaker's archive into a folder of its name doubles that folder.
        home = folder / folder.name if (folder / folder.name).is_dir() else folder
        for path in audio_files(home / "wav"):
            transcript = home / "transcript" / f"{path.stem}.txt"
            cells = {
                **SPEAKERS.get(path.stem.upper() if name == SPONTANEOUS else name, {}),
                "style": "spontaneous" if name == SPONTANEOUS else "read",
                "text": read_text(transcript).strip() if transcript.is_file() else "",
            }
            recordings.append(Recording.of(path, cells))
    return recordings
