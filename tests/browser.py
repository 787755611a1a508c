"""Headless Chromium, for the tests of pages."""

import os
import shutil

import pytest

FLAGS = (
    *("--headless", "--autoplay-policy=no-user-gesture-required", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)


def chromium(*flags):
    """A driver to use in a `with` block. Without a browser, the test is skipped."""
    webdriver = pytest.importorskip("selenium.webdriver", reason="needs selenium")
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs Debian's chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # It will not start as root otherwise.
    for flag in (*FLAGS, *as_root, *flags):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


@pytest.fixture
def browser():
    with chromium() as chrome:
        yield chrome
