"""Training, switching and Sahraeian's methods, on speech drawn from a planted model."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from brogue.methods.gaussians import Statistics
from brogue.phones import genetic
from brogue.phones.acoustic import AcousticModel
from brogue.phones.adaptation import (
    Evidence,
    estimate_transform,
    held_out_gain,
    realigned,
    speaker_space,
)
from brogue.phones.eigenspace import Eigenspace
from brogue.phones.estimation import Lesson, align_all, group_model, labelled_frames, train_model
from brogue.phones.genetic import evolve, likelihood_fitness, mutate
from brogue.phones.language import bigram_language
from brogue.phones.mce import loss_and_gradient, minimum_error
from brogue.phones.mllr import Regression, mllr, transformed, with_one_class
from brogue.phones.recognizer import PhoneRecognizer
from brogue.phones.stored import Acoustics

PHONES = ("SIL", *"ABCDEFGH")
LEXICON = {word: [tuple(word.upper())] for word in ("ab", "cde", "fg", "ha", "bce", "dgh", "ef")}
STATES, WIDTH, VOICES = 3 * len(PHONES), 5, 3
UNCHANGED = np.tile(np.eye(WIDTH, WIDTH + 1), (2, 1, 1))


@pytest.fixture(scope="module")
def model():
    rng = np.random.default_rng(0)
    means = rng.normal(size=(STATES, 1, WIDTH)) + rng.normal(0, 0.3, (STATES, 2, WIDTH))
    means[:, :, 0] = np.where(np.arange(STATES) < 3, -3, 1)[:, None] + means[:, :, 0] / 3
    weights, variances = rng.dirichlet([5, 5], STATES), rng.uniform(0.1, 0.3, means.shape)
    classes = (np.arange(STATES) >= 12).astype(int)
    return AcousticModel(weights, means, variances, np.full(STATES, 0.7), classes)


@pytest.fixture(scope="module")
def space():
    voices = np.random.default_rng(1).normal(0, 0.08, (VOICES, *UNCHANGED.shape))
    return Eigenspace(UNCHANGED, voices)


def speak(model, sentences, seed):
    """Lessons of five words each, their true states, and their words."""
    rng, spoken = np.random.default_rng(seed), []
    for words in rng.choice(list(LEXICON), (sentences, 5)).tolist():
        phones = [0, *(PHONES.index(p) for word in words for p in LEXICON[word][0]), 0]
        states = np.array([3 * phone + state for phone in phones for state in range(3)])
        states = states.repeat(rng.geometric(0.3, len(states)))
        chosen = states, (rng.random(len(states)) > model.weights[states, 0]).astype(int)
        frames = rng.normal(model.means[chosen], np.sqrt(model.variances[chosen]))
        spoken.append((Lesson.of(frames.astype(np.float32), words, LEXICON, PHONES), states, words))
    return zip(*spoken, strict=True)


def evidence_of(model, speaker, sentences, seed):
    return Evidence.of(model, next(speak(speaker, sentences, seed)))


def noiseless(model, transform):
    """The regression of a speaker who says every Gaussian's moved mean, ten times."""
    means = transformed(model, transform).means.reshape(-1, WIDTH)
    moments = 10 * np.column_stack([means, means**2, np.ones(len(means))])
    return Regression.of(model, Statistics(moments))


