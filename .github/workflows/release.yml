name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  installer:
    uses: ./.github/workflows/installer.yml

  release:
    needs: installer
    # The Linux program needs a glibc as new as the one that it was linked with.
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The version comes from the tags.
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x
      - uses: actions/download-artifact@v5
        with:
          name: installer-files
          path: artifacts
      - name: Build the packages
        run: |
          dotnet pack src/ParallelCheckout -c Release -o artifacts
          dotnet pack src/ParallelCheckout.Cli -c Release -o artifacts
          cd artifacts && sha256sum -- *.nupkg >>SHA256SUMS
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: >-
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes
          artifacts/*.{msi,zip,nupkg} artifacts/SHA256SUMS artifacts/winget/*
