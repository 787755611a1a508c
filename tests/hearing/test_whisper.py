"""The converted graphs, against the Transformers library's float model."""

import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

from brogue import BrogueError, Router
from brogue.audio.reading import read_audio
from brogue.hearing.decoder import Decoder
from brogue.hearing.encoder import Encoder
from brogue.hearing.mel import log_mel, power_spectrum
from brogue.hearing.whisper.checkpoint import FILES, checkpoint_folder
from brogue.hearing.whisper.graph import Graph
from brogue.hearing.windows import Window
from brogue.lab.adapting.frozen_decoder import FrozenDecoder
from brogue.modelfiles.sessions import open_session


@pytest.fixture(scope="module")
def padded(samples):
    call = read_audio(samples["charged-twice"]).samples
    return np.pad(call, (0, 480_000 - len(call)))


@pytest.fixture(scope="module")
def reference():
    return WhisperForConditionalGeneration.from_pretrained(checkpoint_folder("tiny")).eval()


@pytest.fixture(scope="module")
def encoded(reference, padded):
    with torch.no_grad():
        mel = torch.tensor(log_mel(power_spectrum(padded), 80))
        return reference.model.encoder(mel[None]).last_hidden_state


@pytest.mark.parametrize("bands", [80, 128])
def test_spectrogram_is_whispers(padded, bands):
    expected = WhisperFeatureExtractor(bands)(padded, sampling_rate=16000).input_features[0]
    np.testing.assert_allclose(log_mel(power_spectrum(padded), bands), expected, atol=1e-3)


def test_int8_encoder_follows_the_float_one(padded, encoded):
    ours = Encoder("tiny").encode(Window(padded, np.ones(1500, bool), 0, 0, 30, True)).output
    assert np.corrcoef(ours[:200].ravel(), encoded[0, :200].ravel())[0, 1] > 0.99


def test_cached_decoding_picks_the_float_models_tokens(reference, encoded):
    decoder = Decoder(Encoder("tiny").model, threads=1)
    tokens = decoder.decode(encoded[0].numpy(), "en", seconds=4).tokens
    fed = torch.tensor([decoder.opening("en") + tokens])
    with torch.no_grad():
        logits = reference(encoder_outputs=(encoded,), decoder_input_ids=fed).logits[0]
        frozen = FrozenDecoder("tiny")
        trainable = frozen.logits(frozen.states(fed, encoded, torch.ones(1, 1500, dtype=bool)))[0]
    chosen = logits[3:].gather(1, torch.tensor([*tokens, 50257])[:, None])[:, 0]
    assert len(tokens) > 8
    assert (logits[3:].max(dim=1).values - chosen).max() < 0.3
    assert (trainable.softmax(1) - logits.softmax(1)).abs().max() < 0.1


def test_a_users_own_checkpoint_transcribes_but_has_no_bundled_accent_model(
    tmp_path, samples, monkeypatch
):
    from safetensors.numpy import load_file, save_file

    for name in FILES:
        shutil.copyfile(checkpoint_folder("tiny") / name, tmp_path / name)
    weights = load_file(tmp_path / "model.safetensors")
    save_file({k: v.astype("f2") for k, v in weights.items()}, tmp_path / "model.safetensors")
    monkeypatch.setenv("BROGUE_CACHE", str(tmp_path / "cache"))
    router = Router(model=tmp_path)
    assert "charged me twice" in router.transcribe(samples["charged-twice"]).text
    with pytest.raises(BrogueError, match="brogue train"):
        router.accent(samples["charged-twice"])


def test_a_missing_or_damaged_model_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("BROGUE_CACHE", str(tmp_path / "cache"))
    with pytest.raises(BrogueError, match="small, base, tiny"):
        Encoder("smal")
    with pytest.raises(BrogueError, match=r"lacks config\.json"):
        Encoder(str(tmp_path))
    for name in FILES:
        (tmp_path / name).write_text("{}")
    with pytest.raises(BrogueError, match="damaged"):
        Encoder(str(tmp_path))


MULTIPLY = """
import sys, numpy as np
from pathlib import Path
from brogue.modelfiles.sessions import open_session
session = open_session(Path(sys.argv[1]), 1)
for frames in (1, 9):
    print(*session.run(None, {"x": np.ones((1, frames, 64), "f4")})[0][0, -1])
"""


@pytest.mark.skipif(not shutil.which("valgrind"), reason="needs valgrind")
@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86 clips int8 sums")
def test_the_largest_products_are_whole_on_a_processor_that_clips_int8_sums(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(32, 64)).astype("f4")
    matrix[:2] = [[1], [-1]]
    graph = Graph(tmp_path / "product.onnx", None)
    frames = graph.quantised_frames(graph.input("x", [1, "frames", 64]))
    graph.save({"sums": graph.frame_linear(frames, matrix, np.zeros(32, "f4"))})
    # Valgrind's processor has AVX2 and no VNNI.
    command = ["valgrind", "--quiet", "--tool=none", sys.executable, "-c", MULTIPLY, graph.path]
    sums = np.loadtxt(subprocess.check_output(command).splitlines())
    np.testing.assert_allclose(sums, [matrix.sum(axis=1)] * 2, rtol=0.01, atol=0.3)


def test_rotation_keeps_small_inputs_beside_an_outsized_one(tmp_path):
    random = np.random.default_rng(0)
    matrix, x = (random.normal(size=size).astype("f4") for size in ((256, 128), (1, 20, 128)))
    x[..., 5], matrix[:, 5] = 40, 0
    graph, bias = Graph(tmp_path / "product.onnx", None), np.zeros(256, "f4")
    given = graph.input("x", x.shape)
    plain = graph.frame_linear(graph.quantised_frames(given), matrix, bias)
    graph.save({"plain": plain, "rotated": graph.rotated_linear(given, matrix, bias)})
    products = open_session(graph.path, 1).run(None, {"x": x})
    plain_error, rotated_error = (np.std(each - x @ matrix.T) for each in products)
    assert rotated_error < plain_error / 2
