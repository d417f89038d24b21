"""The page's examples run, and the stubs and docstrings follow the table of fields."""

import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

import glowtool
import pytest
from helpers import ROOT, command


def test_the_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(examples) >= 4
    names = {}
    for example in examples:
        if "import torch" not in example or importlib.util.find_spec("torch"):
            exec(example, names)


def test_the_stubs_are_up_to_date():
    made = subprocess.run([sys.executable, ROOT / "tools/make_stubs.py"], capture_output=True, check=True)
    assert made.stdout == (Path(glowtool.__file__).parent / "_fields.pyi").read_bytes(), "run ./dev docs"


@pytest.mark.skipif(not shutil.which("glowtool"), reason="glowtool is not on the PATH")
def test_the_docstrings_have_the_keys_of_every_look():
    for look in glowtool.looks():
        for key in set(re.findall(r"^([a-z-]+) =", command("looks", look), re.M)) - {
            "version",
            "description",
            "base",
        }:
            assert f"\n{key.replace('-', '_')} : " in glowtool.glow.__doc__


@pytest.mark.skipif(not importlib.util.find_spec("mypy"), reason="there is no mypy")
def test_a_type_checker_finds_wrong_fields():
    Path("use.py").write_text("""\
import glowtool
glowtool.Glow(["neon", {"look": "star", "full_frame": True}], tint=(1, 0.5, 0), edge="wrap")
glowtool.Glow(strenght=2)
glowtool.glow(b"", edge="round")
""")
    found = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "use.py"], capture_output=True, text=True
    )
    assert re.findall(r"use.py:(\d): error", found.stdout) == ["3", "4"], found.stdout
