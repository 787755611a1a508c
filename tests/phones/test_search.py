"""The bigram, the network and the search, against enumeration."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brogue.phones.alignment import align_emissions, segment_paths
from brogue.phones.bigram import BACK_OFF, FIRST_WORD, bigram
from brogue.phones.network import build_network
from brogue.phones.search import UNPRUNED, Beam, search
from brogue.phones.wordgraph import END, NO_WORD, START, WordGraph

PHONES = ("SIL", "A", "B", "C")
LEXICON = {
    "a": [("A",)],
    "ab": [("A", "B")],
    "aba": [("A", "B", "A")],
    "abb": [("A", "B", "B")],
    "abc": [("A", "B", "C")],
    "c": [("C",), ("B", "C")],
}
SEEDS = st.integers(0, 10_000)
SENTENCES = st.lists(st.lists(st.sampled_from([*LEXICON, "unknown"]), max_size=4), max_size=6)


def random_scores(seed, frames):
    rng = np.random.default_rng(seed)
    stay = rng.uniform(0.2, 0.8, (len(PHONES), 3))
    moves = np.log(np.stack([stay, 1 - stay], axis=-1))
    return rng.normal(0, 4, (frames, len(PHONES), 3)).astype(np.float32), moves.astype(np.float32)


def best_by_enumeration(emissions, moves, phones):
    """The best score and states, over every way to deal the frames to the phones' states."""
    chain = np.array([3 * phone + state for phone in phones for state in range(3)])
    flat, (stay, leave) = emissions.reshape(len(emissions), -1), moves.reshape(-1, 2)[chain].T
    best = (-np.inf, [])
    for cuts in combinations(range(1, len(flat)), len(chain) - 1):
        lengths = np.diff([0, *cuts, len(flat)])
        states = chain.repeat(lengths)
        score = flat[np.arange(len(flat)), states].sum() + (lengths - 1) @ stay + leave.sum()
        best = max(best, (score, states.tolist()))
    return best


def probabilities(graph):
    """log p(next | previous): the pair's own arc, or else by backing off."""
    arcs = {(s, t): float(w) for (s, t, _), w in zip(graph.arcs, graph.weights, strict=True)}
    states = range(FIRST_WORD, FIRST_WORD + len(graph.words))
    return {
        (before, after): arcs.get((before, after), arcs[before, BACK_OFF] + arcs[BACK_OFF, after])
        for before, after in product([START, *states], [END, *states])
    }


@given(SENTENCES)
def test_after_any_word_the_bigram_sums_to_one(sentences):
    totals = {}
    for (before, _), weight in probabilities(bigram(sentences, LEXICON)).items():
        totals[before] = totals.get(before, 0) + np.exp(weight)
    assert list(totals.values()) == pytest.approx([1] * (len(LEXICON) + 1), abs=1e-5)


def test_the_bigram_prefers_what_it_has_seen():
    graph = bigram([["a", "c"], ["ab", "abc"]], LEXICON)
    a, ab, abc, c = (FIRST_WORD + graph.words.index(word) for word in ("a", "ab", "abc", "c"))
    chances = probabilities(graph)
    assert chances[a, c] > chances[a, abc]
    assert chances[ab, abc] > chances[ab, c]


