"""Viterbi training of phone models from transcripts alone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward

from brogue.methods.gaussians import Mixture, Statistics, accumulate, estimate
from brogue.phones.acoustic import STATES, AcousticModel
from brogue.phones.alignment import Alignment, align
from brogue.phones.lexicon import Lexicon
from brogue.phones.network import Network, build_network
from brogue.phones.wordgraph import WordGraph

SINGLE_PASSES = 6  # alignments with one Gaussian a state, by which the boundaries have settled
PASSES = 2  # at each larger size; the second is worth a point of phone accuracy
EM_STEPS = 5  # after each alignment
SPLIT_OFFSET = 0.2  # standard deviations, as in HTK
SMOOTHING_FRAMES = 3.0  # of its whole state in each Gaussian, so that rare phones stay broad
GROUP_RELEVANCE = 20.0  # frames of the pooled model in each Gaussian of a group's
SPEECH_CLASSES = 6  # of phones, each adapted by a matrix of its own, as is silence
STAY_RANGE = (0.05, 0.95)


@dataclass(frozen=True)
class Lesson:
    frames: np.ndarray  # (T, D), energy first
    network: Network  # of the transcript
    phones: Sequence[int]  # of one way to say it

    @classmethod
    def of(
        cls, frames: np.ndarray, words: Sequence[str], lexicon: Lexicon, phones: Sequence[str]
    ) -> Lesson:
        network = build_network(WordGraph.sentence(words), lexicon, phones)
        return cls(frames, network, [phones.index(p) for word in words for p in lexicon[word][0]])


Alignments = list[Alignment | None]
Labelled = Sequence[tuple[np.ndarray, np.ndarray]]  # frames, and the state of each


def align_all(model: AcousticModel, lessons: Sequence[Lesson]) -> Alignments:
    return [align(model, each.network, each.frames) for each in lessons]


def mixture_sizes(mixtures: int) -> list[int]:
    """How many Gaussians a state has at each alignment."""
    doublings = [min(2 << n, mixtures) for n in range((mixtures - 1).bit_length())]
    return [*[1] * SINGLE_PASSES, *sorted(doublings * PASSES)]


def train_model(
    lessons: Sequence[Lesson],
    phones: int,
    mixtures: int,
    aligned: Callable[[AcousticModel], Alignments],
) -> tuple[AcousticModel, Alignments]:
    """The model and the last alignments. `aligned` aligns all the lessons with a model."""
    count, width = STATES * phones, lessons[0].frames.shape[1]
    ones = np.ones((count, 1, width))
    model = AcousticModel(ones[..., 0], 0 * ones, ones, np.full(count, 0.5), np.zeros(count, int))
    model = _reestimated(model, [(each.frames, _flat_start(each)) for each in lessons], 1)
    sizes = mixture_sizes(mixtures)
    for step, size in enumerate([*sizes[1:], mixtures], 1):
        alignments = aligned(model)
        # The first models are too crude to tell a wrong transcript from a hard one.
        if labelled := labelled_frames(lessons, alignments, strict=step >= SINGLE_PASSES):
            model = _reestimated(model, labelled, size)
    return model, alignments


def labelled_frames(
    lessons: Iterable[Lesson], alignments: Iterable[Alignment | None], strict: bool = True
) -> Labelled:
    pairs = zip(lessons, alignments, strict=True)
    return [(each.frames, a.states) for each, a in pairs if a and (a.fits or not strict)]


def group_model(pooled: AcousticModel, labelled: Labelled) -> AcousticModel:
    """Maximum a posteriori training on a group's frames: where it has few, `pooled` remains."""
    mixtures = []
    for state, frames in enumerate(_by_state(labelled, len(pooled.stay))):
        mixture = pooled.mixture(state)
        mixtures.append(_em(mixture, frames, _as_statistics(mixture, GROUP_RELEVANCE)))
    return replace(_model_of(mixtures, labelled), classes=pooled.classes)


