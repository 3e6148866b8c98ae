#!/bin/sh
# mlir-opt, which adds a line to the file `runs` each time.
echo >> runs
exec mlir-opt "$@"
