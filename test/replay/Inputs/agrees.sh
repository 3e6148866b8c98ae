# Usage: agrees.sh FOLDER FUNCTION  Fails unless a replay prints the two values that hec reported.
shown=$(sh "$(dirname "$0")/replay.sh" "$1" "$2") || exit 1
reason=$(grep '^  "reason":' "$1"/reports/*."$2".*.json)
printf '%s\n%s\n' "$shown" "$reason"
value() { echo "$shown" | sed -n "s/^$1: .* = \([^,]*\).*/\1/p"; }
case $reason in
*" is $(value source) in the source and $(value target) in the target"*) ;;
*) exit 1 ;;
esac