def test_training_from_transcripts_alone_finds_the_phones(model):
    lessons, states, _ = speak(model, 60, seed=2)
    totals = []

    def aligned(current):
        found = align_all(current, lessons)
        totals.append(sum(each.log_likelihood for each in found))
        return found

    learnt, alignments = train_model(lessons, len(PHONES), 2, aligned)
    found = np.concatenate([each.states for each in alignments])
    assert np.mean(found // 3 == np.concatenate(states) // 3) > 0.9
    assert np.all(np.diff(totals) > -0.001 * abs(totals[0]))
    assert learnt.means.shape == model.means.shape
    assert learnt.weights.sum(axis=1) == pytest.approx(1)


def test_on_planted_accents_switching_beats_the_mismatched_model(model):
    shift = np.random.default_rng(3).normal(0, 0.8, (STATES, 1, WIDTH))
    accents = {"american": model, "mandarin": replace(model, means=model.means + shift)}
    labelled = {}
    for accent, speaker in accents.items():
        lessons = next(speak(speaker, 80, seed=4))
        labelled[accent] = labelled_frames(lessons, align_all(speaker, lessons))
    pooled = group_model(model, labelled["american"] + labelled["mandarin"])
    groups = {"american": "native", "mandarin": "non-native"}
    models = {f"telephone/{groups[a]}": group_model(pooled, labelled[a]) for a in accents}
    acoustics = Acoustics(PHONES, {}, {"telephone/pooled": pooled, **models}, {}, groups)
    recognizer = PhoneRecognizer(acoustics, bigram_language([], LEXICON, more_words=LEXICON))

    def right(speaker, accent):
        lessons, _, sentences = speak(accents[speaker], 30, seed=5)
        heard = partial(
            recognizer.words, acoustics.models[acoustics.model_for("telephone", accent)]
        )
        return sum(
            heard(each.frames) == words for each, words in zip(lessons, sentences, strict=True)
        )

    assert right("american", "American") > right("american", "mandarin")
    assert right("mandarin", "mandarin") > right("mandarin", "american")
    assert {acoustics.model_for("telephone", a) for a in (None, "french")} == {"telephone/pooled"}


@pytest.mark.parametrize("classes", [1, 2])
def test_mllr_recovers_a_planted_transform(model, classes):
    model = with_one_class(model) if classes == 1 else model
    planted = np.random.default_rng(6).normal(size=(classes, WIDTH, WIDTH + 1))
    assert mllr(noiseless(model, planted), ridge=0) == pytest.approx(planted)
    assert mllr(noiseless(model, planted), ridge=1e12) == pytest.approx(
        UNCHANGED[:classes], abs=1e-6
    )


def test_the_bias_comes_last(model):
    shifted = UNCHANGED + np.eye(WIDTH + 1)[-1]
    assert transformed(model, shifted).means == pytest.approx(model.means + 1)


def test_maximum_likelihood_recovers_planted_coefficients(model, space):
    planted = np.array([1.5, -0.5, 2.0])
    regression = noiseless(model, space.transform(planted))
    assert space.likeliest(regression) == pytest.approx(planted)
    assert np.linalg.norm(space.likeliest(regression, prior=100)) < np.linalg.norm(planted)


def test_the_eigenspace_holds_its_speakers_at_unit_spread_about_their_mean(model):
    rng = np.random.default_rng(7)
    transforms = UNCHANGED + rng.normal(size=(6, *UNCHANGED.shape)) * rng.uniform(0, 1, WIDTH + 1)
    transforms[:, 0, 0, 0] = 1
    space = Eigenspace.of(transforms, count=48)
    assert space.transform(np.zeros(5)) == pytest.approx(transforms.mean(axis=0))
    places = np.array([space.likeliest(noiseless(model, each)) for each in transforms])
    assert np.array([space.transform(each) for each in places]) == pytest.approx(transforms)
    assert places.T @ places / 6 == pytest.approx(np.eye(5), abs=1e-6)


def test_only_named_speakers_who_say_enough_are_references(model):
    lessons, states, _ = speak(model, 75, seed=8)
    labelled = [(each.frames, said) for each, said in zip(lessons, states, strict=True)]
    assert len(speaker_space(model, labelled, np.repeat(list("abcde"), 15)).voices) == 4
    assert speaker_space(model, labelled, [None] * 75) is None
    assert speaker_space(model, labelled, [str(n // 3) for n in range(75)]) is None


def test_the_mce_gradient_matches_finite_differences_and_the_loss_falls(model, space):
    tokens = evidence_of(model, transformed(model, space.transform([2, -2, 1])), 3, seed=9).tokens
    start, loss = np.array([0.3, 0.1, -0.2]), partial(loss_and_gradient, model, space, tokens)
    slopes = [(loss(start + step)[0] - loss(start - step)[0]) / 2e-3 for step in 1e-3 * np.eye(3)]
    assert loss(start)[1] == pytest.approx(slopes, rel=0.02)
    losses = [loss(minimum_error(model, space, tokens, start, steps))[0] for steps in range(4)]
    assert np.all(np.diff(losses) < 0)


def test_the_fitness_is_the_adapted_models_log_likelihood(model, space):
    evidence = evidence_of(model, model, 3, seed=10)
    population = np.random.default_rng(10).normal(size=(4, VOICES))
    fitness = likelihood_fitness(model, space, evidence.tokens.frames, evidence.states)
    built = [evidence.log_likelihood(transformed(model, space.transform(c))) for c in population]
    assert fitness(population) == pytest.approx(built, rel=1e-4)


def test_the_best_fitness_never_falls_nor_passes_maximum_likelihood(model, space):
    speaker = transformed(model, space.transform([0.5, -0.8, 0.2]))
    regression, bests = evidence_of(model, speaker, 3, seed=11).regression, []

    def with_fixed_occupancies(population):
        each = np.array([space.transform(genes) for genes in population])
        scores = [np.sum(w * (regression.moment + regression.about(w))) / 2 for w in each]
        bests.append(max(scores))
        return np.array(scores)

    likeliest = space.likeliest(regression)
    found = evolve(with_fixed_occupancies, VOICES, np.random.default_rng(0))
    assert len(bests) == genetic.GENERATIONS + 1
    assert np.all(np.diff(bests) >= 0) and bests[-1] > bests[0]
    assert bests[-1] <= with_fixed_occupancies([likeliest])[0]
    assert found == pytest.approx(likeliest, abs=0.05)
    seeded = evolve(with_fixed_occupancies, VOICES, np.random.default_rng(0), likeliest, 5)
    assert seeded == pytest.approx(likeliest)


def test_each_mutation_does_what_its_name_says():
    before, after = np.arange(10.0, 23.0), {}
    for kind in genetic.MUTATIONS:
        mutate(after.setdefault(kind, before.copy()), kind, np.random.default_rng(1))
    reset, swap, creep, scramble = (np.count_nonzero(each != before) for each in after.values())
    assert (reset, swap, creep) == (1, 2, 1) and scramble > 2
    assert abs(after[genetic.RESET].min()) <= genetic.GENE_RANGE
    assert np.abs(after[genetic.CREEP] - before).max() <= genetic.CREEP_RANGE
    assert sorted(after[genetic.SWAP]) == sorted(after[genetic.SCRAMBLE]) == list(before)


@pytest.mark.parametrize("method", ["mllr", "ml", "mce", "ga", "ga-seeded", "map"])
def test_every_method_moves_the_means_towards_a_new_speakers(model, space, method):
    speaker = transformed(model, space.transform([0.9, -0.9, 0.9]))
    evidence = realigned(method, model, next(speak(speaker, 4, seed=12)), space)
    adapted = transformed(model, estimate_transform(method, evidence, space))
    before, after = (np.linalg.norm(each.means - speaker.means) for each in (model, adapted))
    assert after < (0.85 if method == "mce" else 0.5) * before


def test_held_out_speech_tells_a_new_speaker_from_one_who_needs_no_adapting(model, space):
    speaker = transformed(model, space.transform([1, -1, 1]))
    assert held_out_gain("map", evidence_of(model, speaker, 2, seed=13), space) > 0
    assert held_out_gain("map", evidence_of(model, model, 2, seed=13), space) < 0
