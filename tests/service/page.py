"""The playground, as its tests drive it."""

import json


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def visit(self, url, *, anew=True):
        """As a new visitor, unless that is not asked for."""
        self.driver.get("about:blank")
        if anew:
            everything = {"origin": url, "storageTypes": "local_storage,indexeddb"}
            self.driver.execute_cdp_cmd("Storage.clearDataForOrigin", everything)
        self.driver.get_log("browser")
        self.driver.get(url)
        self.settle()

    def resize(self, width, height):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def value(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def each(self, selector, member):
        found = "[...document.querySelectorAll(arguments[0])]"
        return self.value(f"{found}.map(each => each.{member})", selector)

    def texts(self, selector):
        return self.each(selector, "textContent")

    def box(self, selector):
        return self.each(selector, "getBoundingClientRect().toJSON()")[0]

    def is_in_view(self, selector):
        """Its middle is on the screen, and nothing covers it."""
        box = self.box(selector)
        middle = f"{box['x'] + box['width'] / 2}, {box['y'] + box['height'] / 2}"
        found = f"document.elementFromPoint({middle})?.closest(arguments[0])"
        return self.value(f"Boolean({found})", selector)

    def wait(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, 60, 0.05).until(lambda _: condition())

    @property
    def state(self):
        return self.value("document.body.dataset.state")

    def settle(self):
        self.wait(lambda: self.state in ("fresh", "stale"))

    def enter(self, name, value):
        """As pasting into a control, or moving it, does."""
        self.driver.execute_script(
            """const control = document.getElementById(arguments[0]);
            control.value = arguments[1];
            control.dispatchEvent(new Event("input", { bubbles: true }));""",
            name,
            value,
        )

    def set(self, **values):
        for name, value in values.items():
            self.enter(name.rstrip("_"), value)
        self.settle()

    def open(self, path):
        self.one("#file").send_keys(str(path))
        self.wait(lambda: self.texts("#file-name") == [path.name] and not self.value("file.value"))
        self.settle()

    def correct(self, number, **choices):
        feeling = self.one(f"#sentences li:nth-child({number}) .feeling")
        if feeling.get_attribute("aria-expanded") == "false":
            feeling.click()
        for name, value in choices.items():
            self.one(f"#editor [name={name}][value={json.dumps(value)}]").click()
            self.settle()

    def download(self, what):
        before = set(self.downloads.iterdir())
        self.one(f"#save-{what}").click()

        def arrived():
            new = set(self.downloads.iterdir()) - before
            is_whole = len(new) == 1 and all(e.suffix != ".crdownload" for e in new)
            return is_whole and next((e for e in new if not e.name.startswith(".")), None)

        return self.wait(arrived)

    @property
    def requests(self):
        return self.texts("#requests pre")

    @property
    def current(self):
        """The number of the marked sentence."""
        return self.each("#sentences li[aria-current]", "index")[0] + 1

    @property
    def is_playing(self):
        return self.value("!player.paused && player.currentTime > 0")
