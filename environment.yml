# Everything that building, testing and linting needs. `./dev` creates it in .env/.
name: glowtool
channels:
  - conda-forge
dependencies:
  - gxx=14
  - cmake>=3.28
  - ninja
  - pkg-config
  - openexr=3.4
  - isa-l
  - libdeflate
  - libopenimageio=3.1
  - opencolorio
  - opencl-headers
  - fmt
  - cli11
  - nlohmann_json
  - tomlplusplus
  - font-ttf-dejavu-sans-mono
  - gtest
  - clang-22
  - clang-format=22
  - clang-tools=22
  - compiler-rt22
  - patchelf
  - shellcheck
  - ruff
  - mypy
  - numpy
  - types-pyyaml
  - python=3.12
  - pip
