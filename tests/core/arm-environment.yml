# What `./dev arm` compiles with.
name: glowtool-arm
channels:
  - conda-forge
dependencies:
  - gxx_impl_linux-aarch64>=15
