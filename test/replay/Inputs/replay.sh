# Usage: replay.sh FOLDER PATTERN  Runs the command at the top of one function's replay program.
# The command must find MLIR's tools by itself.
cd "$1"/reports/*.$2.*/ || exit 1
sed -n 's|^//   ||p' replay.mlir > command.sh && PATH=/usr/bin:/bin sh command.sh
