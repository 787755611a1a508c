from html.parser import HTMLParser

import pytest

pytestmark = pytest.mark.usefixtures("kept_workers")
HOSTILE = '<img src=x onerror="document.title=1">&amp;'
SECTIONS = [
    *("Ranking", "Paired comparisons", "Confusion", "Calibration", "By seconds of speech"),
    *("By column", "Time", "Pareto front", "Learnt projection", "Information gain", "Worst errors"),
]
PLAY = """
const [audio, done] = arguments;
audio.muted = true;
audio.onerror = () => done(-1);
audio.ontimeupdate = () => audio.currentTime > 0 && done(audio.duration);
audio.play().catch(() => done(-1));
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.texts = set(), [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def report(brogue, accented_rows, manifest_of, tmp_path):
    """Of a corpus with markup in its cells, and one speaker mislabelled."""
    rows = [
        row
        | {"accent": HOSTILE if row["accent"] == "slow" or row["speaker"] == "brisk0" else "brisk"}
        | {"text": HOSTILE, "sex": HOSTILE + row["sex"]}
        for row in accented_rows
    ]
    path, methods = tmp_path / "report.html", "dml-nses:generations=2:components=8,lda"
    assert brogue("compare", manifest_of(rows), "--methods", methods, "--report", path)[0] == 0
    return path


def test_the_page_stands_alone_and_users_text_stays_text(report):
    page = Page(report)
    assert HOSTILE in page.texts
    assert not page.tags & {"img", "script"}
    assert all(address.startswith(("#", "data:")) for address in page.addresses)


def test_in_a_browser_everything_shows_and_the_worst_error_plays(report, browser):
    def found(selector):
        return browser.find_elements("css selector", selector)

    browser.get(report.as_uri())
    assert [heading.text for heading in found("h2")] == SECTIONS
    for section in ("calibration", "time", "pareto-front", "learnt-projection"):
        assert found(f"#{section} svg circle")[0].size["width"] > 0
    assert "brisk0_" in found("#worst-errors tbody th")[0].text
    assert browser.execute_async_script(PLAY, found("audio")[0]) > 3
    assert browser.get_log("browser") == []
    for width in (1280, 420):
        browser.set_window_size(width, 900)
        root = found("html")[0]
        assert root.get_property("scrollWidth") <= root.get_property("clientWidth")


def test_a_leaky_protocol_is_marked_in_every_section(brogue, voices_only, tmp_path):
    options = (
        "--protocol",
        "frame-folds",
        "--folds",
        2,
        "--features",
        "mfcc13,bird26",
        "--errors",
        0,
    )
    path = tmp_path / "report.html"
    brogue("compare", voices_only, "--methods", "naive-bayes", *options, "--report", path)
    page = Page(path)
    assert page.texts.count("leaky: frame-folds") == len(SECTIONS) - 1
    assert "audio" not in page.tags
