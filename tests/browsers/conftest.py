"""Firefox and WebKitGTK as the system has them, which Playwright cannot drive: it needs builds of its own."""

import shutil

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.support.wait import WebDriverWait

from tests.dashboard.conftest import film, library, store, table  # noqa: F401

WITHIN_S = 40
SHOWN = r"""const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find(
  (each) => each.checkVisibility() && each.textContent.replace(/\s+/g, " ").includes(text),
);"""


def program(name):
    """Given no path, Selenium would fetch a driver from the internet."""
    return shutil.which(name) or pytest.fail(f"needs {name} on the PATH", pytrace=False)


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(program("WebKitWebDriver")))


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(500, 900)
        yield driver


class Person:
    """Waits for whatever they are about to read or tap, since pages replace their parts at any time."""

    def __init__(self, driver):
        self.driver = driver

    def until(self, condition, what=""):
        return WebDriverWait(self.driver, WITHIN_S, 0.1, [WebDriverException]).until(lambda _: condition(), what)

    def find(self, selector, text=""):
        return self.until(lambda: self.driver.execute_script(SHOWN, selector, text), f"no {selector} shows {text!r}")

    def tap(self, selector, text=""):
        self.until(lambda: self.find(selector, text).click() or True, f"{selector} {text!r} cannot be tapped")

    def fill(self, selector, text):
        field = self.find(selector)
        field.clear()
        field.send_keys(text)

    def sees(self, expression):
        self.until(lambda: self.driver.execute_script(f"return {expression}"), expression)


@pytest.fixture
def person(driver):
    return Person(driver)
