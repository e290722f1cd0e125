# shellcheck shell=bash
# Bash completion for Beliefbench. The programs know their own flags and values.
_beliefbench() {
  local candidate typed=${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  while IFS= read -r candidate; do
    if [[ $candidate == / ]]; then
      compopt -o filenames 2>/dev/null
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "${typed#=}")
    else
      COMPREPLY+=("$candidate")
    fi
  done < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _beliefbench beliefbench beliefflow-lr beliefflow-mlp bll-bandit
