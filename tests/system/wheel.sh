#!/usr/bin/env bash
# Installs the Python module outside the checkout, from the wheel that `./dev package` has made and from the
# last commit, and tries both.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

wheel=$(echo "$root"/build/package/glowtool-*-abi3-manylinux*.whl)
(($(stat -c %s "$wheel") < 10000000))

# A newer Python than the one that built it, with PyTorch.
"$root/dev" torch -m pip install --quiet --no-deps --root-user-action=ignore --target site "$wheel"
PYTHONPATH=$scratch/site PATH=$root/build/bin:$PATH "$root/dev" torch -m pytest --quiet "$root/tests/python"

# With the system's own compiler and Python, and no conda.
python3 -m venv plain
plain/bin/pip install --quiet "git+file://$root"
[[ $(plain/bin/pip list --format=freeze --exclude pip --exclude setuptools | cut -d= -f1 | xargs) == "glowtool numpy" ]]
plain/bin/pip install --quiet pytest
PATH=$root/build/bin:$PATH plain/bin/python -m pytest --quiet "$root"/tests/python/test_{arrays,errors,processes}.py
echo "the wheel and the git URL work"
