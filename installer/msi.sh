#!/usr/bin/env bash
# Wraps a folder in an MSI.
set -euo pipefail
[ $# = 3 ] || { echo "usage: $0 FOLDER MAJOR.MINOR.PATCH OUTPUT.msi" >&2; exit 129; }
here=$(cd "$(dirname "$0")" && pwd)
msi=$(realpath -m "$3")
files=$(mktemp --suffix=.wxs)
trap 'rm -f "$files"' EXIT

cd "$1"
find . -type f | sort |
  wixl-heat --prefix ./ --var var.Folder --directory-ref INSTALLDIR --component-group Files --win64 >"$files"
wixl --arch x64 -D Folder=. -D Version="$2" -D Win64=yes -o "$msi" "$here/pcheckout.wxs" "$files"

queries=()
query() { queries+=(-q "$*"); }

# wixl records a hash of every file and the version of none. Windows would then never replace a versioned file,
# as "versioned files win". A file has a version or a hash, never both.
while IFS=$'\t' read -r version language _ path; do
  id=$(grep -F "Source=\"\$(var.Folder)/${path#./}\"" "$files" | sed 's/.*<File Id="\([^"]*\)".*/\1/')
  query "UPDATE File SET Version = '$version', Language = '$language' WHERE File = '$id'"
  query "DELETE FROM MsiFileHash WHERE File_ = '$id'"
done < <(find . -type f -exec "$here/versions.pl" {} +)

# Older versions of wixl have no component conditions, and no <Environment> that is undone by uninstalling.
# Newer ones make the table themselves, even when it is empty.
if ! msiinfo tables "$msi" | grep -x Environment >/dev/null; then
  query 'CREATE TABLE Environment (Environment CHAR(72) NOT NULL, Name CHAR(255) NOT NULL LOCALIZABLE,' \
    'Value CHAR(255) LOCALIZABLE, Component_ CHAR(72) NOT NULL PRIMARY KEY Environment)'
fi

# In a name, '=' sets on install, '-' removes on uninstall and '*' means the machine; [~] is the rest of PATH.
add_to_path() {
  query "INSERT INTO Environment (Environment, Name, Value, Component_) VALUES ('$1', '$2', '[~];[INSTALLDIR]', '$1')"
  query "UPDATE Component SET Condition = '$3' WHERE Component = '$1'"
}

add_to_path UserPath '=-PATH' 'NOT (ALLUSERS = 1)'
add_to_path MachinePath '=-*PATH' 'ALLUSERS = 1'
query "INSERT INTO InstallExecuteSequence (Action, Sequence) VALUES ('RemoveEnvironmentStrings', 3300)"
query "INSERT INTO InstallExecuteSequence (Action, Sequence) VALUES ('WriteEnvironmentStrings', 5200)"
msibuild "$msi" "${queries[@]}"
