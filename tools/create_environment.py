"""Create a conda environment on a machine that has Python but no conda, mamba or micromamba.

usage: create_environment.py environment.yml PREFIX
"""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path


async def create(recipe: Path, prefix: Path) -> None:
    import rattler
    import yaml

    wanted = yaml.safe_load(recipe.read_text(encoding="utf-8"))
    records = await rattler.solve(
        wanted["channels"], wanted["dependencies"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)


def main() -> None:
    recipe, prefix = map(Path, sys.argv[1:3])
    with tempfile.TemporaryDirectory() as packages:
        install = ["pip", "install", "--quiet", "--target", packages, "py-rattler==0.30.0", "PyYAML"]
        subprocess.run([sys.executable, "-m", *install], check=True)
        sys.path.insert(0, packages)
        asyncio.run(create(recipe, prefix))


if __name__ == "__main__":
    main()
