"""Speed and word errors of the GMM-HMM recogniser, beside PocketSphinx.

Both get the same stretches of speech, dictionary and bigram or grammar, on one thread each.
Each uses its own acoustic model. Ours is trained on the first run, and kept in brogue's cache.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import log
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from brogue.audio.clip import WIDEBAND_RATE, Audio
from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.corpus.manifest import Recording
from brogue.corpus.selection import Selection
from brogue.hearing.windows import speech_windows
from brogue.lab.intervals import bootstrap
from brogue.lab.phones.scoring import heard_by, rate, word_errors, word_scores
from brogue.lab.phones.training import Recipe, train_acoustics
from brogue.lab.phones.utterances import chosen_recordings, pronounceable, read_utterances
from brogue.lab.workers import Workers
from brogue.modelfiles.cache import built_once
from brogue.phones.bigram import BACK_OFF, FIRST_WORD
from brogue.phones.features import sounding
from brogue.phones.language import Language, bigram_language, grammar_language
from brogue.phones.lexicon import DIGITS, english, words_of
from brogue.phones.recognizer import PhoneRecognizer
from brogue.phones.search import UNPRUNED
from brogue.phones.stored import Acoustics, load_recognizer, save_recognizer
from brogue.phones.wordgraph import END, START, WordGraph
from brogue.verdict import Verdict

TRAINING = ("speechocean762", "librispeech", "commonvoice")
CLIPS = {"speechocean762": 80, "librispeech": 40, "fsdd": 120}
DIGIT_GRAMMAR = f"#JSGF V1.0;\ngrammar digits;\npublic <digit> = {' | '.join(DIGITS)};\n"

System = Callable[[Audio, str, str], str]  # a stretch, its channel and its accent, to words


def rows_of(data: Path, corpora: Sequence[str], split: str) -> list[Recording]:
    """LibriSpeech and the digits have no accent column, and count as native speech."""
    paths = [data / corpus / "manifest.csv" for corpus in corpora]
    return chosen_recordings(paths, Selection(where=(("split", split),)), "native")


def trained(data: Path, workers: Workers) -> Acoustics:
    def train(folder: Path) -> None:
        utterances = read_utterances(rows_of(data, TRAINING, "train"), None, workers)[0]
        usable, start = pronounceable(utterances, english())[0], time.perf_counter()
        training = train_acoustics(usable, english(), Recipe(), workers)
        print(f"Trained on {len(usable)} recordings in {time.perf_counter() - start:.0f} s")
        print(f"Misfits: {len(training.misfits)}", *training.populations.items(), sep="\n")
        language = bigram_language([each.words for each in usable], english())
        save_recognizer(folder / "model.safetensors", training.acoustics, language)

    return load_recognizer(built_once("benchmarks/phones-1", train) / "model.safetensors")[0]


def dictation(data: Path) -> Language:
    """A bigram of the training transcripts. The test words join its vocabulary, and no more."""
    sentences = [words_of(each.text) for each in rows_of(data, TRAINING, "train")]
    tested = {w for each in rows_of(data, TRAINING[:2], "test") for w in words_of(each.text)}
    return bigram_language(sentences, english(), more_words=tested)


def arpa(graph: WordGraph) -> str:
    names = {START: "<s>", END: "</s>"} | dict(enumerate(graph.words, FIRST_WORD))
    logs = zip(graph.arcs.tolist(), (graph.weights / log(10)).tolist(), strict=True)
    arcs = {(source, target): weight for (source, target, _), weight in logs}
    singles = [
        f"{arcs.get((BACK_OFF, state), -99):.5f} {name} {arcs.get((state, BACK_OFF), 0):.5f}"
        for state, name in names.items()
    ]
    pairs = [
        f"{weight:.5f} {names[before]} {names[after]}"
        for (before, after), weight in sorted(arcs.items())
        if BACK_OFF not in (before, after)
    ]
    header = ["\\data\\", f"ngram 1={len(singles)}", f"ngram 2={len(pairs)}"]
    return "\n".join([*header, "\n\\1-grams:", *singles, "\n\\2-grams:", *pairs, "\n\\end\\\n"])


def pocketsphinx(language: Language, folder: Path, **settings: bool) -> System:
    from pocketsphinx import Decoder

    lines = (
        f"{word}{f'({n + 1})' if n else ''} {' '.join(phones)}\n"
        for word, variants in language.lexicon.items()
        for n, phones in enumerate(variants)
    )
    (folder / "words").write_text("".join(lines))
    (folder / "language").write_text(DIGIT_GRAMMAR if language.is_grammar else arpa(language.graph))
    source = {"lm": None, "jsgf" if language.is_grammar else "lm": str(folder / "language")}
    decoder = Decoder(dict=str(folder / "words"), loglevel="FATAL", **source, **settings)

    def transcribe(audio: Audio, channel: str, accent: str) -> str:
        samples = np.clip(audio.samples[sounding(audio.samples)], -1, 1)
        decoder.start_utt()
        decoder.process_raw((32767 * samples).astype(np.int16).tobytes(), full_utt=True)
        decoder.end_utt()
        return hypothesis.hypstr if (hypothesis := decoder.hyp()) else ""

    return transcribe


def ours(recognizer: PhoneRecognizer, audio: Audio, channel: str, accent: str) -> str:
    return recognizer.transcribe(audio, channel, Verdict(accent, {accent: 1.0}))[0]


def compare(rows: Sequence[Recording], channel: str, systems: dict[str, System]) -> Iterator[str]:
    """Rows of the table. Intervals resample speakers, or clips where speakers are too few."""
    seconds, errors = np.zeros((2, len(systems), len(rows)))
    lengths, words = np.zeros((2, len(rows)))
    for n, row in enumerate(rows):
        audio = read_audio(row.path)
        audio = Line().transmit(audio).resampled(WIDEBAND_RATE) if channel == "telephone" else audio
        stretches = [Audio(each.samples, WIDEBAND_RATE) for each in speech_windows([audio.samples])]
        said = [DIGITS[int(row.text)]] if row.text.isdecimal() else words_of(row.text)
        lengths[n], words[n] = audio.seconds, len(said)
        for side, system in enumerate(systems.values()):
            start = time.process_time()
            heard = " ".join(system(each, channel, row.accent) for each in stretches)
            seconds[side, n] = time.process_time() - start
            errors[side, n] = word_errors(said, heard.split())
    speakers = [row.voice for row in rows]
    groups = speakers if len(set(speakers)) >= 8 else list(range(len(rows)))
    for name, spent, wrong in zip(systems, seconds, errors, strict=True):
        slower = bootstrap(lambda at, own=spent: own[at].sum() / seconds[0, at].sum(), groups)
        wer, gap = (rate(100 * each, words, groups) for each in (wrong, wrong - errors[0]))
        cost = 1000 * spent.sum() / lengths.sum()
        yield f"| {name} | {cost:.1f} | {slower:.1f} | {wer:.1f} | {gap:+.1f} |"


def against_peer(data: Path, corpus: str, channel: str, acoustics: Acoustics, folder: Path) -> None:
    (folder / "digits").write_text(DIGIT_GRAMMAR)
    language = (
        grammar_language(folder / "digits", english()) if corpus == "fsdd" else dictation(data)
    )
    systems = {
        "brogue": partial(ours, PhoneRecognizer(acoustics, language)),
        "brogue, unpruned": partial(ours, PhoneRecognizer(acoustics, language, beam=UNPRUNED)),
        "PocketSphinx": pocketsphinx(language, folder),
        "PocketSphinx, one pass": pocketsphinx(language, folder, fwdflat=False, bestpath=False),
    }
    rows = rows_of(data, [corpus], "test")
    rows = [
        rows[n] for n in sorted(np.random.default_rng(0).permutation(len(rows))[: CLIPS[corpus]])
    ]
    for system in systems.values():
        system(read_audio(rows[0].path), channel, "native")
    print(f"\n{corpus}, {channel}, {len(rows)} clips, {len(language.graph.words)} words\n")
    print(
        "| System | ms per second | Times brogue's | WER % | Minus brogue's |\n" + "|---" * 5 + "|"
    )
    print(*compare(rows, channel, systems), sep="\n", flush=True)


def switching(data: Path, acoustics: Acoustics, workers: Workers) -> None:
    utterances = read_utterances(rows_of(data, TRAINING[:2], "test"), None, workers)[0]
    print("\n| Model | Speakers | WER | Minus pooled |\n|---|---|---|---|")
    for each in word_scores(PhoneRecognizer(acoustics, dictation(data)), utterances, workers):
        lead = format(each.against_pooled, "+.1%") if each.against_pooled else ""
        print(f"| {each.model} | {each.speakers} | {each.error_rate:.1%} | {lead} |", flush=True)


def menu(data: Path, acoustics: Acoustics, workers: Workers, folder: Path) -> None:
    """A grammar of every fourth test sentence, which is also played as many others."""
    utterances = read_utterances(rows_of(data, TRAINING[:2], "test"), None, workers)[0]
    utterances = pronounceable(utterances, english())[0][::2]
    allowed = sorted({each.words for each in utterances[::2]})
    (folder / "menu").write_text(f"public <menu> = {' | '.join(map(' '.join, allowed))};")
    recognizer = PhoneRecognizer(acoustics, grammar_language(folder / "menu", english()))
    print(f"\n{len(allowed)} sentences\n\n| Channel | Right % | Wrong % | Others taken % |")
    print("|---" * 4 + "|")
    for channel in acoustics.normalisers:
        outcomes = []
        for each in filter(lambda each: channel in each.channels, utterances):
            model = acoustics.model_for(channel, each.recording.accent)
            heard = tuple(heard_by(recognizer, model, each))
            facts = each.words in allowed, heard == each.words, bool(heard)
            outcomes.append((*facts, each.recording.voice))
        inside, right, taken, speakers = map(np.array, zip(*outcomes, strict=True))
        shares = (right, inside), (taken & ~right & inside, inside), (taken & ~inside, ~inside)
        cells = (f"{rate(100 * counts, among, speakers):.1f}" for counts, among in shares)
        print(f"| {channel} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    sets = [*CLIPS, "switching", "menu"]
    parser.add_argument("--sets", nargs="*", default=sets, choices=sets)
    args = parser.parse_args()
    with Workers() as workers, threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        acoustics = trained(args.data, workers)
        for name in args.sets:
            if name == "switching":
                switching(args.data, acoustics, workers)
            elif name == "menu":
                menu(args.data, acoustics, workers, Path(folder))
            else:
                for channel in ("telephone",) if name == "fsdd" else acoustics.normalisers:
                    against_peer(args.data, name, channel, acoustics, Path(folder))


if __name__ == "__main__":
    main()
