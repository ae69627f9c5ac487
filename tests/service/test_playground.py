"""The front page in Chromium."""

import json
import os
import shutil
from urllib.parse import urlsplit

import pytest

from intone import Frontend
from tests.audio.measuring import Tone, read_wav
from tests.service.in_thread import hosting
from tests.service.page import Page

service = pytest.importorskip("intone.service", reason="needs the serve extra")
Response = pytest.importorskip("fastapi").Response

FRONTEND = Frontend()
DAYS = ["What a wonderful day it was!", "We took the bus to town.", "The dinner was horrible."]
CHAPTER = " ".join(f"On day {n} the shop opened early. {DAYS[n // 70]}" for n in range(210))


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    webdriver = pytest.importorskip("selenium.webdriver")
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chromium and chromedriver")
    options, downloads = webdriver.ChromeOptions(), tmp_path_factory.mktemp("downloads")
    for flag in ("headless", "disable-dev-shm-usage", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # Chromium has no sandbox for root
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        saving = {"behavior": "allow", "downloadPath": str(downloads)}
        driver.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
        allowed = {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
        driver.execute_cdp_cmd("Browser.grantPermissions", allowed)
        yield Page(driver, downloads)


@pytest.fixture
def page(browser, url):
    browser.resize(1280, 800)
    browser.visit(url)
    return browser


def test_typing_shows_feelings_words_and_requests_and_nothing_comes_from_elsewhere(page, url):
    page.one("#text").clear()
    page.one("#text").send_keys(text := "What a wonderful day! The dinner was horrible.")
    page.settle()
    assert page.requests == list(FRONTEND.requests(text))
    assert page.texts(".feeling")[0] == "Joy"
    page.wait(lambda: "horrible" in page.texts("mark.lowers"))
    assert "wonderful" in page.texts(".joy mark.lifts")
    glad, sad = page.each("circle", "cy.baseVal.value")
    assert glad < page.box("#arc")["height"] / 2 < sad
    loaded = page.value("performance.getEntriesByType('resource').map(e => e.name)")
    assert len(loaded) > 4 and all(name.startswith(url) for name in loaded)
    assert page.driver.get_log("browser") == []


def test_speech_and_narration_are_told_apart(page):
    page.set(text='🙂 She came in. "Keep still," he whispered to 𝒜nna.')
    assert page.texts(".spoken .speech.whisper") == ['"Keep still,"']
    assert page.texts(".spoken .narration") == ["he whispered to 𝒜nna."]
    assert "speech and narration" in page.texts(".facts")[-1]


def test_text_stays_text(page):
    page.set(text=(text := "<img src=x onerror=alert(1)> is <b>wonderful</b> &amp; more"))
    page.correct(1)
    page.wait(lambda: "more" in page.texts("#own-request")[0])
    assert page.texts(".spoken") == [text]
    assert page.texts("main img, .spoken b, pre b") == []


def test_a_correction_reaches_the_requests_and_the_sound_and_can_be_undone(browser):
    with hosting(service.create_app(FRONTEND, engine := Tone())) as url:
        browser.resize(1280, 800)
        browser.visit(url)
        browser.set(text="I killed it at the interview! We left at nine.", dialect="azure")
        before = browser.requests
        browser.correct(1, emotion="sadness")
        assert 'pitch="-' in browser.requests[0]
        browser.correct(1, emotion="joy", manner="whisper")
        assert 'pitch="+' in browser.requests[0] and "whispering" in browser.requests[0]
        assert browser.texts(".feeling") == ["Joy", "Neutral"]
        browser.wait(lambda: engine.asked and engine.asked[-1].prosody.volume_db < -2)
        assert engine.asked[-1].emotion == "joy"
        browser.one("#undo").click()
        browser.settle()
        assert browser.requests == before


def test_a_correction_is_one_of_the_speech_and_stays_with_its_sentence(page):
    page.set(text=(text := '"The bus is here," said Tom.'))
    page.correct(1, emotion="anger", manner="shout")
    page.set(text=f"It was nine. {text}")
    assert page.texts(".feeling") == ["Neutral", "Anger"]
    assert page.texts(".shout") == ['"The bus is here,"']
    assert "</prosody> said Tom." in page.requests[0]


def test_a_reload_and_a_return_keep_text_corrections_and_settings(page, url):
    page.set(text="The bus is here.", expressiveness="1.7", dialect="polly", lang="en")
    page.correct(1, emotion="fear")
    before = page.requests

    def away_and_back():
        page.driver.get(f"{url}/health")
        page.driver.back()

    for come_back in (page.driver.refresh, away_and_back):
        come_back()
        page.settle()
        assert page.value("[text.value, expressiveness.value]") == ["The bus is here.", "1.7"]
        assert page.texts("#expressiveness-shown, .feeling") == ["Fear", "1.7×"]
        assert page.requests == before


def test_the_analysis_the_requests_and_the_sound_are_kept_as_files(page, client, audible):
    page.set(text="The bus is **here**. We can go.", dialect="cartesia")
    page.correct(2, emotion="sadness")
    requests, analysis = page.download("requests"), page.download("analysis")
    assert requests.suffix == ".jsonl" and requests.read_text().splitlines() == page.requests
    library = FRONTEND.with_options(dialect="cartesia")
    assert list(library.writer.requests(library.read(analysis))) == page.requests
    assert json.loads(analysis.read_text().splitlines()[1])["emotion"] == "sadness"
    asked = {"text": analysis.read_text(), "from": "jsonl", "stream": False}
    sound = page.download("sound").read_bytes()
    assert sound == client.post("/audio", json=asked).content and read_wav(sound)[0].any()


def test_a_chat_reply_loses_its_markers_and_the_page_says_why(page):
    page.set(text=(reply := "## Good news\n\nYour order is **on its way**.\n\n- One `box`"))
    assert page.requests == list(FRONTEND.with_options(from_="markdown").requests(reply))
    assert "Markdown" in page.one("#reading").text
    page.set(from_="text")
    assert "##" in page.requests[0] and page.one("#reading").text == ""


def test_a_chapter_plays_at_once_from_any_sentence_and_pauses(browser):
    with hosting(service.create_app(FRONTEND, engine := Tone())) as url:
        browser.resize(1280, 800)
        browser.visit(url)
        browser.enter("text", CHAPTER)
        browser.one("#play").click()
        browser.wait(lambda: browser.is_playing)
        assert engine.asked[0].text == "On day 0 the shop opened early."
        browser.one("#play").click()
        assert browser.value("player.paused") and len(engine.asked) < 100

        browser.one("#sentences li:nth-child(401) .from-here").click()
        browser.wait(lambda: browser.current > 401 and browser.is_playing)
        browser.one("#play").click()
        assert "On day 200 the shop opened early." in [each.text for each in engine.asked]
        assert browser.is_in_view("li[aria-current]") and browser.one("#play").text == "Play"
        browser.one("#play").click()
        browser.wait(lambda: browser.current > 403)


def test_the_flat_reading_plays_for_comparison(page, audible):
    page.set(text="It was a horrible, miserable and lonely night.")
    seconds = []
    for button in map(page.one, ["#play-flat", "#play"]):
        button.click()
        page.wait(lambda: page.value("player.duration > 0"))
        seconds.append(page.value("player.duration"))
    assert 2 < seconds[0] != seconds[1]


@pytest.mark.parametrize("screen", [(1280, 800), (390, 844)])
def test_the_arc_stays_in_view_and_leads_to_every_sentence(page, screen):
    from selenium.webdriver import ActionChains, Keys

    page.resize(*screen)
    page.set(text=CHAPTER)
    assert len(page.texts(".spoken")) == 420
    arc = page.one("#arc")
    ActionChains(page.driver).move_to_element_with_offset(arc, 0, 0).click().perform()
    assert page.current == pytest.approx(210, abs=5) and page.is_in_view("li[aria-current]")
    arc.send_keys(Keys.END)
    page.value("document.querySelector('#sentences li:last-child').scrollIntoView(false)")
    assert page.current == 420 and page.is_in_view("li[aria-current]") and page.is_in_view("#arc")
    # Every other sentence is plain, yet the curve falls without a zigzag.
    heights = page.value(
        "[.1, .5, .51, .9].map(at => arguments[0].getPointAtLength(at * arguments[0].getTotalLength()).y)",  # noqa: E501
        page.one("#arc path"),
    )
    assert heights[0] < heights[1] == pytest.approx(heights[2], abs=2) and heights[2] < heights[3]


def test_pollys_requests_are_shown_and_copied_one_by_one(page):
    page.set(text=CHAPTER, dialect="polly")
    expected = list(FRONTEND.with_options(dialect="polly").requests(CHAPTER))
    assert page.requests == expected and len(expected) > 3
    assert page.texts("#requests h3")[1].startswith(f"Request 2 of {len(expected)}")
    (button := page.one("#requests li:nth-child(2) .copy")).click()
    page.wait(lambda: button.text == "Copied")
    assert page.value("navigator.clipboard.readText()") == expected[1]


def test_what_a_dialect_does_not_get_is_said_and_struck_out(page):
    page.set(text="What a wonderful day!", dialect="polly-neural")
    assert "pitch" in page.one("#gets").text.partition("but no")[2]
    assert "higher" in page.texts(".facts s")
    page.set(dialect="polly")
    assert "higher" not in page.texts(".facts s")


def test_the_servers_settings_are_the_pages_even_for_a_returning_visitor(browser):
    with hosting(service.create_app(FRONTEND, Tone())) as url:
        browser.visit(url)
        browser.set(text="Que dia **lindo**!", expressiveness="1.7", speed="1.2")
    own = FRONTEND.with_options(lang="pt-BR", from_="markdown", expressiveness=0.5)
    with hosting(service.create_app(own, Tone()), urlsplit(url).port):
        browser.visit(url, anew=False)
        values = browser.each("#lang, #from, #expressiveness, #speed", "value")
        assert values == ["pt-BR", "markdown", "0.5", "1.2"]
        assert browser.requests == list(own.with_options(speed=1.2).requests("Que dia **lindo**!"))


def test_french_is_named_with_the_reason_that_it_is_flat(page):
    page.set(text="Quelle belle journée, je suis tellement heureuse de vous revoir ce matin !")
    assert page.texts(".feeling") == ["Not judged"]
    assert "no model of feelings for French" in page.one(".facts").text


def test_nothing_stale_is_copied_and_the_page_recovers_by_itself(browser):
    async def bad_gateway(scope, receive, send):
        if scope["type"] == "http":
            await Response("<h1>Bad Gateway</h1>", 502)(scope, receive, send)

    def can_take_nothing():
        return all(browser.each(".copy, #downloads button", "disabled"))

    with hosting(app := service.create_app(FRONTEND, Tone())) as url:
        browser.visit(url)
        (button := browser.one(".copy")).click()
        browser.wait(lambda: button.text == "Copied")
        pending = (
            "text.dispatchEvent(new Event('input')), [state.textContent, arguments[0].disabled]"
        )
        assert browser.value(pending, button) == ["Updating…", True]
    browser.set(text="It is new.")
    assert browser.one("#problem").text.startswith("The service does not answer.")
    assert can_take_nothing() and browser.texts(".copy, #state") == ["Out of date", "Copy"]
    with hosting(bad_gateway, port := urlsplit(url).port):
        browser.wait(lambda: "as it should (status 502)" in browser.one("#problem").text)
    with hosting(app, port):
        browser.wait(lambda: browser.state == "fresh")
        assert "It is new." in browser.requests[0] and browser.one("#problem").text == ""


def test_a_refusal_is_shown_and_then_cleared(page):
    page.set(from_="ssml")
    assert "SSML" in page.one("#problem").text and page.texts(".spoken") == page.requests == []
    page.set(text="<speak>Go.</speak>")
    assert page.texts(".spoken") == ["Go."] and page.one("#problem").text == ""
    page.set(text="<speak>Stay.</speak>", voice="a/b")
    assert page.texts(".spoken") == ["Stay."] and "plain name" in page.one("#gets").text


def test_on_a_phone_the_feelings_are_in_view_and_legible(page):
    page.resize(360, 640)
    page.driver.refresh()
    page.settle()
    assert page.is_in_view("#arc") and page.is_in_view("li:nth-child(2) .feeling")
    page.correct(2)
    assert page.value("document.documentElement.scrollWidth") == 360
    sizes = "[...document.querySelectorAll('main *')].map(e => getComputedStyle(e).fontSize)"
    assert min(float(size.removesuffix("px")) for size in page.value(sizes)) >= 12


def test_a_file_opens_in_any_encoding_and_is_there_after_a_reload(page, tmp_path):
    text = "Die Straße ist schön und grün. Wir müssen früh über die Brücke gehen."
    (path := tmp_path / "brief.txt").write_bytes(text.encode("cp1252"))
    page.open(path)
    page.driver.refresh()
    page.settle()
    assert " ".join(page.texts(".spoken")) == text and "German" in page.one(".facts").text
    (path := tmp_path / "book.epub").write_bytes(b"no archive")
    page.open(path)
    assert "damaged" in page.one("#problem").text and page.texts(".spoken") == []
    page.one("#close").click()
    page.wait(lambda: page.state == "fresh" and page.one("#text").is_displayed())


def test_a_book_is_listed_by_chapter_and_its_analysis_is_kept_whole(page, tmp_path):
    document = pytest.importorskip("docx").Document()
    for number in range(1, 5):
        document.add_heading(f"Chapter {number}", 1)
        document.add_paragraph(CHAPTER)
    document.save(path := tmp_path / "book.docx")
    page.open(path)
    assert page.texts("#chapter option") == [f"Chapter {number}" for number in range(1, 5)]
    page.set(chapter="Chapter 3")
    assert page.texts(".spoken")[0] == "Chapter 3"
    page.correct(2, manner="shout")
    lines = page.download("analysis").read_text().splitlines()
    shouted = [at for at, line in enumerate(lines) if '"shout"' in line]
    assert len(lines) == 4 * 421 and shouted == [2 * 421 + 1]
