name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The version comes from the tag and the history.
          fetch-depth: 0
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x
      - run: sudo apt-get update && sudo apt-get install -y wixl msitools zip
      - name: Build the release files
        env:
          PCHECKOUT_DOWNLOAD_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
        run: |
          dotnet pack src/ParallelCheckout -c Release -o artifacts
          dotnet pack src/ParallelCheckout.Cli -c Release -o artifacts
          installer/build.sh artifacts
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes artifacts/*.{msi,zip,nupkg} artifacts/SHA256SUMS artifacts/winget/*
