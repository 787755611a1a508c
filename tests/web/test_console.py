import numpy as np
import pytest
import soundfile
from browser import chromium
from keypad_caller import KeypadCaller
from logged_calls import a_call
from serving import eventually

from brogue.audio.reading import read_audio
from brogue.store.forgetting import audio_path

HOSTILE = '<img src=x onerror="document.title=1">&amp;' + "w" * 80
TEXTS = "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)"
SPILL = "return document.documentElement.scrollWidth - document.documentElement.clientWidth"
FETCHED = "return performance.getEntriesByType('resource').map(each => each.name)"


class Console:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def go(self, page):
        self.driver.get(f"{self.url}/#/{page}")
        self.driver.refresh()
        return self.find(f"main > #{page.partition('/')[0]}")

    def find(self, selector):
        return eventually(lambda: self.driver.find_elements("css selector", selector))[0]

    def texts(self, selector):
        return self.driver.execute_script(TEXTS, selector)

    def shows(self, selector, words):
        return eventually(lambda: any(words in text for text in self.texts(selector)))

    def resize(self, width):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


@pytest.fixture(scope="module")
def signed_in(server, samples, tmp_path_factory):
    microphone = tmp_path_factory.mktemp("microphone") / "caller.wav"
    speech = read_audio(samples["charged-twice"], 48_000).samples
    soundfile.write(microphone, np.r_[np.zeros(2 * 48_000), speech], 48_000, "PCM_16")
    with chromium(
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
    ) as driver:
        driver.get(server.link)
        assert server.token not in driver.current_url
        yield Console(driver, server.url)


@pytest.fixture
def console(signed_in):
    signed_in.resize(1280)
    yield signed_in
    assert [e for e in signed_in.driver.get_log("browser") if e["level"] == "SEVERE"] == []


def test_a_whole_call_from_the_microphone_and_its_correction(console, server):
    console.go("phone")
    console.find("input[type=tel]").send_keys("+44 20 7946 0003")
    console.find(".dial").click()
    console.shows(".result", "Transferred")
    assert console.texts(".result .answer") == ["Billing"]
    greeting, *said, decision = console.texts(".talk p")
    assert "How can I help" in greeting and "twice" in " ".join(said) and "billing" in decision

    console.find(".result a").click()
    console.find(".correction select").send_keys("Returns")
    console.find(".correction button").click()
    console.shows(".facts", "Returns")
    console.go("routes")
    console.shows(".corrections", "twice")
    console.find(".corrections button").click()
    console.shows("main", "None yet")
    assert server.get("/v1/calls", q="020 7946 0003")[0]["corrected_route"] is None


def test_the_keypad_and_hanging_up(console):
    console.go("phone")
    for control, outcome in [(".keypad button:nth-child(4)", "Orders"), (".dial", "Abandoned")]:
        console.find(".dial").click()
        eventually(lambda: not console.texts(".result") and console.texts(".talk p"))
        console.find(control).click()
        console.shows(".result", outcome)


def test_a_file_or_typed_words_are_routed(console, samples):
    console.go("try")
    console.find("input[type=file]").send_keys(str(samples["late-parcel"]))
    console.shows(".answer", "Orders")
    console.find(".typed textarea").send_keys("I forgot my password\n")
    console.shows(".answer", "Account access")


def test_live_calls_come_and_go(console, server):
    console.go("live")
    with KeypadCaller(server, "+442079460004") as caller:
        console.shows(".tiles", "+442079460004")
        caller.finish()
    console.shows("main", "Nobody is on the line")


def test_the_log_is_searched_paged_played_and_erased(console, server, log, samples):
    wanted = a_call("my quokka is lost", caller="+442079460005", audio=("message",))
    log.save_all([wanted, *(a_call("one of many", days_ago=0.5) for _ in range(60))])
    voicemail = audio_path(server.folder / "audio", wanted.id, "message")
    voicemail.parent.mkdir(exist_ok=True)
    soundfile.write(voicemail, read_audio(samples["late-parcel"], 8000).samples, 8000)

    console.go("log")
    assert len(console.texts(".calls a")) == 50
    console.find("#log > button").click()
    eventually(lambda: len(console.texts(".calls a")) > 60)
    console.find("input[type=search]").send_keys("Quokka")
    eventually(lambda: len(console.texts(".calls a")) == 1)
    export = server.client.get(console.find("header a").get_property("href")).text
    assert len(export.splitlines()) == 2 and "my quokka is lost" in export

    console.find(".calls a").click()
    eventually(lambda: (console.find("audio").get_property("duration") or 0) > 1)
    console.find(".danger").click()
    console.driver.switch_to.alert.accept()
    console.shows("#toast", "Erased 1 call")
    assert log.get(wanted.id) is None and not voicemail.exists()


def test_every_page_fits_stands_alone_and_keeps_callers_text_as_text(console, server, log):
    log.save(call := a_call(HOSTILE, caller=HOSTILE, detail=HOSTILE, accent=HOSTILE, reply_ms=500))
    console.go("overview")
    links = console.driver.find_elements("css selector", "nav a")
    pages = [link.get_attribute("href").partition("#/")[2] for link in links]
    for page in [*pages, f"log/{call.id}"]:
        console.go(page)
        console.driver.execute_script(
            "document.querySelectorAll('details').forEach(d => d.open = true)"
        )
        assert not console.texts("main img, main .notice"), page
        for width in (360, 900, 1280):
            console.resize(width)
            assert console.driver.execute_script(SPILL) == 0, (page, width)
        assert all(name.startswith(server.url) for name in console.driver.execute_script(FETCHED))
    assert console.texts("h1") == [HOSTILE]
    console.go("api")
    described = server.get("/openapi.json")["paths"]
    assert set(console.texts("summary code")) == set(described)


def test_signing_out_and_in_again(console, server):
    console.go("overview")
    console.find("footer button").click()
    console.find("input[name=token]").send_keys("wrong\n")
    console.find("#wrong:target")
    console.find("input[name=token]").send_keys(f"{server.token}\n")
    console.find("main > #overview")
    console.driver.get_log("browser")  # The sign-in page comes with a 401.
