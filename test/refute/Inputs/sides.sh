# Usage: sides.sh TEST FOLDER [FLAG...]  Checks a pair that is written as a diff.
# A line that starts with - is only in the source, and one with + only in the target. Both keep
# the line numbers of TEST. Prints the diagnostics without their quotes, then the verdicts.
test=$1 folder=$2
shift 2
rm -rf "$folder" && mkdir -p "$folder" || exit 1
sed 's/^+.*//; s/^-/ /' "$test" > "$folder/source.mlir"
sed 's/^-.*//; s/^+/ /' "$test" > "$folder/target.mlir"
cd "$folder" || exit 1
hec check --timeout 20 "$@" source.mlir target.mlir > verdicts 2> diagnostics
case $? in 0 | 1 | 3) ;; *) cat diagnostics >&2 && exit 1 ;; esac
grep '^[a-z]*.mlir:' diagnostics
cat verdicts
