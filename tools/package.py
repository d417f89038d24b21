"""Put the libraries that an installed glowtool needs beside it, with their notices, and make an archive.

usage: package.py PREFIX ENVIRONMENT
"""

import json
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path


def needed_libraries(prefix: Path, environment: Path) -> set[Path]:
    """Those of the environment. What is left is glibc's, which every Linux machine has."""
    binaries = [prefix / "bin/glowtool", *prefix.glob("lib/libglow*.so")]
    listing = subprocess.run(["ldd", *binaries], check=True, capture_output=True, text=True).stdout
    if "not found" in listing:
        raise SystemExit(listing)
    found = {Path(path) for path in re.findall(r"=> (.*) \(0x", listing)}
    return {path for path in found if path.resolve().is_relative_to(environment)}


def copy_notices(files: set[Path], environment: Path, folder: Path) -> None:
    shipped = {str(path.resolve().relative_to(environment)) for path in files}
    lines = []
    for record in sorted(environment.glob("conda-meta/*.json")):
        package = json.loads(record.read_text(encoding="utf-8"))
        if shipped.isdisjoint(package["files"]):
            continue
        lines.append(f"{package['name']} {package['version']}: {package['license']}\n")
        notices = Path(package["extracted_package_dir"]) / "info/licenses"
        if notices.exists():
            shutil.copytree(notices, folder / package["name"])
    # Halide's runtime is compiled into the program.
    for notice in environment.glob("lib/python3.??/site-packages/halide-*.dist-info/**/LICENSE*"):
        (folder / "halide").mkdir(exist_ok=True)
        shutil.copy(notice, folder / "halide")
    (folder / "THIRD-PARTY.txt").write_text("".join([*lines, "halide: MIT\n"]), encoding="utf-8")


def main() -> None:
    prefix, environment = (Path(name).resolve() for name in sys.argv[1:])
    libraries = needed_libraries(prefix, environment)
    for library in libraries:
        shutil.copy(library, prefix / "lib")
    compiled_in = (
        "include/CLI/CLI.hpp",
        "include/nlohmann/json.hpp",
        "include/toml++/toml.h",
        "include/httplib.h",
        "include/eigen3/Eigen/Core",
        "fonts/DejaVuSans.ttf",
    )
    copy_notices(
        libraries | {environment / name for name in compiled_in}, environment, prefix / "share/licenses"
    )
    # From here on the program must find its libraries only beside itself.
    for binary in [prefix / "bin/glowtool", *prefix.glob("lib/libglow*.so")]:
        subprocess.run(
            ["patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", binary.resolve()], check=True
        )
    archive = prefix.with_name(prefix.name + ".tar.gz")
    with tarfile.open(archive, "w:gz", compresslevel=4) as tar:
        tar.add(prefix, prefix.name)
    print(archive)


main()
