# What Wine and an NTFS image cannot show: privileges, junctions, 8.3 names and Git for Windows itself.
name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The version comes from the tags.
      - uses: actions/setup-dotnet@v4
        with:
          global-json-file: global.json
      - name: Turn on 8.3 names
        run: fsutil 8dot3name set 0
      - name: Build
        run: dotnet build tests/ParallelCheckout.Tests -c Release
      - name: Test
        run: >-
          tests/ParallelCheckout.Tests/bin/Release/net10.0/ParallelCheckout.Tests.exe
          -class '*.RealWindowsTests' -class '*.WindowsWorkTreeTests'
