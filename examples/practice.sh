#!/bin/sh
# Makes the server that docs/guide.md practises on: a bare repository with names that Windows cannot hold.
set -eu
folder=${1:?usage: practice.sh FOLDER}
git init -q --bare -b main "$folder/driver.git"

commit() {
  printf 'commit refs/heads/%s\ncommitter Practice <practice@example.invalid> 1700000000 +0000\n' "$1"
  printf 'data <<END\n%s\nEND\n' "$2"
  [ $# -lt 3 ] || printf 'from refs/heads/%s\n' "$3"
}

file() { printf 'M 644 inline %s\ndata <<END\n%s\nEND\n' "$1" "$2"; }

{
  commit main 'Start the driver'
  file README 'A driver to practise on.'
  file src/aux.c 'int aux_channels = 2;'
  file src/main.c 'int main(void) { return 0; } /* TODO: open the device */'
  file src/xt_DSCP.h '#define DSCP_TARGET 1'
  file src/xt_dscp.h '#define DSCP_MATCH 1'
  commit artwork 'Add a logo' main
  file .gitattributes '*.svg filter=art'
  file logo.svg '<svg/>'
  commit stable 'Describe the stable branch' main
  file README 'The stable driver.'
  commit main 'Add the news'
  file NEWS 'Nothing yet.'
} | git -C "$folder/driver.git" -c core.protectNTFS=false -c core.ignoreCase=false fast-import --quiet
