#!/usr/bin/env bash
# Writes the three files of a winget manifest for an MSI.
set -euo pipefail
[ $# = 3 ] || { echo "usage: $0 FILE.msi VERSION DIR" >&2; exit 129; }
msi=$1 version=$2 out=$3
id=ParallelCheckout.pcheckout
url=${PCHECKOUT_DOWNLOAD_URL:+${PCHECKOUT_DOWNLOAD_URL%/}/}$(basename "$msi")
[ -n "${PCHECKOUT_DOWNLOAD_URL:-}" ] || echo "PCHECKOUT_DOWNLOAD_URL is not set: the winget manifest names the MSI without an address." >&2

property() { msiinfo export "$msi" Property | tr -d '\r' | sed -n "s/^$1\t//p"; }

# manifest FILE-SUFFIX TYPE, with the body on standard input
manifest() {
  printf 'PackageIdentifier: %s\nPackageVersion: "%s"\n%s\nManifestType: %s\nManifestVersion: 1.12.0\n' \
    "$id" "$version" "$(cat)" "$2" >"$out/$id$1.yaml"
}

mkdir -p "$out"
manifest "" version <<<"DefaultLocale: en-US"
manifest .locale.en-US defaultLocale <<END
PackageLocale: en-US
Publisher: $(property Manufacturer)
PackageName: $(property ProductName)
License: MIT
ShortDescription: Git's checkouts and grep, in parallel, for Windows first.
Moniker: pcheckout
END
# No Scope: Windows lists even a per-user MSI under HKLM, so winget would take an installation for one user for the
# machine's, and put a second copy beside it.
manifest .installer installer <<END
InstallerType: wix
UpgradeBehavior: install
Commands: [pcheckout]
ProductCode: "$(property ProductCode)"
AppsAndFeaturesEntries:
  - UpgradeCode: "$(property UpgradeCode)"
Installers:
  - Architecture: x64
    InstallerUrl: $url
    InstallerSha256: $(sha256sum <"$msi" | cut -d' ' -f1)
END
