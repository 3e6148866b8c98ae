# Usage: miscompile.sh MODE FOLDER ARGS...  Succeeds only if `hec opt ARGS...` refutes a pass.
#
#   refute   does no more.
#   replay   then prints what the replay prints under mlir-runner.
#   confirm  then fails unless the two sides print different things, or only the target traps.
mode=$1 folder=$2
shift 2
fail() { echo "$1" >&2; exit 1; }

rm -rf "$folder" && mkdir -p "$folder" || exit 1
hec opt --hec-blame=false --hec-report-dir="$folder" "$@" 2> "$folder/errors"
code=$?
cat "$folder/errors" >&2
[ $code = 1 ] && grep -q 'error: .*not equivalent' "$folder/errors" || fail "no pass is refuted"
[ "$mode" = refute ] && exit

. "${0%/*}/environment.sh"
set -- "$folder"/*/replay.mlir
[ $# = 1 ] && [ -f "$1" ] && cd "${1%/*}" || fail "expected one replay"
sed -n 's|^//   ||p' replay.mlir | sh > printed
code=$?
cat printed
grep -qx 'source returns' printed || fail "the source did not run to its end"
[ "$mode" = replay ] && exit
[ $code -gt 128 ] && ! grep -qx 'target returns' printed && exit
[ $code = 0 ] || fail "the replay failed"

# A fault in the replay's own lowering must not pass for the difference.
right=$(sed -n 's/.*error: [%@r].* is \(-\{0,1\}[0-9]*\) in the source.*/\1/p' "$folder/errors")
[ -z "$right" ] || grep -q "^source: .* = $right\$" printed || fail "the source is not $right"

last=$(grep -n '^source' printed | tail -n 1 | cut -d : -f 1)
source=$(sed -n "1,$last { s/^source//; p; }" printed)
target=$(sed "1,$last d; s/^target//" printed)
[ "$source" != "$target" ] || fail "both sides print the same"
