# Usage: cargo-install.sh CHECKOUT BUILD PREFIX  Installs from a git repository, and deletes it.
set -eu
repository=$3/hec-under-test
mkdir -p "$repository" "$3/target/release"
tar -C "$1" --exclude=./target --exclude=./.git -c . | tar -C "$repository" -x
git -C "$repository" init -q
git -C "$repository" add -A
git -C "$repository" -c user.name=test -c user.email=test@example.invalid commit -qm test

# Compiled dependencies and no optimization save minutes.
cp -a "$2/.fingerprint" "$2/build" "$2/deps" "$3/target/release"
export MLIR_SYS_LINK_SHARED=1 TABLEGEN_220_PREFIX="$MLIR_SYS_220_PREFIX"
cargo install --locked --git "file://$repository" --root "$3" \
  --target-dir "$3/target" --config profile.release.package.hec.opt-level=0

rm -rf "$repository" "$3/target" "${CARGO_HOME:-$HOME/.cargo}"/git/*/hec-under-test-*
