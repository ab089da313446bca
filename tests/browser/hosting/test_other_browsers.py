"""The opening page and recorded lessons work in Firefox and in WebKit."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import partial

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from harness import serving_files

# Selenium is never to download a driver, or to report on its use.
os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}

COUNT_ORANGE = """
const canvas = arguments[0].querySelector("canvas");
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
return data.filter((red, at) => at % 4 === 0 && red > 190 && data[at + 2] < 110).length;
"""


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No {names[0]} on the PATH.")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a virtual screen."""
    path, command = (
        program("WebKitWebDriver"),
        [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24"],
    )
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(path, env=os.environ | display)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


def until(driver, condition):
    return WebDriverWait(driver, 60, poll_frequency=0.1).until(lambda _: condition())


def found(driver, selector):
    return until(driver, lambda: driver.find_element(By.CSS_SELECTOR, selector))


def drag_on_the_opening_page(driver, address):
    find = partial(found, driver)
    driver.get(address)
    find('[data-state="settled"]')
    arrows = find('[data-name="kme-arrows"]:not([data-frame="0"])')
    assert driver.execute_script(COUNT_ORANGE, arrows) > 200
    assert min(arrows.size.values()) > 200
    before, score = arrows.get_attribute("data-frame"), find('[data-name="kme-score"]').text
    thumb = find('input[type="range"][aria-label^="σ"]')
    webdriver.ActionChains(driver).click_and_hold(thumb).move_by_offset(60, 0).perform()
    until(driver, lambda: arrows.get_attribute("data-frame") != before)
    webdriver.ActionChains(driver).release().perform()
    until(driver, lambda: "Lower σ" in find('[data-name="kme-score"]').text)
    assert "Lower σ" not in score


def use_recorded_lessons(driver, host):
    find = partial(found, driver)
    driver.get(f"{host}/cells.html")
    assert driver.execute_script(COUNT_ORANGE, find('[data-name="cells"][data-frame="1"]')) > 200
    find('input[type="range"][aria-label^="Step"]').send_keys(Keys.END)
    find('[data-name="cells"][data-frame="2"]')
    find(".lesson-words summary").click()
    # Only a typeset integral sign is taller than two lines' letters.
    integral = '[...document.querySelectorAll("mo")].find((sign) => sign.textContent === "∫")'
    until(
        driver,
        lambda: driver.execute_script(f"return {integral}.getBoundingClientRect().height") > 30,
    )
    driver.get(f"{host}/chart.html")
    find(".plot .scatterlayer .trace")
    assert not find("#cannot-run").is_displayed()


@pytest.mark.parametrize("start", [firefox, webkit])
def test_live_and_recorded_pages(start, address, recorded_lessons):
    with start() as driver, serving_files(recorded_lessons) as host:
        driver.set_window_size(1366, 860)
        drag_on_the_opening_page(driver, address)
        use_recorded_lessons(driver, host)
