"""Enrolment, on readers from the test split."""

from collections import defaultdict

import pytest

from brogue.audio.clip import WIDEBAND_RATE
from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.calls.assistant.ears import Ears
from brogue.calls.assistant.picker import Picker
from brogue.dialogue.assistant.records import Contact
from brogue.tables import read_table


@pytest.fixture(scope="module")
def readers(shared_data):
    """Three readers' clips of 4 to 8 s, over the line: three to enrol, and one to call with."""
    folder, paths = shared_data / "librispeech", defaultdict(list)
    for row in read_table(folder / "manifest.csv", ["path"]):
        if row.cells["split"] == "test" and 4 <= float(row.cells["seconds"]) <= 8:
            paths[row.cells["speaker"]].append(folder / row.cells["path"])
    chosen = [[*own[:3], own[-1]] for own in paths.values() if len(own) >= 4][:3]
    line = Line().transmit
    return [[line(read_audio(path)).resampled(WIDEBAND_RATE) for path in own] for own in chosen]


def test_fcca_tells_enrolled_callers_apart(readers):
    picker = Picker({number: Picker.features(clips[:3]) for number, clips in enumerate(readers)})
    assert [picker.pick(clips[3]) for clips in readers] == [0, 1, 2]


def test_enrolled_callers_are_known_heard_with_their_profile_and_erasable(router, desk, readers):
    ears = Ears(router, desk.enrolments)
    ids = [desk.contacts.add(Contact(0, name, "friend")).id for name in ("Ann", "Bob")]
    for contact_id, clips in zip(ids, readers, strict=False):
        ears.enrol(contact_id, clips[:3], consent=True)
    ann, bob, stranger = (ears.tuned(None, "en")(clips[3].samples, None) for clips in readers)
    assert [*map(ears.whose_voice, (ann, bob, stranger))] == [*ids, None]
    assert ears.is_voice_of(ann, ids[0]) and not ears.is_voice_of(stranger, ids[0])

    def recognizer(hearing, contact_id, earlier=None):
        return hearing.tuned(contact_id, "en")(readers[0][3].samples, earlier).recognizer

    assert "profile" not in ann.recognizer
    assert "profile" in recognizer(ears, ids[0]) and "profile" in recognizer(ears, None, ann)
    by_fcca = Ears(router, desk.enrolments, by_fcca=True)
    assert "profile" in recognizer(by_fcca, None)
    desk.enrolments.erase(ids[0])
    assert ears.whose_voice(ann) is None and "profile" not in recognizer(ears, ids[0])
    assert by_fcca.known().picker is None
