#!/usr/bin/env bash
# Wraps a folder in an MSI.
set -euo pipefail
[ $# = 3 ] || { echo "usage: $0 FOLDER MAJOR.MINOR.PATCH OUTPUT.msi" >&2; exit 129; }
here=$(cd "$(dirname "$0")" && pwd)
msi=$(realpath -m "$3")
files=$(mktemp --suffix=.wxs)
trap 'rm -f "$files"' EXIT

cd "$1"
find . -type f | sort | wixl-heat --prefix ./ --var var.Folder --directory-ref INSTALLDIR --component-group Files --win64 >"$files"
wixl --arch x64 -D Folder=. -D Version="$2" -D Win64=yes -o "$msi" "$here/pcheckout.wxs" "$files"

# wixl has no component conditions, and its <Environment> is missing (0.101) or survives uninstalling (0.103).
# In a name, '=' sets on install, '-' removes on uninstall and '*' means the machine; [~] is the rest of PATH.
# shellcheck disable=SC2016
msibuild "$msi" \
  -q 'CREATE TABLE `Environment` (`Environment` CHAR(72) NOT NULL, `Name` CHAR(255) NOT NULL LOCALIZABLE, `Value` CHAR(255) LOCALIZABLE, `Component_` CHAR(72) NOT NULL PRIMARY KEY `Environment`)' \
  -q "INSERT INTO Environment (Environment, Name, Value, Component_) VALUES ('UserPath', '=-PATH', '[~];[INSTALLDIR]', 'UserPath')" \
  -q "INSERT INTO Environment (Environment, Name, Value, Component_) VALUES ('MachinePath', '=-*PATH', '[~];[INSTALLDIR]', 'MachinePath')" \
  -q "UPDATE Component SET Condition = 'NOT (ALLUSERS = 1)' WHERE Component = 'UserPath'" \
  -q "UPDATE Component SET Condition = 'ALLUSERS = 1' WHERE Component = 'MachinePath'" \
  -q "INSERT INTO InstallExecuteSequence (Action, Sequence) VALUES ('RemoveEnvironmentStrings', 3300)" \
  -q "INSERT INTO InstallExecuteSequence (Action, Sequence) VALUES ('WriteEnvironmentStrings', 5200)"
