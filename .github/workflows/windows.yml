# What Wine and an NTFS image cannot show: privileges, junctions, 8.3 names, Windows Installer, and the speed.
name: Windows
on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
permissions:
  contents: read
jobs:
  installer:
    uses: ./.github/workflows/installer.yml

  test:
    needs: installer
    runs-on: windows-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The version comes from the tags.
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x
      - uses: actions/download-artifact@v5
        with:
          path: artifacts/downloads
      - name: Turn on 8.3 names
        run: fsutil 8dot3name set 0
      - name: Test the program and the MSI, and run the benchmark
        env:
          # On the drive of the checkout, which a test of the shim needs.
          TEMP: ${{ runner.temp }}
          TMP: ${{ runner.temp }}
        run: >-
          ./.ci/windows.ps1
          -Program artifacts/downloads/program/pcheckout.exe
          -Installers artifacts/downloads/installer-samples
      - name: Show the verdict
        if: ${{ !cancelled() }}
        run: Get-Content artifacts/windows/verdict.md >> $env:GITHUB_STEP_SUMMARY
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results
          path: artifacts/windows
