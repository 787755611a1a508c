import io

import numpy as np
import openai
import pytest
import soundfile

from brogue import Router, subtitles
from brogue.audio.reading import read_audio


@pytest.fixture(scope="module")
def library():
    return Router(accent_model="open")


@pytest.fixture
def client(server):
    direct = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(base_url=f"{server.url}/v1", api_key=server.token, http_client=direct)


def upload(server, job, content, name="call.wav", **fields):
    return server.client.post(f"/v1/{job}", files={"file": (name, content)}, data=fields)


def encoded(samples, **format):
    soundfile.write(file := io.BytesIO(), samples, 8000, **format)
    return file.getvalue()


@pytest.mark.parametrize("job", ["route", "accent", "transcribe"])
def test_an_upload_gives_what_python_gives(server, library, samples, job):
    reply = upload(server, job, samples["late-parcel"].read_bytes(), "../../a b.wav").json()
    assert reply == getattr(library, job)(samples["late-parcel"]).to_json()
    described = server.get("/openapi.json")
    schema = described["paths"][f"/v1/{job}"]["post"]["responses"]["200"]["content"]
    name = schema["application/json"]["schema"]["$ref"].rpartition("/")[2]
    assert set(reply) == set(described["components"]["schemas"][name]["required"])


def test_typed_text_and_headerless_audio_are_routed(server, samples):
    reply = server.client.post("/v1/route/text", json={"text": "I was charged twice"}).json()
    assert (reply["text"], reply["route"]["label"]) == ("I was charged twice", "billing")
    raw = encoded(read_audio(samples["late-parcel"], 8000).samples, format="RAW", subtype="ULAW")
    assert upload(server, "route", raw, "a.bin", raw="mulaw").json()["route"]["label"] == "orders"
    assert "the field `raw`" in upload(server, "route", raw, "a.bin").json()["error"]["message"]


def test_bad_input_gets_one_line_with_its_cause(server, samples):
    wav, post = samples["late-parcel"].read_bytes(), server.client.post
    as_json = {"content-type": "application/json"}
    silence = np.zeros(8000 * 121)
    for reply, status, cause in [
        (upload(server, "route", b""), 400, "empty"),
        (upload(server, "route", wav[:9000]), 400, "truncated"),
        (upload(server, "route", wav, channel=2), 400, "no channel 2"),
        (upload(server, "transcribe", wav, format="doc"), 422, "`format`"),
        (upload(server, "route", bytes(3_000_001)), 413, "over 3 MB"),
        (upload(server, "route", encoded(silence, format="FLAC")), 413, "over 2 minutes"),
        (upload(server, "accent", b"\xff" * len(silence), "a", raw="mulaw"), 413, "over 2 minutes"),
        (post("/v1/route"), 422, "`file`"),
        (post("/v1/route/text", json={"text": "a" * 5001}), 422, "5000 characters"),
        (post("/v1/route/text", content="{", headers=as_json), 422, "JSON"),
        (post("/v1/route/text", content=r'{"text": "\ud800"}', headers=as_json), 422, "`text`"),
        (post("/v1/corrections", json={"text": "hello", "route": "x"}), 400, "no route 'x'"),
        (post("/v1/corrections", json={"call_id": "x", "route": "sales"}), 404, "no such call"),
        (server.client.get("/v1/calls?since=yesterday"), 422, "`since`"),
    ]:
        assert (reply.status_code, cause in reply.json()["error"]["message"]) == (status, True), (
            cause
        )


def test_an_upload_of_unstated_length_stops_at_the_limit(server):
    start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    reply = server.client.post(
        "/v1/route",
        content=iter([start, *[bytes(100_000)] * 31, b"\r\n--b--\r\n"]),
        headers={"content-type": "multipart/form-data; boundary=b"},
    )
    assert reply.status_code == 413


def test_openais_client_gets_every_format(client, library, samples):
    def transcribe(**options):
        return client.audio.transcriptions.create(model="whisper-1", file=path, **options)

    expected = library.transcribe(path := samples["locked-out"])
    assert transcribe().text == transcribe(response_format="text").strip() == expected.text
    assert transcribe(response_format="srt") == subtitles.srt(expected)
    assert transcribe(response_format="vtt", prompt="Hi", temperature=0) == subtitles.vtt(expected)
    verbose = transcribe(response_format="verbose_json", timestamp_granularities=["segment"])
    assert (verbose.language, verbose.duration) == ("en", round(expected.seconds, 2))
    assert [(s.text, s.end) for s in verbose.segments] == [
        (s.text, round(s.end, 2)) for s in expected.segments
    ]
    assert [model.id for model in client.models.list()] == ["whisper-1"]


def test_openais_language_holds_for_that_request_alone(client, samples):
    def language(**options):
        return client.audio.transcriptions.create(
            model="any", file=samples["locked-out"], response_format="verbose_json", **options
        ).language

    assert [language(language="fr"), language()] == ["fr", "en"]
    with pytest.raises(openai.BadRequestError, match="no language 'klingon'"):
        language(language="klingon")
    with pytest.raises(openai.BadRequestError, match="Ask for `segment`"):
        language(timestamp_granularities=["word"])
    with pytest.raises(openai.AuthenticationError, match="token"):
        client.with_options(api_key="wrong").models.list()
