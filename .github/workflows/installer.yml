# A release is linked with Microsoft's tools, and only Linux has wixl to wrap it.
name: Installer
on: workflow_call
permissions:
  contents: read
jobs:
  program:
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The version comes from the tags.
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x
      - run: dotnet publish src/ParallelCheckout.Cli -c Release -r win-x64 -p:PublishAot=true -o program
      - uses: actions/upload-artifact@v4
        with:
          name: program
          path: program

  msi:
    needs: program
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: program
          path: program
      - run: sudo apt-get update && sudo apt-get install -y wixl msitools zip
      - run: installer/build.sh installer-files
        env:
          PCHECKOUT_WIN_BUILD: program
          PCHECKOUT_DOWNLOAD_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
      - run: tests/ParallelCheckout.Tests/Packaging/samples.sh installer-files/*.msi installer-samples
      - uses: actions/upload-artifact@v4
        with:
          name: installer-files
          path: installer-files
      - uses: actions/upload-artifact@v4
        with:
          name: installer-samples
          path: installer-samples
