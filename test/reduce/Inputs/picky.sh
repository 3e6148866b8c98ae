#!/bin/sh
# mlir-opt, but it cannot run --arith-expand on several threads.
case "$*" in
*--mlir-disable-threading*) ;;
*arith-expand*) exit 1 ;;
esac
exec mlir-opt "$@"
