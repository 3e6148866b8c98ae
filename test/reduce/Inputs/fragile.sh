#!/bin/sh
# mlir-opt, but it crashes on a program without a product.
for argument; do
  case $argument in *.mlir) grep -q muli "$argument" || kill -SEGV $$ ;; esac
done
exec mlir-opt "$@"
