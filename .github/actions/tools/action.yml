name: Tools
description: Installs the JDK and Spin. The runners have Maven and a C compiler.
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v5
      with:
        distribution: temurin
        java-version: 17
        cache: maven
    - run: sudo apt-get update -q && sudo apt-get install -qy spin
      shell: bash
