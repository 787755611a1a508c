"""The faults that live calls are known for. Times are the simulated line's: hearing takes none."""

import asyncio
import gc
import threading
from concurrent.futures import Future
from contextvars import copy_context

import numpy as np
import pytest
import soundfile
from calls.simulated import RATE, silence, speech

from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.calls.ear import Ear
from brogue.calls.leg import Malformed
from brogue.corpus.manifest import read_manifest
from brogue.dialogue import actions
from brogue.speech.prompts import Prompt

REQUEST = speech("second-half")  # "Cancel my subscription."
DESK = {"transfer": "sip:desk@pbx"}
NOISE = np.random.default_rng(0).standard_normal(RATE // 2).astype("f4") * 0.05


def said(phone):
    return [turn.text for turn in phone.record.turns if turn.kind == "speech"]


def test_a_pause_for_thought_is_survived_and_the_reply_follows_the_real_end(office):
    async def script(phone):
        await phone.hears_out()
        phone.end = await phone.say(speech("unclear"), silence(0.4), REQUEST)

    phone = office().call(script)
    assert len(said(phone)) == 1 and phone.prompts[1:] == ["Putting you through to cancellations."]
    assert 0.4 < phone.sounds(after=phone.end - 2)[0] - phone.end < 0.65
    record = phone.record
    assert (record.outcome, record.route, record.channel) == (
        *("transferred", "cancellations", "telephone"),
    )
    assert record.accent and 400 < record.reply_ms < 600


def test_a_sentence_that_is_plainly_unfinished_gets_a_longer_pause(office):
    async def script(phone):
        await phone.hears_out()
        await phone.say(speech("first-half"), silence(1.2), REQUEST)

    phone = office().call(script)
    assert len(said(phone)) == 1 and phone.record.route == "cancellations"


def test_a_line_that_sends_nothing_during_silence_still_ends_the_turn(office):
    async def script(phone):
        await phone.hears_out()
        phone.is_sending = False
        phone.end = await phone.say(REQUEST)

    phone = office().call(script)
    assert phone.record.route == "cancellations"
    assert phone.sounds(after=phone.end)[0] - phone.end < 0.8


def test_talk_that_never_stops_cannot_hold_the_turn_or_drown_the_reply(office):
    async def script(phone):
        phone.start_saying(np.tile(speech("off-topic"), 40))

    phone = office(limits={"turn_seconds": 3}, fallback=DESK).call(script)
    assert phone.record.outcome == "fallback" and phone.record.seconds < 30
    asked = next(turn.at for turn in phone.turns if turn.text.startswith("Is that about"))
    assert asked < 3.5 and phone.sounds(after=asked + 2.5)[0] < asked + 2.9


@pytest.mark.parametrize("delay", [0.04, 0.3, 0.6])
def test_echo_at_minus_20_db_does_not_barge_in(office, delay):
    clean, echoing = office().call(), office().call(echo=(0.1, delay))
    assert not said(echoing) and echoing.prompts == clean.prompts
    assert len(echoing.sounds()) == len(clean.sounds())


def test_that_echo_would_pass_for_speech_if_it_were_not_expected(office):
    ear = Ear(RATE, 10)
    ear.feed(
        (np.concatenate([frame for _, frame in office().call().sent[:80]]) * 3277).astype("i2"), 0
    )
    assert ear.has_speech


@pytest.mark.parametrize(("level", "echo"), [(1, 0), (1, 0.1), (0.1, 0)])
def test_playback_stops_within_200_ms_of_the_caller_starting(office, level, echo):
    async def script(phone):
        await phone.hears("didn't hear")
        await asyncio.sleep(0.8)
        phone.end = await phone.say(level * REQUEST)

    phone = office().call(script, echo=(echo, 0.2))
    began = phone.end - len(REQUEST) / RATE
    assert 0 < max(when for when in phone.sounds() if when < phone.end) - began < 0.2
    assert phone.record.route == "cancellations"


def test_one_word_answers_are_heard_during_the_question(office):
    async def script(phone):
        await phone.hears_out()
        await phone.say(speech("unclear"))
        await phone.hears("Is that about billing")
        await asyncio.sleep(1.6)
        await phone.say(speech("no"))
        await phone.hears("Is that about cancellations")
        await asyncio.sleep(1.3)
        await phone.say(speech("yes"))

    phone = office().call(script, echo=(0.1, 0.1))
    assert [text.lower().strip(".!") for text in said(phone)[1:]] == ["no", "yes"]
    assert (phone.record.route, phone.record.asked) == ("cancellations", True)


def test_a_name_said_alone_answers_the_question(office):
    async def script(phone):
        await phone.say(speech("unclear"))
        await phone.hears_out("Is that about")
        await phone.say(speech("cancellations"))

    assert office().call(script).record.route == "cancellations"


def test_playback_goes_on_and_new_calls_are_turned_away_while_hearing_is_stuck(office):
    release = threading.Event()

    def dialogue(record):
        yield actions.Ask([], lambda sentences: release.wait(60) and actions.Meaning())
        return "assisted"

    async def script(phone):
        phone.start_saying(speech("yes"))

    async def main():
        calls = [asyncio.create_task(stuck.connect(script)) for _ in range(11)]
        async with asyncio.timeout(60):
            while not stuck.board.exchange.is_full:
                await asyncio.sleep(0.02)
        late = await stuck.connect()
        await asyncio.sleep(0.5)
        release.set()
        return late, await asyncio.gather(*calls)

    stuck = office(dialogue=dialogue)
    late, phones = asyncio.run(main())  # on the real clock
    assert late.record.outcome == "busy"
    assert all(phone.record.outcome == "assisted" and len(phone.sent) > 50 for phone in phones)


def test_real_speakers_single_words_start_a_turn(shared_data):
    rows, heard = read_manifest(shared_data / "fsdd/manifest.csv"), 0
    for row in rows:
        word, ear = Line().transmit(read_audio(row.path)).samples, Ear(RATE, 10)
        ear.feed((np.pad(word, RATE // 2) * 32767).astype("i2"), 0)
        heard += ear.has_speech
    assert heard >= 0.97 * len(rows)


def test_keys_count_once_each_and_work_in_place_of_speech(office):
    async def script(phone):
        await asyncio.sleep(0.5)
        phone.start_saying(speech("locked-out"))
        await asyncio.sleep(0.5)
        phone.send("*", "*", "2", "3")

    phone = office().call(script)
    assert [turn.text for turn in phone.turns if turn.kind == "key"] == ["*", "*", "2"]
    assert (phone.record.route, said(phone)) == ("billing", [])


def test_noise_restarts_the_prompt_and_is_never_a_request(office):
    hum = np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE).astype("f4") * 0.2

    async def script(phone):
        await phone.say(NOISE, silence(1), hum, silence(1), NOISE)

    phone = office().call(script)
    assert (said(phone), phone.record.route, phone.record.outcome) == ([], None, "unresolved")


def test_transfer_and_hang_up_wait_for_the_end_of_playback(office):
    async def script(phone):
        phone.send("2")

    phone = office().call(script, unreachable=[None])
    (transferred_at, _), sounds = phone.transfers[0], np.array(phone.sounds())
    assert len(sounds[sounds < transferred_at]) > 60  # all of a prompt that lasts over 1.2 s
    assert transferred_at - sounds[sounds < transferred_at][-1] > 0.15
    assert phone.prompts[-2:] == [
        "Sorry, I couldn't put you through.",
        "Please try again later. Thank you for calling, and goodbye.",
    ]
    assert phone.closed_at - sounds[-1] > 0.15 and phone.record.outcome == "unresolved"


def test_the_caller_can_object_to_the_decision_as_it_is_spoken(office):
    async def script(phone):
        await phone.say(REQUEST)
        await phone.hears("Putting you through")
        await asyncio.sleep(1)
        await phone.say(speech("objection"))

    phone = office().call(script)
    assert phone.record.route == "appointments" and len(phone.transfers) == 1


def test_accent_evidence_builds_over_the_call(office, router):
    seconds = []

    def dialogue(record):
        for _ in range(2):
            event = yield actions.Ask([], lambda sentences: actions.Meaning())
            seconds.append(event.heard.evidence.seconds)
        return "assisted"

    async def script(phone):
        await phone.say(REQUEST, silence(1), REQUEST)

    office(dialogue=dialogue).call(script)
    assert seconds[1] == pytest.approx(2 * seconds[0], rel=0.2)


@pytest.mark.parametrize("ending", [[None], ["#"], ["#", None]])
def test_voicemail_is_on_disk_before_the_caller_is_told_and_survives_a_hang_up(
    office, tmp_path, ending
):
    async def script(phone):
        await phone.hears_out("leave a message")
        await asyncio.sleep(0.5)
        await phone.say(speech("locked-out"))
        assert soundfile.info(next(tmp_path.glob("*.wav"))).duration > 2  # as a crash would find it
        for thing in ending:
            phone.send(thing)
            for _ in range(20):  # Time stands still, so a hang-up comes while it is being saved.
                await asyncio.sleep(0)

    closed = {"open": {}}
    phone = office(hours=closed, fallback={"voicemail": True}).call(script)
    assert phone.record.outcome == "voicemail" and "password" in phone.record.transcript
    assert any("has been saved" in prompt for prompt in phone.prompts) != (None in ending)
    assert phone.record.message.stat().st_mode & 0o077 == 0


def test_no_audio_is_kept_unless_asked_for(office, tmp_path):
    async def script(phone):
        phone.start_saying(REQUEST)

    office().call(script)
    office(hours={"open": {}}, fallback={"voicemail": True}).call()
    assert not list(tmp_path.iterdir())
    record = office(keep_audio=True).call(script).record
    assert soundfile.info(record.recording).duration == pytest.approx(record.seconds, abs=0.2)


def test_a_folder_that_cannot_be_written_costs_the_recording_but_not_the_call(office, tmp_path):
    async def script(phone):
        phone.send("2")

    broken = office(keep_audio=True)
    tmp_path.rmdir()
    tmp_path.touch()
    record = broken.call(script).record
    assert (record.outcome, record.recording) == ("transferred", None)


def test_words_before_a_hang_up_are_logged(office):
    async def script(phone):
        await phone.say(REQUEST)
        phone.send(None)

    record = office().call(script).record
    assert record.outcome == "abandoned" and "subscription" in record.transcript


def test_calls_that_are_too_long_or_dead_are_ended(office):
    async def goes_dead(phone):
        phone.is_sending = False

    long = office(limits={"call_seconds": 3}).call().record
    dead = office(limits={"idle_seconds": 2}).call(goes_dead).record
    assert (long.outcome, long.detail, long.seconds) == ("timeout", "longer than 3 s", 3)
    assert (dead.outcome, dead.detail) == ("timeout", "no audio for 2 s") and dead.seconds < 2.2


def test_past_capacity_new_calls_are_turned_away_and_current_ones_stay_whole(office):
    busy = office(limits={"calls": 2}, fallback=DESK)

    async def presses(phone):
        await asyncio.sleep(1)
        phone.send("2")

    async def breaks(phone):
        await asyncio.sleep(0.5)
        phone.send(Malformed("junk"))

    async def main():
        return await asyncio.gather(*map(busy.connect, (presses, breaks, presses)))

    records = [phone.record for phone in busy.run(main())]
    assert [record.outcome for record in records] == ["transferred", "error", "busy"]
    assert records[2].target == DESK["transfer"] and len(busy.logged) == 3


def test_draining_lets_calls_finish_for_a_while(office):
    closing = office(limits={"drain_seconds": 4})

    async def presses(phone):
        await asyncio.sleep(1)
        phone.send("2")

    async def main():
        calls = [asyncio.create_task(closing.connect(script)) for script in (presses, None)]
        await asyncio.sleep(0.5)
        draining = asyncio.create_task(closing.board.drain())
        await asyncio.sleep(0)
        late = await closing.connect()
        await draining
        assert len(closing.logged) == 3
        return [*await asyncio.gather(*calls), late]

    assert [p.record.outcome for p in closing.run(main())] == ["transferred", "timeout", "busy"]


def test_a_fault_in_the_server_sends_the_caller_to_the_fallback(office):
    def dialogue(record):
        yield actions.Do(lambda: 1 / 0)

    phone = office(dialogue=dialogue, fallback=DESK).call()
    assert (phone.record.outcome, phone.transfers[0][1]) == ("error", DESK["transfer"])


def test_another_dialogue_can_take_a_pin_and_play_private_audio(office, tmp_path):
    def dialogue(record):
        yield actions.Deafen(True)
        pressed = yield actions.Ask([], lambda sentences: actions.Meaning())
        yield actions.Deafen(False)
        with pytest.raises(ZeroDivisionError):
            yield actions.Do(lambda: 1 / 0)
        text = yield actions.Do(lambda: f"secret {pressed.key}")
        yield actions.Say([Prompt(text, "", speech("yes"), logged="(a note)")])
        return "assisted"

    async def script(phone):
        await phone.say(REQUEST)
        phone.send("7")

    phone = office(dialogue=dialogue, keep_audio=True).call(script)
    assert phone.prompts == ["secret 7"] and [t.text for t in phone.record.turns] == ["(a note)"]
    assert np.abs(soundfile.read(phone.record.recording)[0]).max() < 0.01


def test_a_flood_of_audio_is_slowed_and_takes_bounded_memory(office):
    flooded, ear = office(limits={"call_seconds": 2}), Ear(RATE, 3)

    async def script(phone):
        phone.send(*[np.zeros(RATE, "i2")] * 60)

    assert flooded.call(script)._inbox.qsize() > 50
    ear.feed((np.tile(REQUEST, 6) * 32767).astype("i2"), 0)
    assert len(ear.chunks) * 0.032 < 3.1


def test_a_server_that_is_behind_catches_up_in_both_directions(office):
    behind = office()

    async def script(phone):
        await phone.hears_out()
        loop, began, sent = asyncio.get_running_loop(), phone.sent[-1][0], len(phone.sent)
        phone.start_saying(speech("locked-out"))
        while len(phone.prompts) < 2:
            loop._time += 0.05  # Every pass of the event loop takes this long.
            await asyncio.sleep(0)
        phone.seconds = loop.time() - began
        assert (len(phone.sent) - sent) * 0.02 == pytest.approx(phone.seconds, abs=0.15)

    # Hearing is made instant, since here the clock runs on while it works.
    behind.board._hearing._pool.submit = lambda work: done(copy_context().run(work))
    phone = behind.call(script)
    assert phone.record.route == "account_access"
    assert phone.seconds < len(speech("locked-out")) / RATE + 1.2


def done(result):
    future = Future()
    future.set_result(result)
    return future


def test_a_call_frees_all_that_it_held(office):
    busy = office()

    async def script(phone):
        await asyncio.sleep(0.2)
        phone.send(None)

    async def main():
        await asyncio.gather(*(busy.connect(script) for _ in range(30)))
        await asyncio.sleep(1)
        return len(asyncio.all_tasks())

    assert busy.run(main()) == 1 and not busy.board.active and len(busy.logged) == 30
    gc.collect()
    assert not [each for each in gc.get_objects() if type(each) is Ear]