def state_statistics(model: AcousticModel, labelled: Labelled) -> Statistics:
    """Of every Gaussian, state by state, from pairs of frames and their states."""
    groups = enumerate(_by_state(labelled, len(model.stay)))
    return Statistics(
        np.concatenate([accumulate(model.mixture(s), frames)[0].moments for s, frames in groups])
    )


def _flat_start(lesson: Lesson) -> np.ndarray:
    """The louder frames are dealt evenly to the transcript's states, and the rest to silence."""
    energy = lesson.frames[:, 0]
    low, high = np.percentile(energy, [5, 95])
    loud = energy > low + 0.35 * (high - low)
    spoken = (STATES * np.array(lesson.phones)[:, None] + np.arange(STATES)).ravel()
    states = np.arange(len(energy)) // 5 % STATES
    states[loud] = spoken[np.linspace(0, len(spoken), loud.sum(), endpoint=False).astype(int)]
    return states


def _reestimated(model: AcousticModel, labelled: Labelled, size: int) -> AcousticModel:
    width = model.means.shape[-1]
    anything = Mixture(np.ones(1), np.zeros((1, width)), np.ones((1, width)))
    mixtures = []
    for state, frames in enumerate(_by_state(labelled, len(model.stay))):
        whole = _em(anything, frames, _as_statistics(anything, SMOOTHING_FRAMES), steps=1)
        prior = _as_statistics(whole, SMOOTHING_FRAMES)
        start = _split(model.mixture(state), size)
        mixtures.append(whole if size == 1 else _em(start, frames, prior))
    return _model_of(mixtures, labelled)


def _em(mixture: Mixture, frames: np.ndarray, prior: Statistics, steps: int = EM_STEPS) -> Mixture:
    for _ in range(steps):
        mixture = estimate(accumulate(mixture, frames)[0] + prior)
    return mixture


def _as_statistics(mixture: Mixture, frames: float) -> Statistics:
    moments = [mixture.means, mixture.variances + mixture.means**2, np.ones(len(mixture.means))]
    return Statistics(frames * np.column_stack(moments))


def _split(mixture: Mixture, size: int) -> Mixture:
    """Halve the heaviest Gaussians until there are `size`."""
    heaviest = np.argsort(-mixture.weights, kind="stable")[: size - len(mixture.weights)]
    rows = np.concatenate([np.arange(len(mixture.weights)), heaviest])
    sides = np.concatenate([np.zeros(len(mixture.weights)), np.ones(len(heaviest))])
    sides[heaviest] = -1
    variances = mixture.variances[rows]
    means = mixture.means[rows] + SPLIT_OFFSET * sides[:, None] * np.sqrt(variances)
    return Mixture(mixture.weights[rows] / (1 + np.abs(sides)), means, variances)


def _by_state(labelled: Labelled, count: int) -> list[np.ndarray]:
    frames, states = (np.concatenate(side) for side in zip(*labelled, strict=True))
    cuts = np.bincount(states, minlength=count).cumsum()[:-1]
    return np.split(frames[np.argsort(states.astype(np.int16), kind="stable")], cuts)


def _model_of(mixtures: Sequence[Mixture], labelled: Labelled) -> AcousticModel:
    states = np.concatenate([states for _, states in labelled])
    frames = np.bincount(states, minlength=len(mixtures))
    stays = np.bincount(states[1:][states[1:] == states[:-1]], minlength=len(mixtures))
    parts = zip(*((each.weights, each.means, each.variances) for each in mixtures), strict=True)
    weights, means, variances = map(np.array, parts)
    stay = np.clip((stays + 1) / (frames + 2), *STAY_RANGE)
    return AcousticModel(weights, means, variances, stay, _classes(weights, means))


def _classes(weights: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Silence, and clusters of phones that sound alike, whatever the dictionary calls them."""
    sounds = np.einsum("sm,smd->sd", weights, means).reshape(len(means) // STATES, -1)[1:]
    clusters = fcluster(ward(sounds), SPEECH_CLASSES, "maxclust") if len(sounds) > 1 else [1]
    return np.concatenate([[0], clusters]).repeat(STATES)
