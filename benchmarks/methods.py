"""The speed of the classifiers' mathematics beside the usual libraries, and as the data grows.

Each pair runs in turn on one thread, from the same start, for the same number of steps. The
objective that each reached is computed by one function and printed, so that a shortcut would show.
The peers are given float32 frames too, where they keep them.
"""

import argparse
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import librosa
import numpy as np
import skfuzzy
from hmmlearn.hmm import GMMHMM
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from brogue.audio import mfcc
from brogue.audio.clip import TELEPHONE_RATE, Audio
from brogue.audio.features import extract_features
from brogue.audio.reading import read_audio
from brogue.cores import keep_libraries_to_one_thread
from brogue.corpus.manifest import read_manifest
from brogue.lab.intervals import bootstrap
from brogue.methods import fuzzy_cmeans, gaussians, markov
from brogue.methods.gmm import SEARCH_FRAMES
from brogue.methods.hmm import initial_chain
from brogue.methods.kmeans import kmeans, mixture_of_clusters, spread_seeds
from brogue.methods.nses import NsesOptions, nses_front
from brogue.methods.registry import METHODS, make_method

FRAMES = 200_000
TRAINING_FRAMES = 10_000  # four recordings; about the least that anyone trains on
STEPS = 10
PIECE = 1_000  # frames in a sequence, about one window of speech
FUZZINESS = 1.1
NEVER = -np.inf  # a tolerance that lets no one stop early


@dataclass(frozen=True)
class Race:
    """`ours` and `theirs` return models in our form, which `objective` then judges."""

    title: str
    peer: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    objective: Callable[[Any], float]


def seeded() -> np.random.Generator:
    return np.random.default_rng(0)


def gmm_race(frames: np.ndarray) -> Race:
    start = mixture_of_clusters(frames, kmeans(frames, 64, seeded()))

    def theirs() -> gaussians.Mixture:
        weights, means, variances = (part.astype(np.float32) for part in vars(start).values())
        peer = GaussianMixture(
            len(weights),
            covariance_type="diag",
            max_iter=STEPS,
            tol=0,
            weights_init=weights,
            means_init=means,
            precisions_init=1 / variances,
            init_params="random_from_data",  # the cheapest; the start above replaces it
        ).fit(frames)
        return gaussians.Mixture(peer.weights_, peer.means_, peer.covariances_)

    return Race(
        "GMM training, 64 Gaussians",
        "scikit-learn",
        lambda: gaussians.run_em(start, frames, STEPS, NEVER),
        theirs,
        lambda mixture: gaussians.log_likelihoods(mixture, frames).mean(),
    )


