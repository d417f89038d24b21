"""Drive the diff report in real Chromium.

usage: report_page.py GLOWTOOL [SCREENSHOT]
Needs selenium, Pillow, chromium and chromedriver.
"""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import chromium
from PIL import Image, ImageChops, ImageStat
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

GLOWTOOL = Path(sys.argv[1]).resolve()
TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
TAG = "<img src=x onerror=alert(1)><!--<script>.exr"


def glowtool(folder, *words, status=0):
    assert (
        subprocess.run([GLOWTOOL, *words, "-q"], cwd=folder, stdout=subprocess.DEVNULL).returncode == status
    )


def make_report(folder):
    for side, gain in (("golden", "1"), ("actual", "1004:1,1008:2.5,1012:1")):
        (folder / side).mkdir()
        objects = ["--crypto", "neon_sign", "--crypto", "bulb_*", "--crypto", f"neon_ring={gain}"]
        glowtool(
            folder, TESTDATA / "shot.exr", *objects, "--frames", "1001-1016", "-o", f"{side}/street.####.exr"
        )
    glowtool(folder, "diff", "golden", "actual", "--report", "shot", status=1)

    Image.new("RGB", (4, 4)).save(folder / "small.png")
    for side in ("golden", "actual"):
        for frame in range(1000):
            shutil.copy(folder / "small.png", folder / side / f"long.{frame:04}.png")
    shutil.copy(TESTDATA / "mask.exr", folder / "golden" / TAG)
    glowtool(folder, "diff", "golden", "actual", "--report", "long", status=1)


def check(browser, folder):
    def find(name):
        return browser.find_element(By.ID, name)

    def press(*keys):
        ActionChains(browser).send_keys(*keys).perform()
        browser.execute_async_script(
            "Promise.allSettled([...document.images].map(image => image.decode())).then(arguments[0])"
        )
        return Image.open(io.BytesIO(find("view").screenshot_as_png)).convert("RGB")

    def brightness(picture):
        return sum(ImageStat.Stat(picture).mean)

    browser.get((folder / "long/index.html").as_uri())
    assert find("totals").text == "8 different, 0 not compared, 1009 the same"
    assert find("name").text == TAG, "failures come first, and a name is text"
    assert len(browser.find_elements(By.TAG_NAME, "img")) == 3

    golden, actual = press(Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.DOWN, "g"), press("f")
    assert find("name").text == "street.1008.exr"
    assert "pixels differ; the worst is at" in find("failures").text
    assert brightness(actual) > brightness(golden) > 10
    assert ImageChops.difference(press("f"), golden).getbbox() is None
    assert brightness(golden) < brightness(press("w", Keys.LEFT * 10)) > brightness(press(Keys.RIGHT * 20))
    assert brightness(press("g", "[")) < brightness(golden) < brightness(press("]]"))
    press("0h")
    assert find("heat").is_displayed()
    assert len(find("ticks").text.split()) == 5
    width = find("stage").size["width"]
    press("+")
    assert find("stage").size["width"] >= 2 * width
    assert find("plot").is_displayed()
    ActionChains(browser).send_keys(Keys.END, Keys.UP * 20).perform()
    assert find("name").text.startswith("long.")
    assert find("plot").is_displayed()
    assert not browser.get_log("browser")
    assert browser.execute_script(
        "return performance.getEntriesByType('resource').every(r => r.name.startsWith('file:'))"
    )

    if len(sys.argv) > 2:
        browser.get((folder / "shot/index.html").as_uri())
        press(Keys.DOWN, Keys.DOWN, Keys.DOWN, "h")
        browser.save_screenshot(sys.argv[2])


def main():
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        make_report(Path(scratch))
        check(browser, Path(scratch))
    print("the report page works")


main()
