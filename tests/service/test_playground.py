"""The front page in Chromium."""

import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chromium and chromedriver")
    options = webdriver.ChromeOptions()
    for flag in ("headless", "disable-dev-shm-usage", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # Chromium has no sandbox for root
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


class Page:
    def __init__(self, driver):
        self.driver = driver

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll('{selector}')].map(e => e.textContent)")

    def wait(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, 30, 0.05).until(lambda _: condition())

    def type(self, text):
        self.one("#text").clear()
        self.one("#text").send_keys(text)


@pytest.fixture
def page(browser, url):
    browser.get_log("browser")
    browser.get(url)
    opened = Page(browser)
    opened.wait(lambda: opened.texts("#sentences li"))
    return opened


def test_typing_colours_words_and_draws_the_arc_and_the_ssml(page, url):
    page.type("🙂 What a wonderful day! The dinner was horrible.")
    page.wait(lambda: page.texts(".spoken")[-1:] == ["The dinner was horrible."])
    assert "wonderful" in page.texts("li.up mark.up.lifts")
    assert "horrible" in page.texts("li.down mark.down.lowers")
    glad, sad = page.value("[...document.querySelectorAll('circle')].map(e => e.cy.baseVal.value)")
    assert glad < 78 < sad
    assert "<prosody pitch=" in page.one("#ssml").text
    loaded = page.value("performance.getEntriesByType('resource').map(e => e.name)")
    assert len(loaded) > 4 and all(name.startswith(url) for name in loaded)
    assert page.driver.get_log("browser") == []


def test_the_controls_reach_the_ssml(page):
    page.one("#dialect").send_keys("azure")
    page.one("#expressiveness").send_keys("\ue011")  # Home
    page.wait(lambda: "<voice" in (ssml := page.one("#ssml").text) and "<prosody" not in ssml)
    assert page.one("#amount").text == "0.0"


def test_text_stays_text(page):
    text = "<img src=x onerror=alert(1)> is <b>wonderful</b> &amp; more"
    page.type(text)
    page.wait(lambda: page.texts(".spoken") == [text])
    assert page.texts("main img, .spoken b, #ssml b") == []


def test_flat_and_expressive_both_play(page, audible):
    page.type("It was a horrible, miserable and lonely night.")
    seconds = []
    for button in map(page.one, ["#play-flat", "#play-expressive"]):
        button.click()
        page.wait(lambda: page.value("!player.paused && player.currentTime > 0"))
        assert button.get_attribute("aria-pressed") == "true"
        seconds.append(page.value("player.duration"))
    assert 2 < seconds[0] != seconds[1]
    button.click()
    assert page.value("player.paused")


def test_a_refusal_is_shown_and_then_cleared(page):
    page.one("#from").send_keys("ssml")
    page.wait(lambda: "SSML" in page.one("#problem").text)
    page.type("<speak>Go.</speak>")
    page.wait(lambda: page.texts(".spoken") == ["Go."])
    assert page.one("#problem").text == ""