def hmm_race(frames: np.ndarray) -> Race:
    pieces = np.split(frames, len(frames) // PIECE)
    start = initial_chain(pieces, 3, 6, seeded())

    class Started(GMMHMM):
        def _init(self, *data: object) -> None:
            """Skips the k-means that hmmlearn would run and discard even when given a start."""
            self.n_features = frames.shape[1]
            self._init_covar_priors()
            self._fix_priors_shape()

    def theirs() -> markov.Chain:
        peer = Started(3, 6, n_iter=STEPS, tol=NEVER, implementation="scaling")
        peer.startprob_, peer.transmat_ = start.start, start.transitions
        parts = zip(*(vars(state).values() for state in start.states), strict=True)
        peer.weights_, peer.means_, peer.covars_ = map(np.array, parts)
        peer.fit(frames, [PIECE] * len(pieces))
        states = map(gaussians.Mixture, peer.weights_, peer.means_, peer.covars_, strict=True)
        return markov.Chain(peer.startprob_, peer.transmat_, list(states))

    return Race(
        "GMM-HMM training, 3 states of 6",
        "hmmlearn",
        lambda: markov.baum_welch(start, pieces, STEPS, NEVER),
        theirs,
        lambda chain: markov.accumulate(chain, pieces)[1] / len(frames),
    )


def cmeans_race(frames: np.ndarray) -> Race:
    seeds = spread_seeds(frames, 32, seeded())
    start = fuzzy_cmeans.memberships(frames, seeds, FUZZINESS)
    return Race(
        "Fuzzy c-means, 32 clusters",
        "scikit-fuzzy",
        lambda: fuzzy_cmeans.cmeans(frames, seeds, FUZZINESS, STEPS, NEVER),
        lambda: skfuzzy.cmeans(frames.T, len(seeds), FUZZINESS, 0, STEPS, init=start)[0],
        lambda centres: fuzzy_cmeans.cmeans_step(frames, centres, FUZZINESS)[1] / len(frames),
    )


def nses_race(frames: np.ndarray) -> Race:
    options = NsesOptions(generations=STEPS)

    def with_kmeans(centroids: np.ndarray, iterations: int) -> tuple[np.ndarray, float]:
        peer = KMeans(len(centroids), init=centroids, n_init=1, max_iter=iterations, tol=0)
        return peer.fit(frames).cluster_centers_, peer.inertia_

    def mean_variation(front: list) -> float:
        """The least variation within each number of centroids, averaged over those numbers."""
        limits = range(len(front[0].centroids), options.most_centroids + 1)
        least = [min(one.variation for one in front if len(one.centroids) <= n) for n in limits]
        return np.mean(least) / len(frames)

    return Race(
        "NSES k-means, up to 32 centroids",
        "KMeans",
        lambda: nses_front(frames, options, seeded()),
        lambda: nses_front(frames, options, seeded(), with_kmeans),
        mean_variation,
    )


def mfcc_race(samples: np.ndarray) -> Race:
    window, hop = (round(s * TELEPHONE_RATE) for s in (mfcc.WINDOW_SECONDS, mfcc.HOP_SECONDS))

    def theirs() -> np.ndarray:
        power = librosa.feature.melspectrogram(
            y=np.pad(mfcc.pre_emphasise(samples), (256 - window) // 2),  # it centres the window
            sr=TELEPHONE_RATE,
            n_fft=256,
            hop_length=hop,
            win_length=window,
            window=np.hamming(window).astype(np.float32),
            center=False,
            n_mels=mfcc.FILTERS,
            htk=True,
            norm=None,
        )
        logs = np.log(np.maximum(power, mfcc.POWER_FLOOR))
        return librosa.feature.mfcc(S=logs, n_mfcc=13, norm=None).T / 2

    return Race(
        "MFCCs, 13 at 8 kHz",
        "librosa",
        lambda: mfcc.mfcc(samples, TELEPHONE_RATE, 13),
        theirs,
        lambda cepstra: np.abs(cepstra).mean(),
    )


def races(frames: np.ndarray, samples: np.ndarray, scale: int) -> Iterator[tuple[Race, int]]:
    """Each race and its number of frames, at `scale` times the usual."""
    for race, count in ((gmm_race, 20_000), (hmm_race, 20_000), (cmeans_race, 20_000)):
        yield race(frames[: count * scale]), count * scale
    yield nses_race(frames[:: len(frames) // (SEARCH_FRAMES * scale)].copy()), SEARCH_FRAMES * scale
    yield mfcc_race(samples[: 30 * TELEPHONE_RATE * scale]), 3_000 * scale


def seconds(work: Callable[[], Any], at_least: float = 0.1) -> float:
    """Processor time for one call, from as many as fill `at_least`."""
    started, calls = time.process_time(), 0
    while not calls or time.process_time() - started < at_least:
        work()
        calls += 1
    return (time.process_time() - started) / calls


def ratio(slow: Callable[[], Any], quick: Callable[[], Any], repeats: int) -> tuple[str, float]:
    """The ratio of the times with its interval, and the time of `quick`. They take turns."""
    times = np.array([(seconds(slow), seconds(quick)) for _ in range(repeats)])
    interval = bootstrap(lambda rows: times[rows, 0].sum() / times[rows, 1].sum(), range(repeats))
    return f"{interval:.1f}", times[:, 1].mean()


def peak_megabytes(work: Callable[[], Any]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def speech(data: Path) -> tuple[np.ndarray, np.ndarray]:
    """FRAMES standardised frames of 39 MFCCs, and the samples that they came from."""
    sounds, parts = [], []
    for recording in read_manifest(data / "saa" / "manifest.csv"):
        sounds.append(read_audio(recording.path, TELEPHONE_RATE).samples)
        parts.append(extract_features(Audio(sounds[-1], TELEPHONE_RATE), "mfcc39")[:, :39])
        if sum(map(len, parts)) >= FRAMES:
            break
    frames = np.concatenate(parts)[:FRAMES]
    return (frames - frames.mean(axis=0)) / frames.std(axis=0), np.concatenate(sounds)


def print_races(frames: np.ndarray, samples: np.ndarray, repeats: int) -> None:
    print("| Work | Frames | Time | Peer | Times as fast | Objective, ours and theirs ", end="")
    print("| Ten times the frames: time | Peak memory |\n" + "|---" * 8 + "|")
    usual, tenfold = (races(frames, samples, scale) for scale in (1, 10))
    for (race, count), (larger, _) in zip(usual, tenfold, strict=True):
        reached = [race.objective(work()) for work in (race.ours, race.theirs)]
        lead, time_taken = ratio(race.theirs, race.ours, repeats)
        growth, _ = ratio(larger.ours, race.ours, repeats)
        memory = [peak_megabytes(each.ours) for each in (race, larger)]
        print(
            f"| {race.title} | {count:,} | {1000 * time_taken:.3g} ms | {race.peer} | {lead} "
            f"| {reached[0]:.3f}, {reached[1]:.3f} | {growth} "
            f"| {memory[0]:.1f} to {memory[1]:.1f} MB |",
            flush=True,
        )


def print_growth(frames: np.ndarray) -> None:
    """Whole methods at their defaults, timed once. Alternate pieces of speech are the classes."""

    def training(name: str, count: int) -> float:
        pieces = np.split(frames[:count], count // PIECE)
        return seconds(lambda: make_method(name).fit(pieces, np.arange(len(pieces)) % 2))

    print(f"\n| Method | Training on {TRAINING_FRAMES:,} frames | Ten times the frames: time |")
    print("|---" * 3 + "|")
    for name in METHODS:
        training(name, 2 * PIECE)  # to load its libraries
        small, large = (training(name, scale * TRAINING_FRAMES) for scale in (1, 10))
        print(f"| `{name}` | {small:.2g} s | {large / small:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    keep_libraries_to_one_thread()
    frames, samples = speech(arguments.data)
    warnings.filterwarnings("ignore", "Best performing initialization did not converge")
    with threadpool_limits(1):
        print_races(frames, samples, arguments.repeats)
        print_growth(frames)


if __name__ == "__main__":
    main()
