# The peers that the benchmark runs. `./dev bench` creates it in .env-bench/.
name: glowbench
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - numpy
  - openexr=3.4
  - py-opencv
  - selenium
