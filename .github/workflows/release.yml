name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  installer:
    uses: ./.github/workflows/installer.yml

  packages:
    needs: installer
    runs-on: ubuntu-latest
    # The Linux program needs a glibc as new as the one that it was linked with.
    container: ubuntu:22.04
    steps:
      - name: Install the tools
        run: |
          apt-get update && apt-get install -y --no-install-recommends ca-certificates curl gcc git libc6-dev libicu70
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The version comes from the tags.
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x
      - uses: actions/download-artifact@v5
        with:
          name: program
          path: program
      - name: Build the packages
        env:
          PCHECKOUT_WIN_BUILD: program
        run: |
          dotnet pack src/ParallelCheckout -c Release -o artifacts
          dotnet pack src/ParallelCheckout.Cli -c Release -o artifacts
      - uses: actions/upload-artifact@v4
        with:
          name: package-files
          path: artifacts

  release:
    needs: packages
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: "*-files"
          merge-multiple: true
          path: artifacts
      - run: cd artifacts && sha256sum -- *.nupkg >>SHA256SUMS
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: >-
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes
          artifacts/*.{msi,zip,nupkg} artifacts/SHA256SUMS artifacts/winget/*
