# shellcheck shell=sh disable=SC2034,SC2154
# For `make sim` and `make wave`: turns PROG (or else $example), CFLAGS and ARGS into lists of
# words, one a line, and defines compile(), which runs $trefoil.

# A file's name is one word; other text is split at spaces outside quotes.
words() {
  if [ -e "$1" ]; then printf '%s\n' "$1"; else printf %s "$1" | xargs -r printf '%s\n'; fi
}
IFS='
'
sources=$(words "${PROG:-$example}")
options=$(words "${CFLAGS:-}")
arguments=$(words "${ARGS:-}")

compile() {
  # shellcheck disable=SC2086 # lists of words
  "$trefoil" cc -I/usr/include/stb -I/usr/include $options $sources "$@"
}
