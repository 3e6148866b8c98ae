# docs/install.md describes these targets and variables.

LLVM_CONFIG ?= $(or $(MLIR_SYS_220_PREFIX:%=%/bin/llvm-config),$(shell which llvm-config-22 llvm-config | head -n 1))
PREFIX ?= /usr/local
PAIRS ?= 20000
SEED ?= 0
BUILD := $(or $(CARGO_TARGET_DIR),target)/release
DIST = hec-$(word 2,$(shell $(BUILD)/hec --version))-$(shell uname -m)-linux

# These are expanded in recipes, so after a set-up that may have installed LLVM.
LLVM = $(shell $(LLVM_CONFIG) --prefix)
WITH_LLVM = MLIR_SYS_220_PREFIX='$(LLVM)' TABLEGEN_220_PREFIX='$(LLVM)'

BUILD_PACKAGES := mlir-22-tools libmlir-22-dev llvm-22-dev libclang-22-dev libpolly-22-dev \
	libz3-dev libzstd-dev libxml2-dev zlib1g-dev g++ pkg-config autoconf automake libtool
TEST_PACKAGES := llvm-22-tools cmake chromium git mlir-19-tools
LINT_PACKAGES := clang-format-22 python3-venv
IREE := iree-base-compiler==3.14.0

# Installs those of the Debian packages that are missing. Other systems are left alone.
define apt
@command -v apt-get >/dev/null || exit 0; \
missing=$$(for package in $(1); do \
  dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || echo $$package; done); \
[ -z "$$missing" ] || { echo Installing $$missing; sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
  $$sudo apt-get update -qq; \
  $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $$missing; }
endef

.PHONY: build setup demo test soak lint install dist bench
.NOTPARALLEL:

build:
	@$(or $(LLVM_CONFIG),false) --version 2>/dev/null | grep -q '^22\.' || { \
	  echo "error: found no llvm-config of LLVM 22. On Debian, 'make setup' installs it" \
	    "(llvm-22-dev, libmlir-22-dev). Elsewhere, set LLVM_CONFIG to its path." >&2; exit 2; }
	$(WITH_LLVM) cargo build --release --locked $(TARGETS)

setup:
	$(call apt,$(BUILD_PACKAGES))

demo: setup build
	@printf '\n== Tiling a matrix product is proved, for every size.\n'
	$(BUILD)/hec opt --hec-unknown=error --affine-loop-tile=tile-size=32 mlir/matmul.mlir
	@printf '== Each pass that takes a small network from tosa to llvm is proved.\n'
	rm -rf $(BUILD)/demo
	$(BUILD)/hec opt --hec-unknown=error --hec-report-dir=$(BUILD)/demo -o /dev/null \
	  --pass-pipeline="$$(cat mlir/to-llvm.txt)" mlir/classifier.mlir
	$(BUILD)/hec report $(BUILD)/demo
	@printf '== MLIR 22 fuses these two loops wrongly, and hec shows how.\n'
	$(BUILD)/hec opt --affine-loop-fusion mlir/rebase.mlir; test $$? = 1

# The tests' dependencies turn on features, so a plain build first would compile hec once more.
test soak: TARGETS = --all-targets
test: setup build $(BUILD)/iree
	$(call apt,$(TEST_PACKAGES))
	$(WITH_LLVM) cargo test --release --locked
	$(WITH_LLVM) '$(LLVM)/bin/lit' --succinct --verbose -Dslow=1 test

# A compiler on another LLVM, whose dumps the tests validate.
$(BUILD)/iree: Makefile
	$(call apt,python3-venv)
	python3 -m venv $@
	$@/bin/pip install --quiet --no-deps --no-compile $(IREE)
	touch $@

soak: setup build
	$(WITH_LLVM) SOAK_PAIRS=$(PAIRS) SOAK_SEED=$(SEED) cargo test --release --locked --test soak -- --nocapture

lint: setup $(BUILD)/linters
	cargo fmt --check
	$(WITH_LLVM) cargo clippy --release --locked --all-targets -- -D warnings
	git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
	$(BUILD)/linters/bin/ruff check --no-cache
	$(BUILD)/linters/bin/ruff format --no-cache --check
	git ls-files -z '*.py' | xargs -0 -n 1 $(BUILD)/linters/bin/mypy

$(BUILD)/linters: .ci/requirements.txt
	$(call apt,$(LINT_PACKAGES))
	python3 -m venv $@
	$@/bin/pip install --quiet -r $<
	touch $@

bench: setup build
	python3 bench/run.py --build $(BUILD) --mlir-opt '$(LLVM)/bin/mlir-opt' $(BENCH_FLAGS)

# Installs under the folder $(1).
define copy
install -D $(BUILD)/hec '$(1)/bin/hec'
install -D -m 644 $(BUILD)/libhec.so '$(1)/lib/libhec.so'
install -D -m 644 -t '$(1)/lib/cmake/Hec' cmake/HecConfig.cmake
install -D -m 644 -t '$(1)/lib/cmake/Hec/lit' cmake/lit/lit.site.cfg.py
endef

# Unlike bash, sh leaves the ~ in `PREFIX=~/.local` as it is.
home = $(if $(filter ~ ~/%,$(firstword $(1))),$(subst ^~,$(HOME),^$(1)),$(1))

install: build
	$(call copy,$(call home,$(DESTDIR))$(call home,$(PREFIX)))

dist: build
	rm -rf $(BUILD)/$(DIST)
	$(call copy,$(BUILD)/$(DIST))
	tar -C $(BUILD) -czf $(BUILD)/$(DIST).tar.gz $(DIST)
