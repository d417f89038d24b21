"""Check that real Chromium shows a review movie in the colours of the PNG of the same frame.

usage: review_movie.py GLOWTOOL
Needs selenium, Pillow, chromium, chromedriver and ffmpeg.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import chromium
from PIL import Image, ImageChops, ImageStat
from selenium.webdriver.common.by import By

GLOWTOOL = Path(sys.argv[1]).resolve()
TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
SEEK = """const [video, done] = [document.querySelector("video"), arguments[0]];
video.onerror = () => done("cannot play");
video.requestVideoFrameCallback(() => done("shown"));
video.load();"""


def shown(browser, page, element):
    page.write_text(f"<body style='margin: 0'>{element}")
    browser.get(page.as_uri())
    if "<video" in element:
        assert browser.execute_async_script(SEEK) == "shown"
    picture = Image.open(io.BytesIO(browser.find_element(By.ID, "it").screenshot_as_png)).convert("RGB")
    # In blocks, so that what is compared is the colour and not the codec's detail.
    return picture.reduce(20)


def main():
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        job = [GLOWTOOL, TESTDATA / "shot.exr", "--view", "agx", "--exposure", "2", "--frames", "1-3", "-q"]
        subprocess.run([*job, "-o", "o.#.png", "-o", "o.mp4", "-o", "o.webm"], cwd=folder, check=True)
        expected = shown(browser, folder / "still.html", "<img id=it src=o.1.png>")
        for movie in ("o.mp4", "o.webm"):
            got = shown(browser, folder / f"{movie}.html", f"<video id=it src={movie} preload=auto></video>")
            difference = ImageStat.Stat(ImageChops.difference(got, expected))
            red, green, blue = (high for _, high in difference.extrema)
            print(f"{movie} is off by at most {red}, {green} and {blue} codes")
            # Without a GPU, Chromium takes 2 for the 2.11 in Rec. 709's formula for blue.
            assert max(difference.mean) < 1.5 and max(red, green) <= 4 and blue <= 10


main()
