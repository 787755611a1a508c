"""The main job through the Python API, with the real models."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from threading import Barrier

import numpy as np
import pytest
import soundfile

from brogue import Audio, BrogueError, Router
from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.corpus.manifest import read_manifest
from brogue.lab.bundled.non_speech import KINDS, non_speech

ROUTES = {
    "charged-twice": "billing",
    "late-parcel": "orders",
    "locked-out": "account_access",
    "off-topic": None,
}


def rows_of(data, corpus, **wanted):
    rows = read_manifest(data / corpus / "manifest.csv")
    return [row for row in rows if all(row.columns[k] == v for k, v in wanted.items())]


@pytest.mark.parametrize(("name", "route"), ROUTES.items())
def test_routes_the_sample_calls(router, samples, name, route):
    result = router.route(samples[name])
    assert (result.route.label, result.channel, result.language) == (route, "telephone", "en")
    assert sum(result.accent.probabilities.values()) == pytest.approx(1)


def test_the_result_does_not_depend_on_interface_threads_or_neighbours(samples):
    router = Router()  # The shared one may hold routes from another test's cache.
    paths = list(samples.values())
    expected = [router.route(path) for path in paths]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(router.route, paths[::-1])) == expected[::-1]
    assert Router(threads=2).route(paths[0]) == expected[0]
    assert router.route(Audio(*soundfile.read(paths[0]))) == expected[0]
    assert router.accent(paths[0]).accent == expected[0].accent
    assert router.transcribe(paths[0]).text == expected[0].text


def test_threads_that_start_together_load_each_model_once():
    router, together = Router(model="tiny"), Barrier(4)

    def models(_):
        together.wait()
        return router.encoder, router.encoder.lower, router.listener, router.classifier

    with ThreadPoolExecutor(4) as pool:
        assert len({tuple(map(id, each)) for each in [*pool.map(models, range(4))]}) == 1


@pytest.mark.parametrize("kind", [*KINDS, "silence"])
def test_no_speech_gives_no_text_accent_or_route(router, kind):
    for seed in range(9000, 9004):
        sound = Audio(np.zeros(80_000), 16000)
        if kind != "silence":
            sound = Line().transmit(non_speech(kind, 5, np.random.default_rng(seed)))
        result = router.route(sound)
        assert (result.text, result.accent, result.route) == ("", None, None)
        assert router.accent(sound).accent is None


def test_a_long_recording_has_every_word_once_and_in_time(router, samples):
    calls = [read_audio(samples[name]).samples for name in ROUTES]
    audio = Audio(np.concatenate(calls * 3), 16000)
    result = router.transcribe(audio)
    assert audio.seconds > 40
    for word in ("twice", "Tuesday", "password", "football"):
        assert result.text.count(word) == 3
    assert all(a.start < a.end <= b.start for a, b in pairwise(result.segments))
    assert all(segment.end - segment.start <= 7 for segment in result.segments)
    period = audio.seconds / 3
    spoken = period - len(calls[-1]) / 16000 / 2
    found = [segment for segment in result.segments if "football" in segment.text]
    assert all(one.start < spoken + n * period < one.end for n, one in enumerate(found))


@pytest.fixture
def two_sides(samples, tmp_path):
    def write(left, right):
        sides = np.zeros((2, 8000 * 6))
        for side, name in zip(sides, (left, right), strict=True):
            if name:
                call = read_audio(samples[name.lstrip("-")], 8000).samples
                side[: len(call)] = -call if name.startswith("-") else call
        soundfile.write(tmp_path / "two.wav", sides.T, 8000)
        return tmp_path / "two.wav"

    return write


def test_channels_that_differ_are_never_mixed(router, two_sides):
    path = two_sides("charged-twice", "locked-out")
    first, second = router.transcribe(path).text.split("\n")
    assert "twice" in first and "password" in second
    routed = router.route(path)
    assert (routed.route.label, routed.audio_channels) == ("billing", (1,))
    assert router.route(path, channel=2).route.label == "account_access"
    with pytest.raises(BrogueError, match="no channel 3"):
        router.route(path, channel=3)


def test_speech_in_either_channel_or_phase_is_heard_once(router, two_sides):
    assert router.route(two_sides(None, "locked-out")).audio_channels == (2,)
    assert router.transcribe(two_sides("locked-out", "-locked-out")).text.count("password") == 1


def test_a_vocabulary_sets_the_spelling(router, shared_data):
    (row,) = [r for r in rows_of(shared_data, "librispeech") if "NOTHING FROM CARRIE" in r.text]
    assert "Karry" not in router.transcribe(row.path).text
    assert "Karry" in Router(vocabulary=["Zyntrex", "Karry"]).transcribe(row.path).text


def test_bandwidth_is_read_from_the_spectrum(router, shared_data):
    wide = read_audio(rows_of(shared_data, "librispeech")[0].path)
    narrow = Line().transmit(wide)
    assert router.accent(wide).channel == "wideband"
    assert router.accent(narrow.resampled(44100)).channel == "telephone"
    assert router.accent(Audio(narrow.samples.repeat(2), 16000)).channel == "telephone"


def test_french_is_heard_as_french_and_a_french_accent_as_english(shared_data):
    router = Router(languages=["en", "fr"])
    french = router.transcribe(rows_of(shared_data, "fleurs", language="fr")[0].path)
    assert french.language == "fr"
    assert "incendie" in french.text
    for row in rows_of(shared_data, "saa", accent="french", split="test")[:3]:
        result = router.transcribe(read_audio(row.path).excerpt(0, 8))
        assert result.language == "en" and "things" in result.text


def test_single_digits_are_heard(router, shared_data):
    names = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    rows = rows_of(shared_data, "fsdd")[::7]
    heard = [router.transcribe(row.path).text.lower().strip(".!?") for row in rows]
    right = [
        text in (row.text, names[int(row.text)]) for row, text in zip(rows, heard, strict=True)
    ]
    assert np.mean(right) > 0.6


def test_real_bank_calls_are_routed(shared_data, request):
    router = Router(request.config.rootpath / "examples" / "bank-routes.yaml")
    rows = rows_of(shared_data, "harper-valley")[::4]
    right = [router.route(row.path).route.label == row.columns["intent"] for row in rows]
    assert sum(right) >= len(rows) - 1


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"languages": "en,english"}, "such as en,fr"),
        ({"accent_model": "best"}, "default, open"),
        ({"recognizer": "best"}, "auto, stock"),
        ({"vocabulary": [f"Word{n}" for n in range(500)]}, "Keep about"),
    ],
)
def test_a_bad_setting_names_its_remedy(settings, remedy):
    with pytest.raises(BrogueError, match=remedy):
        Router(**settings).prepare()
