_pcheckout() {
  local -a candidates
  candidates=(${(f)"$(pcheckout completion --word ":$PREFIX" -- "${(@Q)words[2,CURRENT-1]}" 2>/dev/null)"})
  compadd -a candidates || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _pcheckout pcheckout
