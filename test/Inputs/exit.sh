# Usage: exit.sh CODE COMMAND...  Succeeds only if the command exits with that code.
expected=$1
shift
"$@"
actual=$?
[ "$actual" = "$expected" ] || { echo "exit code $actual, expected $expected" >&2; exit 1; }
