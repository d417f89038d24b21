"""Drive the page of glowtool tune in real Chromium.

usage: tune_page.py GLOWTOOL [SCREENSHOT]
Needs selenium, Pillow, chromium and chromedriver.
"""

import base64
import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import chromium, tuning
from PIL import Image, ImageChops, ImageStat
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

GLOWTOOL = Path(sys.argv[1]).resolve()
TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
TAG = "<img src=x onerror=alert(1)>'\"$(touch x).exr"
# Where the ring's left side is in shot.exr.
RING = (0.585, 0.55)


class Page:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def __getitem__(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def settle(self):
        idle = "return document.body.ariaBusy === 'false'"
        WebDriverWait(self.browser, 120, 0.02).until(lambda browser: browser.execute_script(idle))

    def text(self, selector):
        self.settle()
        return self[selector].get_property("textContent")

    def picture(self, selector="#picture"):
        self.settle()
        url = self.browser.execute_script("return arguments[0].toDataURL()", self[selector])
        return Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGB")

    def press(self, *keys, holding=None):
        actions = ActionChains(self.browser)
        (actions.key_down(holding) if holding else actions).send_keys(*keys)
        (actions.key_up(holding) if holding else actions).perform()
        self.settle()

    def type(self, field, text):
        entry = self[f"#field-{field}"]
        self.browser.execute_script(
            "arguments[0].closest('details').open = true; arguments[0].select()", entry
        )
        entry.send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.TAB)
        self.settle()

    def click(self, selector):
        self[selector].click()
        self.settle()

    def click_picture(self, across, down):
        size = self["#pictures"].size
        place = (round((across - 0.5) * size["width"]), round((down - 0.5) * size["height"]))
        ActionChains(self.browser).move_to_element_with_offset(self["#pictures"], *place).click().perform()
        self.settle()

    def requests(self):
        return self.browser.execute_script("return performance.getEntriesByType('resource').map(r => r.name)")

    def rendered(self, line, output):
        environment = {"PATH": f"{GLOWTOOL.parent}:/usr/bin:/bin"}
        subprocess.run(["bash", "-c", line + " -q"], cwd=self.folder, env=environment, check=True)
        return Image.open(self.folder / output).convert("RGB")

    def by_its_command(self):
        return self.rendered(self.text("#command") + " -o command.png", "command.png")


def same(one, other):
    return one.size == other.size and ImageChops.difference(one, other).getbbox() is None


def brightness(picture):
    return sum(ImageStat.Stat(picture).mean)


def check_editing(page):
    first = page.picture()
    assert same(first, page.by_its_command())

    slider = page["#drag-strength"]
    ActionChains(page.browser).click_and_hold(slider).move_by_offset(10, 0).move_by_offset(
        10, 0
    ).release().perform()
    stronger = page.picture()
    assert brightness(stronger) > brightness(first)
    assert "strength = " in page.text("#file")
    page.press("z", holding=Keys.CONTROL)
    assert same(page.picture(), first), "a drag is one step to undo"
    page.click("#redo")
    assert same(page.picture(), stronger)

    page.press("o")
    page.click_picture(*RING)
    assert page["#field-crypto"].get_property("value") == "neon_ring"
    assert brightness(page.picture()) < brightness(stronger)
    page.press("r")
    page.click_picture(0.25, 0.75)
    across, down = map(float, page["#field-rays"].get_property("value").split(","))
    assert abs(across - 0.25) < 0.01 and abs(down - 0.75) < 0.01
    page.press(Keys.RIGHT * 5, Keys.ENTER, Keys.ESCAPE)
    assert abs(float(page["#field-rays"].get_property("value").split(",")[0]) - 0.35) < 0.01

    before = page.picture()
    page.type("size", "huge")
    assert "'huge' is not a length" in page["#field-size-problem"].text
    assert same(page.picture(), before)
    page.type("dirt", "other.exr")
    assert "cannot open" in page["#field-dirt-problem"].text
    page.type("size", "20px")
    assert not page["#field-size-problem"].is_displayed()

    assert not (page.folder / "mine.toml").exists()
    page.press("s", holding=Keys.CONTROL)
    assert (page.folder / "mine.toml").read_text() == page.text("#file")
    assert same(page.picture(), page.rendered("glowtool ./*img* --look mine.toml -o saved.png", "saved.png"))
    assert same(page.picture(), page.by_its_command())