@given(SEEDS, SENTENCES, st.integers(3, 10))
def test_viterbi_equals_exhaustive_search(seed, sentences, frames):
    emissions, moves = random_scores(seed, frames)
    graph = bigram(sentences, LEXICON)
    chances, scores, sounds = probabilities(graph), {}, {}
    items = [(None, ("SIL",)), *((w, each) for w in graph.words for each in LEXICON[w])]
    for said in (each for n in range(1, frames // 3 + 1) for each in product(items, repeat=n)):
        phones = tuple(PHONES.index(phone) for _, each in said for phone in each)
        if 3 * len(phones) > frames:
            continue
        if phones not in sounds:
            sounds[phones] = best_by_enumeration(emissions, moves, phones)[0]
        words = tuple(graph.words.index(word) for word, _ in said if word)
        states = [START, *(FIRST_WORD + word for word in words), END]
        score = sounds[phones] + 2 * sum(map(chances.get, pairwise(states))) - 0.5 * len(words)
        scores[words] = max(score, scores.get(words, -np.inf))
    network = build_network(graph, LEXICON, PHONES, language_weight=2, word_penalty=0.5)
    path = search(network, emissions, moves, UNPRUNED, every_phone=False)
    assert path.complete
    assert path.score == pytest.approx(max(scores.values()), abs=1e-3)
    assert scores[tuple(network.words[path.nodes])] == pytest.approx(path.score, abs=1e-3)


@given(SEEDS, st.integers(3, 12), st.integers(0, 3))
def test_a_segments_path_is_the_best_of_all(seed, frames, phone):
    emissions, moves = random_scores(seed, frames + 2)
    segment = np.array([2]), np.array([frames + 2]), np.array([phone], np.int32)
    scores, states = segment_paths(emissions, moves, *segment)
    score, expected = best_by_enumeration(emissions[2:], moves, [phone])
    assert (scores[0], states.tolist()) == (pytest.approx(score, abs=1e-3), expected)


@given(SEEDS)
def test_pruning_never_finds_more_than_the_full_search(seed):
    emissions, moves = random_scores(seed, 200)
    network = build_network(bigram([["a", "c"]], LEXICON), LEXICON, PHONES)
    full, wide, narrow, few = (
        search(network, emissions, moves, beam, every_phone=False)
        for beam in (UNPRUNED, Beam(100, 1000), Beam(5, 1000), Beam(100, 3))
    )
    assert np.array_equal(wide.nodes, full.nodes)
    assert all(each.score <= full.score + 1e-3 for each in (narrow, few) if each.complete)


def planted(phones, frames_each):
    states = np.array([3 * PHONES.index(p) + s for p in phones for s in range(3)])
    states = states.repeat(frames_each)
    emissions = np.where(np.arange(3 * len(PHONES)) == states[:, None], -40, -60)
    emissions = emissions + np.random.default_rng(0).normal(size=emissions.shape)
    return emissions.reshape(-1, len(PHONES), 3).astype(np.float32), states


def test_alignment_finds_the_planted_pauses_variants_and_states():
    said = ["SIL", "A", "B", "SIL", "B", "C", "A"]
    emissions, states = planted(said, 4)
    network = build_network(WordGraph.sentence(["ab", "c", "a"]), LEXICON, PHONES)
    alignment = align_emissions(emissions, random_scores(0, 1)[1], network)
    assert [PHONES[phone] for phone in alignment.phones] == said
    assert alignment.words.tolist() == [NO_WORD, NO_WORD, 0, NO_WORD, NO_WORD, 1, 2]
    assert alignment.bounds.tolist() == list(range(0, 85, 12))
    assert np.array_equal(alignment.states, states)
    assert alignment.fits


def test_a_wrong_transcript_does_not_fit_and_one_too_long_has_no_alignment():
    (emissions, _), moves = planted(["A", "B"], 2), random_scores(0, 1)[1]
    wrong, long = (
        build_network(WordGraph.sentence(words), LEXICON, PHONES) for words in (["c"], ["abc"] * 2)
    )
    assert not align_emissions(emissions, moves, wrong).fits
    assert align_emissions(emissions, moves, long) is None
    assert align_emissions(emissions[:0], moves, wrong) is None


def test_a_ten_minute_recording_aligns_exactly():
    emissions, states = planted(["A", "B", "C", "SIL"] * 1250, 4)
    network = build_network(WordGraph.sentence(["abc"] * 1250), LEXICON, PHONES)
    assert np.array_equal(
        align_emissions(emissions, random_scores(0, 1)[1], network).states, states
    )
