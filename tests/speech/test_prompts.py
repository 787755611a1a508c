import subprocess
import sys

import numpy as np
import pytest
import soundfile

from brogue.audio.clip import Audio
from brogue.dialogue.script import phrases, route_prompts
from brogue.dialogue.settings import PromptSettings
from brogue.errors import BrogueError
from brogue.routing.routes_file import load_routes
from brogue.speech import synthesis
from brogue.speech.prompts import Prompt, PromptLibrary

GREETING = phrases(PromptSettings())["greeting"]


@pytest.fixture
def without_piper(monkeypatch):
    monkeypatch.setattr("brogue.extras.find_spec", lambda name: None)


def heard(router, library, *prompts):
    return router.transcribe(Audio(library.join(prompts).samples, 8000)).text.lower()


def test_every_default_prompt_ships(without_piper, router):
    library = PromptLibrary()
    library.prepare([*phrases(PromptSettings()).values(), *route_prompts(load_routes())])
    assert "how can i help" in heard(router, library, GREETING)


def test_other_words_need_piper_but_do_not_stop_the_rest_from_loading(without_piper):
    library, other = PromptLibrary(), Prompt("Words that nobody has rendered.", "closed")
    with pytest.raises(BrogueError, match="`voice` extra"):
        library.prepare([other, GREETING])
    assert library.has(GREETING) and not library.has(other)


def test_piper_speaks_once_and_outside_this_process(router, tmp_path, monkeypatch):
    pytest.importorskip("piper_tts")
    router.prepare()
    prompt, library = (
        Prompt("Thank you for calling the garden centre.", "greeting"),
        PromptLibrary(),
    )
    with monkeypatch.context() as patch:
        patch.setenv("BROGUE_CACHE", str(tmp_path))
        PromptLibrary().prepare([prompt])
        patch.setattr("brogue.extras.find_spec", lambda name: None)
        library.prepare([prompt])
    assert "garden" in heard(router, library, prompt)
    check = "import sys, brogue.calls.switchboard; sys.exit('piper_tts' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_recording_replaces_a_prompt_whatever_its_format_and_level(without_piper, tmp_path):
    tone = 0.9 * np.sin(2 * np.pi * 440 * np.arange(44_100) / 44_100)
    (tmp_path / "routes").mkdir()
    soundfile.write(tmp_path / "routes/pets.flac", np.c_[tone, tone], 44_100)
    library, pets = PromptLibrary(recordings=tmp_path), Prompt("pets.", "routes/pets")
    library.prepare([pets])
    samples = library.join([pets]).samples
    assert len(samples) == pytest.approx(8000, abs=20)
    assert samples.std() == pytest.approx(synthesis.PROMPT_LEVEL, rel=0.1)


def test_bad_recordings_and_voices_are_named(tmp_path):
    with pytest.raises(BrogueError, match="no folder of recordings"):
        PromptLibrary(recordings=tmp_path / "missing")
    (tmp_path / "greeting.wav").write_text("not audio")
    with pytest.raises(BrogueError, match=r"greeting\.wav"):
        PromptLibrary(recordings=tmp_path).prepare([GREETING])
    with pytest.raises(BrogueError, match="not a Piper voice"):
        synthesis.voice_file("../elsewhere")
