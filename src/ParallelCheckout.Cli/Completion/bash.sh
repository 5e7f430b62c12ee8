_pcheckout() {
  local candidate
  COMPREPLY=()
  # Not compgen -W, which would run a branch name such as $(command).
  while IFS= read -r candidate; do
    printf -v candidate %q "$candidate"
    COMPREPLY+=("$candidate")
  done < <(pcheckout completion --word ":${COMP_WORDS[COMP_CWORD]}" -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
}
complete -o default -F _pcheckout pcheckout
