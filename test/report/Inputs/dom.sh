# Usage: dom.sh FILE  Prints the document once Chromium has loaded it.
[ "$(id -u)" = 0 ] && as_root=--no-sandbox
exec chromium --headless $as_root --disable-gpu --disable-quic --no-first-run --disable-sync \
  --disable-background-networking --disable-component-update --user-data-dir="$1.profile" \
  --dump-dom "file://$1"
