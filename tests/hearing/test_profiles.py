import json

import numpy as np
import pytest

from brogue import BrogueError
from brogue.audio.reading import read_audio
from brogue.cli.main import main
from brogue.corpus.manifest import read_manifest
from brogue.hearing.profile import Profile
from brogue.hearing.profiling import most_probable
from brogue.hearing.switch import Switch
from brogue.lab.adapting.word_errors import Alignment


@pytest.fixture(scope="module")
def learners(shared_data):
    listed = read_manifest(shared_data / "speechocean762" / "manifest.csv")
    return [row for row in listed if row.split == "test"]


def test_planted_coefficients_are_found_and_a_harmful_step_is_declined():
    planted = np.array([0.8, -1.2, 0.0])
    found = most_probable(lambda c: -50 * np.square(c - planted).sum(), 3)
    np.testing.assert_allclose(found, planted, atol=0.02)
    assert not most_probable(lambda c: c.sum() - 99 * c.prod() ** 2, 3).any()


def test_the_decoders_likelihood_prefers_what_was_said(router, samples):
    listener = router.listener
    reading = listener.reading(next(listener.encoded([read_audio(samples["off-topic"]).samples])))
    said = reading.text("en")
    wrong = reading.log_likelihood(said.replace("football", "cricket"), "en")
    assert wrong + 5 < reading.log_likelihood(said, "en") < 0


def test_auto_switches_for_mandarin_speakers_and_hears_them_better(router, learners, samples):
    listeners = router.listener, router.listener.using(Switch())
    errors, used = np.zeros(2), []
    for row in learners[::7]:  # It saves a word in 25, so a few sentences would show nothing.
        encodings = [*router.listener.encoded([read_audio(row.path).samples])]
        results = [each.hear_encoded(encodings, router.accents) for each in listeners]
        errors += [Alignment.of(row.text, result.text).counts[1] for result in results]
        used.append(results[0].recognizer)
    assert used.count("mandarin") > len(used) / 2
    assert errors[0] < errors[1]
    assert router.transcribe(samples["late-parcel"]).recognizer != "mandarin"


def test_a_profile_is_made_and_used(learners, tmp_path, capsys):
    # For many speakers the gain is as small as the decoder's rounding, and the step is declined.
    first, second, third = [row for row in learners if row.speaker == "so-0567"][:3]
    path = tmp_path / "speaker.profile"
    made = ["profile", str(first.path), str(second.path), "-o", str(path)]
    assert main([*made, "--text", first.text, "--text", "HOW MANY BANANAS IS A BUNCH"]) == 1
    assert f"{second.path.name}: the transcript does not fit" in capsys.readouterr().err
    assert main([*made, "--text", first.text, "--text", second.text]) == 0
    profile = Profile.load(path)
    assert path.stat().st_size < 2000 and any(profile.coefficients)
    assert Profile.from_bytes(profile.to_bytes()) == profile
    assert main(["transcribe", str(third.path), "--profile", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["recognizer"].endswith("+profile")


def test_too_little_speech_gives_no_profile(router, learners):
    with pytest.raises(BrogueError, match="whole sentences"):
        router.learn_profile([(read_audio(learners[0].path).excerpt(0, 1.5), None)])
