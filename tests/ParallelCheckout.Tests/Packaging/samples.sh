#!/usr/bin/env bash
# Writes the installers that InstallerTests goes through into DIR: older.msi, with the names of a ReadyToRun build,
# and the program as current.msi, as rebuilt.msi with the same version, and as newer.msi.
set -euo pipefail
[ $# = 2 ] || { echo "usage: $0 FILE.msi DIR" >&2; exit 129; }
msi=$1 out=$2
installer=$(dirname "$0")/../../../installer

new_guid() { echo "{$(tr a-f A-F </proc/sys/kernel/random/uuid)}"; }

# Another build of the same files, without the time that it takes to compress them.
rebuild() {
  cp "$msi" "$out/$1"
  msibuild "$out/$1" -s "Installation Database" pcheckout "x64;1033" "$(new_guid)"
  msibuild "$out/$1" -q "UPDATE Property SET Value = '$(new_guid)' WHERE Property = 'ProductCode'"
}

mkdir -p "$out/older"
touch "$out"/older/{pcheckout.exe,git-pcheckout.exe,pcheckout.dll,coreclr.dll}
"$installer/msi.sh" "$out/older" 0.0.0 "$out/older.msi"
rm -r "$out/older"

cp "$msi" "$out/current.msi"
rebuild rebuilt.msi

# Wine compares versions as signed numbers, so from 128 on they count as older.
rebuild newer.msi
code=$(msiinfo export "$msi" Property | tr -d '\r' | sed -n 's/^UpgradeCode\t//p')
msibuild "$out/newer.msi" \
  -q "UPDATE Property SET Value = '127.0.0' WHERE Property = 'ProductVersion'" \
  -q "DELETE FROM Upgrade WHERE ActionProperty = 'NEWERFOUND'" \
  -q "INSERT INTO Upgrade (UpgradeCode, VersionMin, Attributes, ActionProperty) \
      VALUES ('$code', '127.0.0', 2, 'NEWERFOUND')"
