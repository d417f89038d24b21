"""Threads, forks and the end of the interpreter."""

import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import glowtool
import numpy as np
import pytest
from helpers import scene

SCENES = [scene(100 + 10 * seed, 150, seed=seed) for seed in range(6)]


def test_threads_share_a_glow():
    prepared = glowtool.Glow(["neon", "star"], threads=3, dirt=SCENES[0][0])
    expected = [prepared(*pair) for pair in SCENES]
    with ThreadPoolExecutor(6) as pool:
        for index, result in enumerate(pool.map(lambda pair: prepared(*pair), SCENES * 5)):
            assert np.array_equal(result, expected[index % 6])


def test_the_gil_is_released():
    """With no switching by the clock, this thread runs again only when the other lets go of the GIL."""
    prepared, beauty = glowtool.Glow(threads=1), np.full((400, 400, 3), 2, "float32")
    calls, seen = [], threading.Event()

    def work():
        while len(calls) < 2000 and not seen.is_set():
            calls.append(prepared(beauty, out=calls[0]))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=work)
        calls.append(beauty.copy())
        worker.start()
        seen.set()
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert len(calls) < 2000


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_fork_works_while_another_thread_glows():
    prepared = glowtool.Glow("star", threads=3)
    expected = prepared(*SCENES[0])
    done = threading.Event()

    def work():
        while not done.is_set():
            prepared(*SCENES[1])

    def check():
        is_right = np.array_equal(prepared(*SCENES[0]), expected)
        sys.exit(not is_right or len(list(Path("/proc/self/task").iterdir())) != 3)

    worker = threading.Thread(target=work)
    worker.start()
    try:
        for _ in range(12):
            child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
            child.start()
            child.join(60)
            assert child.exitcode == 0
    finally:
        done.set()
        worker.join()
    assert np.array_equal(prepared(*SCENES[0]), expected)


def test_a_glow_can_be_sent_to_a_spawned_worker():
    kernel = np.eye(5)
    prepared = glowtool.Glow("neon", kernel=kernel, kernel_mix=0.5)
    assert np.array_equal(pickle.loads(pickle.dumps(prepared))(*SCENES[0]), prepared(*SCENES[0]))


def test_the_interpreter_ends_quietly_while_a_daemon_thread_glows():
    script = """
import threading, time, numpy, glowtool
beauty = numpy.full((64, 64, 3), 2, "float32")
def work():
    while True:
        glowtool.glow(beauty, look="star")
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)
"""
    for _ in range(8):
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, b"")
