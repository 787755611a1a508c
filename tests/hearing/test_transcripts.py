from hypothesis import given
from hypothesis import strategies as st

from brogue.hearing.transcripts import fits, restyled, shared_out

words = st.lists(st.sampled_from(["Pay", "my", "bill", "card", "lost", "now"]), max_size=8)


def test_capitals_take_the_recognisers_style_and_keep_their_own_words():
    heard = "Hello, I lost my cart in Paris?"
    assert restyled("HELLO I LOST MY CARD IN PARIS", heard) == "Hello, I lost my card in Paris?"
    assert restyled("ROOM TWO OH SIX", "Room 206.") == "Room 206."


def test_a_transcript_is_cut_where_the_windows_are():
    heard = ["I lost my cart.", "Please sent a new one."]
    parts = shared_out("I lost my card. [cough] Please send me a new one.", heard)
    assert parts == ["I lost my card.", "Please send me a new one."]


@given(words, st.lists(words, min_size=1, max_size=4))
def test_sharing_out_loses_and_reorders_nothing(said, heard):
    parts = shared_out(" ".join(["Hi", *said]), [" ".join(one) for one in heard])
    assert len(parts) == len(heard)
    assert " ".join(parts).split() == ["Hi", *said]


def test_a_misheard_transcript_fits_and_another_sentence_does_not():
    said = "WE SPEAK OUT WHEN WE FEEL WE SHOULD"
    assert fits(said, ["We spake out then we fill wish it."])
    assert not fits(said, ["Could you tell me who won the football match?"])
    assert not fits(said, [])
    assert not fits("[noise]", ["Hello."])
