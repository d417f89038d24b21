"""Time glowtool tune in real Chromium, from a slider's move until the frame with the new picture is drawn.

usage: slider.py WIDTH,HEIGHT BEAUTY [MASK] [OPTIONS]
The moves start once the thumbnails are there.
"""

import json
import statistics
import sys
import time
from pathlib import Path

from browser import chromium, tuning

MOVES = """
const done = arguments[0];
const slider = document.getElementById("drag-size");
const frame = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
const newLook = () => new Promise(resolve =>
  new MutationObserver(resolve).observe(document.getElementById("file"), { childList: true }));
(async () => {
  const times = [];
  for (let move = 0; move < 40; ++move) {
    const start = performance.now();
    slider.stepUp();
    slider.dispatchEvent(new Event("input"));
    await newLook();
    await frame();
    times.push(performance.now() - start);
    // Not in step with the screen's frames.
    await new Promise(resolve => setTimeout(resolve, 30 + (7 * move) % 17));
  }
  done(times);
})();
"""

with chromium(sys.argv[1]) as browser, tuning(browser, ["glowtool", "tune", *sys.argv[2:]], Path()):
    last = "return document.querySelector('#looks button:last-child canvas').width > 1"
    while not browser.execute_script(last):
        time.sleep(0.2)
    print(json.dumps({"total": statistics.median(browser.execute_async_script(MOVES)) / 1000}))
