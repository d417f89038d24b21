# The newest ffmpeg, for `./dev movies`. OpenImageIO holds back the one in the main environment.
name: glowtool-ffmpeg
channels:
  - conda-forge
dependencies:
  - ffmpeg
