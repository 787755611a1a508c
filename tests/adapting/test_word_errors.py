import jiwer
from hypothesis import given
from hypothesis import strategies as st

from brogue.lab.adapting.word_errors import Alignment, WordErrors

sentences = st.lists(st.sampled_from(["pay", "my", "bill", "card"]), min_size=1, max_size=9)


@given(sentences.map(" ".join), sentences.map(" ".join))
def test_errors_are_counted_as_jiwer_counts_them(said, heard):
    words, errors, _ = Alignment.of(said, heard).counts
    assert errors / words == jiwer.wer(said, heard)


def test_spelling_is_forgiven_and_a_loop_is_only_insertions():
    assert Alignment.of("IT'S TWENTY ONE COLOURS", "It is 21 colors.").counts[1] == 0
    assert Alignment.of("pay my bill", "pay my bill bill bill").counts == (3, 2, 0)


def test_a_paired_gap_is_sure_where_separate_intervals_overlap():
    def system(extra):
        heard = ["cat " * (20 - n - extra) for n in range(12)]
        return WordErrors([Alignment.of("cat " * 20, text) for text in heard], [*"abcdefghijkl"])

    better, worse = system(0), system(1)
    assert better.rate().high > worse.rate().low
    assert better.minus(worse).high < 0
    assert better.relative_to(worse).high < 0