def check_stack(page):
    one = page.picture()
    Select(page["#add"]).select_by_visible_text("anamorphic")
    both = page.picture()
    assert brightness(both) > brightness(one)
    assert page.text("#file").count('name = "neon_ring"') == 2, "the new glow has the chosen source"
    assert same(both, page.by_its_command())
    page.click("[aria-label='mute glow 2']")
    assert same(page.picture(), one)
    page.click("[aria-label='solo glow 2']")
    second = page.picture()
    assert brightness(second) < brightness(both) and "rays" not in page.text("#file")
    page.click("[aria-label='remove glow 1']")
    assert same(page.picture(), second)


def check_viewing(page):
    last = "#looks button:last-child canvas"
    WebDriverWait(page.browser, 120).until(lambda _: page[last].get_property("width") > 1)
    assert not same(page.picture(last), page.picture("#looks [value=neon] canvas"))
    page.click("#looks [value=neon]")
    assert "falloff = 0.7" in page.text("#file") and "neon_ring" in page.text("#file")

    result = page.picture()
    for key in "23":
        page.press(key)
        assert brightness(page.picture()) < brightness(result)
        assert same(page.picture(), page.by_its_command())
    page.press("1w")
    assert same(page.picture("#original"), page.rendered("glowtool ./*img* --strength 0 -o no.png", "no.png"))
    wiped = brightness(Image.open(io.BytesIO(page["#stage"].screenshot_as_png)))
    page.press(Keys.LEFT * 10)
    assert brightness(Image.open(io.BytesIO(page["#stage"].screenshot_as_png))) > wiped
    page.press("w]]")
    Select(page["#view"]).select_by_value("agx")
    assert page.text("#command").endswith("--view agx --exposure 1")
    assert same(page.picture(), page.by_its_command())


def check_only_the_newest_is_rendered(page):
    page.browser.execute_script("performance.clearResourceTimings()")
    page.browser.execute_script("""
        const slider = document.getElementById("drag-strength");
        for (slider.value = 1; slider.value < 200; slider.stepUp())
            slider.dispatchEvent(new Event("input"));""")
    assert "strength = 3.96" in page.text("#file")
    # The first, the last, and perhaps the start of the thumbnails.
    assert len(page.requests()) < 30


def check_sequence_on_a_small_screen(page):
    assert page.browser.execute_script(
        "const {scrollWidth, scrollHeight} = document.documentElement;"
        "return scrollWidth <= innerWidth && scrollHeight <= innerHeight"
    )
    first = page.picture()
    assert 500 < first.width < 960, "the picture is shrunk to fit"
    page.press("..")
    assert page.text("#number") == "1003"
    whole = page.rendered(page.text("#command") + " -o frame.####.png", "frame.1003.png")
    shrunk = whole.resize(first.size, Image.Resampling.BOX)
    assert (
        brightness(ImageChops.difference(page.picture(), shrunk))
        < 9
        < brightness(ImageChops.difference(first, shrunk))
    )
    page.press("z", Keys.LEFT * 9, Keys.UP * 9)
    part = page.picture()
    assert same(part, whole.crop((0, 0, part.width, part.height)))


def main():
    with tempfile.TemporaryDirectory() as scratch, chromium("1700,1000") as browser:
        folder = Path(scratch)
        page = Page(browser, folder)
        shutil.copy(TESTDATA / "shot.exr", folder / TAG)
        shutil.copy(TESTDATA / "mask.exr", folder / "other.exr")
        with tuning(browser, [GLOWTOOL, "tune", TAG, "--save", "mine.toml"], folder) as address:
            assert page.text("#title") == TAG and TAG in page.text("#status")
            assert not browser.find_elements(By.TAG_NAME, "img")
            for check in (check_editing, check_stack, check_viewing):
                check(page)
            assert all(name.startswith(address) for name in page.requests())
            check_only_the_newest_is_rendered(page)
            page.click("#save")
            # Chromium logs each value that was refused.
            assert not [entry for entry in browser.get_log("browser") if "422" not in entry["message"]]
        assert not (folder / "x").exists()

        browser.set_window_size(1024, 700)
        files = [TESTDATA / "beauty.exr", TESTDATA / "mask.exr"]
        with tuning(
            browser,
            [GLOWTOOL, "tune", *files, "--frames", "1001-1003", "--strength", "1001:0,1003:3"],
            folder,
        ):
            check_sequence_on_a_small_screen(page)

        if len(sys.argv) > 2:
            browser.set_window_size(1366, 900)
            shutil.copy(TESTDATA / "night.exr", folder)
            with tuning(
                browser,
                [GLOWTOOL, "tune", "night.exr", "--look", "cinema", "--view", "agx", "--save", "mine.toml"],
                folder,
            ):
                page.press("w")
                last = "#looks button:last-child canvas"
                WebDriverWait(browser, 120).until(lambda _: page[last].get_property("width") > 1)
                browser.save_screenshot(sys.argv[2])
    print("the tuning page works")


main()
