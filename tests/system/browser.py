"""Real Chromium, for the checks that need one."""

import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.support.ui import WebDriverWait


def chromium(size="1300,900"):
    options = webdriver.ChromeOptions()
    for argument in (
        "--headless",
        "--no-sandbox",
        f"--window-size={size}",
        "--disable-background-networking",
    ):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


@contextmanager
def tuning(browser, words, folder):
    """Run glowtool tune, and open its page as far as the first picture. Give its address."""
    with subprocess.Popen(
        [*words, "--no-browser", "-q"], cwd=folder, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip()
            browser.get(address)
            has_picture = "return document.getElementById('command').textContent"
            WebDriverWait(browser, 60).until(lambda _: browser.execute_script(has_picture))
            yield address
        finally:
            server.terminate()
