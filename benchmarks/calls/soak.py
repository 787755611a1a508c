"""A thousand calls, most of which go wrong, to see whether memory is flat and all are logged."""

import asyncio
import random
from argparse import Namespace
from collections import Counter

import numpy as np

from benchmarks.calls.line import RATE, TOKEN, Server, dial, phone, serving, silence
from benchmarks.calls.material import requests
from brogue.audio.clip import Audio
from brogue.calls.caller import Speech, place_call, stream_url
from brogue.calls.load import in_order
from brogue.calls.transports.audiosocket import KEY, frame

CALLS, LINES = 1000, 50


async def soak(args: Namespace) -> None:
    spoken = sorted((each.spoken() for each in requests(args.data, 100)), key=len)[:50]
    random_of = random.Random(0)

    async def misbehave(server: Server, data: bytes) -> None:
        _, reader, writer = await dial(server)
        await reader.read(1)
        writer.write(data)
        await (reader.read() if data else asyncio.sleep(random_of.random()))
        writer.transport.abort()

    async def sipp(server: Server) -> None:
        command = f"sipp -sn uac {server.lines['sip']} -i 127.0.0.1 -m 1 -d 500 -nostdin"
        quiet = asyncio.subprocess.DEVNULL
        await (
            await asyncio.create_subprocess_exec(*command.split(), stdout=quiet, stderr=quiet)
        ).wait()

    limits = {"calls": 100, "call_seconds": 6, "idle_seconds": 3}
    with serving("--sip", "127.0.0.1:0", limits=limits) as server:
        in_browser = Speech.of(Audio(spoken[0], RATE))
        kinds = [
            lambda: phone(server, np.concatenate([random_of.choice(spoken), silence(4)])),
            lambda: phone(server, random_of.choice(spoken)[:RATE]),  # dropped mid-sentence
            lambda: phone(server, silence(8)),
            lambda: phone(server, np.random.default_rng(0).normal(0, 0.1, 2 * RATE)),
            lambda: misbehave(server, b""),  # a connection that is reset
            lambda: misbehave(server, b"\x77" + random_of.randbytes(200)),
            lambda: misbehave(server, b"\x10\x01\x40 half a frame"),
            lambda: misbehave(server, frame(KEY, b"2")),
            lambda: place_call(stream_url(server.url), TOKEN, in_browser),
            lambda: sipp(server),
        ]
        memory, done, count = [], 0, args.count or CALLS
        async for _ in in_order(lambda number: kinds[number % len(kinds)](), count, LINES, None):
            done += 1
            memory += [round(server.megabytes)] * (done % (count // 10) == 0)
        await asyncio.sleep(2)
        outcomes = Counter(call["outcome"] for call in await server.calls())
    print(f"memory in MB after each tenth of the calls: {memory}")
    print(f"logged {outcomes.total()} of {count}: {dict(outcomes)}")
