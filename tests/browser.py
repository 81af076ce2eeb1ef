"""Headless Firefox, which resolves no host name, and notes all that a page should not do."""

import os
from pathlib import Path

import programs
from selenium import webdriver
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

# Firefox reports a breach of the content security policy to no console that a test can read.
_REPORT_BREACHES = """() => addEventListener("securitypolicyviolation", (it) => console.error(it.violatedDirective))"""


class Browser:
    def __init__(self, home):
        geckodriver = Path(programs.program("geckodriver"))
        prefix = geckodriver.parents[1]
        options = webdriver.FirefoxOptions()
        options.binary_location = str(prefix / "bin" / "FirefoxApp" / "firefox")
        options.add_argument("-headless")
        options.enable_bidi = True
        options.set_preference("network.dns.disabled", True)
        environment = os.environ | {"LD_LIBRARY_PATH": str(prefix / "lib"), "HOME": str(home)}
        self.driver = webdriver.Firefox(options, webdriver.FirefoxService(str(geckodriver), env=environment))
        self._problems, self._opened = [], set()

    def __enter__(self):
        script = self.driver.script
        script.add_preload_script(_REPORT_BREACHES)
        script.add_console_message_handler(lambda message: self._problems.append(message.text))
        script.add_javascript_error_handler(lambda error: self._problems.append(error.text))
        self.driver.network.add_event_handler("before_request", self._requested)
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def _requested(self, event):
        url = event["request"]["url"].partition("#")[0]
        if url not in self._opened and not url.startswith("data:"):
            self._problems.append(url)

    def take_problems(self):
        """The errors, console messages, breaches of the policy and requests since the last call."""
        self.run("return 0")
        taken, self._problems = self._problems, []
        return taken

    def open(self, url):
        self._opened.add(url.partition("#")[0])
        # Firefox's driver does not wait for another page whose address has the same fragment.
        self.driver.get("about:blank")
        self.driver.get(url)

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=size)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((found) => found.innerText)"
        return [" ".join(text.split()) for text in self.run(script, selector)]

    def text(self, selector):
        return self.texts(selector)[0]

    def click(self, selector):
        self.find(selector).click()

    def choose(self, menu, value):
        Select(self.find(f"select[name={menu}]")).select_by_value(value)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def wait_until(self, condition, message=""):
        WebDriverWait(self.driver, 30, 0.02).until(lambda _: condition(), message)

    def wait_for(self, selector, text):
        self.wait_until(lambda: self.texts(selector)[:1] == [text], f"{selector} did not become {text!r}")
