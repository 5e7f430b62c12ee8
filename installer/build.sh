#!/usr/bin/env bash
# Writes the Windows release files into DIR: the MSI, the portable zip, the winget manifest and SHA256SUMS.
#   PCHECKOUT_WIN_BUILD     a win-x64 publish to use instead of making one
#   PCHECKOUT_DOWNLOAD_URL  the folder that the MSI will be downloaded from, for the winget manifest
set -euo pipefail
[ $# = 1 ] || { echo "usage: $0 DIR" >&2; exit 129; }
for program in wixl wixl-heat msibuild msiinfo perl zip; do
  command -v "$program" >/dev/null || { echo "$program is missing: apt-get install wixl msitools perl zip" >&2; exit 1; }
done

here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
out=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
payload=$scratch/pcheckout

if [ -n "${PCHECKOUT_WIN_BUILD:-}" ]; then
  cp -r "$PCHECKOUT_WIN_BUILD/." "$payload"
else
  dotnet publish "$here/../src/ParallelCheckout.Cli" -c Release -r win-x64 --self-contained -o "$payload"
fi

# Git runs "git-NAME" from PATH as a subcommand.
cp "$payload/pcheckout.exe" "$payload/git-pcheckout.exe"
rm -f "$payload"/*.pdb
version=$("$here/versions.pl" "$payload/pcheckout.exe" | cut -f3)
[ -n "$version" ] || { echo "pcheckout.exe has no version resource." >&2; exit 1; }
msi_version=$(echo "${version%%-*}" | cut -d. -f1-3)
name=pcheckout-$version-x64

"$here/msi.sh" "$payload" "$msi_version" "$out/$name.msi"
rm -f "$out/$name.zip"
(cd "$scratch" && zip -qr "$out/$name.zip" pcheckout)
"$here/winget.sh" "$out/$name.msi" "$version" "$out/winget"
(cd "$out" && shopt -s nullglob && sha256sum -- "$name.msi" "$name.zip" *."$version".nupkg >SHA256SUMS)
echo "Wrote $name.msi, $name.zip, winget/ and SHA256SUMS to $out"
