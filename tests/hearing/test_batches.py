import numpy as np
import pytest

from brogue import Audio, BrogueError
from brogue.audio.reading import read_audio
from brogue.hearing.phrasebook import Phrasebook
from brogue.hearing.stepper import Feed


def test_a_step_is_the_same_to_the_bit_whatever_shares_it(router):
    decoder, random = router.listener.decoder, np.random.default_rng(0)
    speeches = [random.normal(size=(n, 768)).astype("f4") for n in (40, 57, 9)]
    (begun,) = decoder.stepper.step([Feed(speeches[0], decoder.opening("en"))])
    feeds = [
        Feed(speeches[0], [440], begun.past),
        Feed(speeches[1], decoder.opening("en")),
        Feed(speeches[2], decoder.opening("fr")[:3]),
    ]
    for count in (2, 3):
        for feed, shared in zip(feeds, decoder.stepper.step(feeds[:count]), strict=False):
            (alone,) = decoder.stepper.step([feed])
            assert shared.candidates[0, 0] == alone.candidates[0, 0]
            assert np.array_equal(shared.logits[0, :8], alone.logits[0, :8])
            assert np.array_equal(shared.queries, alone.queries)
            assert all(map(np.array_equal, shared.past, alone.past, strict=True))


def test_a_batch_gives_what_each_input_gives_alone(router, samples, tmp_path):
    silence = Audio(np.zeros(8000, "f4"), 8000)
    short = read_audio(samples["locked-out"]).excerpt(0, 1.5)
    good = [*samples.values(), silence, short]
    *results, error = router.batch([*good, tmp_path / "missing.wav"])
    assert results == [router.route(each) for each in good]
    assert isinstance(error, BrogueError)
    with pytest.raises(BrogueError, match="no job 'listen'"):
        next(router.batch(good, "listen"))


def test_the_routes_wording_settles_a_doubt_and_no_more(router):
    tokenizer = router.listener.decoder.tokenizer
    book = Phrasebook(["Reset my passcode", "my PASSCODE is wrong", "find an atm"] * 5, tokenizer)

    def tokens(text):
        return tokenizer.encode(text)

    def chosen(said, rivals, lead):
        candidates = [tokens(each)[-1] for each in rivals]
        return rivals[book.weighed(tokens(said), candidates, np.array([lead, 0.0])).argmax()]

    assert chosen(" my pass", ["port", " passcode"], lead=1) == " passcode"
    assert chosen(" find an", [" item", " ATM"], lead=1) == " ATM"
    assert chosen(" my pass", ["port", " passcode"], lead=12) == "port"
