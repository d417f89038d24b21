# Where tests/system/wheel.sh tries the wheel with PyTorch.
name: glowtool-torch
channels:
  - conda-forge
dependencies:
  - python>=3.14
  - pip
  - numpy
  - pytest
  - pytorch-cpu
