# glibc fills fresh and freed memory with fixed bytes, so that reading it is not left to chance.
export GLIBC_TUNABLES=glibc.malloc.perturb=165:glibc.malloc.tcache_count=0
# A trap is expected, and its stack trace is slow.
export LLVM_DISABLE_SYMBOLIZATION=1
