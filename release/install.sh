#!/bin/sh
# Installs the latest signed release of umbriel-mcp for this user.
#   UMBRIEL_MCP_INSTALL_DIR   where to put it; ~/.local/bin by default
#   UMBRIEL_MCP_RELEASES      another release address
#   UMBRIEL_MCP_RELEASE_KEY   the path of another minisign public key

# The braces make a download that was cut short a syntax error, so that none of it runs.
{
set -eu

releases=''
public_key='RWSJQoBHWbU+fRrm72HEWPc1wiawtviZ00HbNWmXI/EhL4PJjWVJ55Vc'

fail() {
  printf 'install.sh: %s Nothing was installed.\n' "$1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

# fetch URL FILE MAX_BYTES CURL_FLAG
fetch() {
  curl --fail --location --show-error --connect-timeout 30 --speed-limit 1 --speed-time 30 \
    --max-filesize "$3" "$4" --output "$work/$2" --url "$1"
}

signature_line() {
  sed -n "$1p" "$work/SHA256SUMS.sig" | tr -d '\r'
}

# ed25519 MESSAGE SIGNATURE
ed25519() {
  openssl pkeyutl -verify -pubin -keyform DER -inkey "$work/key.der" -rawin -in "$work/$1" -sigfile "$work/$2"
}

# minisign signs the file's BLAKE2b hash, and then that signature followed by the comment.
verify_with_openssl() {
  {
    echo MCowBQYDK2VwAyEA | base64 -d
    echo "$public_key" | base64 -d | tail -c 32
  } >"$work/key.der"
  openssl dgst -blake2b512 -binary "$work/SHA256SUMS" >"$work/hash"
  signature_line 2 | base64 -d | tail -c 64 >"$work/first"
  signature_line 4 | base64 -d >"$work/second"
  { cat "$work/first" && printf %s "$comment"; } >"$work/commented"
  ed25519 hash first && ed25519 commented second
}

verify_signature() {
  comment=$(signature_line 3 | sed -n 's/^trusted comment: //p')
  if has minisign; then
    minisign -V -P "$public_key" -m "$work/SHA256SUMS" -x "$work/SHA256SUMS.sig"
  else
    verify_with_openssl
  fi >/dev/null 2>&1 || fail "The release's signature is not good."
  version=$(printf '%s\n' "$comment" | sed -n 's/^umbriel-mcp \([0-9][0-9.]*\)$/\1/p')
  [ -n "$version" ] || fail "The signature is not for a release of umbriel-mcp."
}

check_machine() {
  [ "$(uname -s)" = Linux ] || fail "umbriel-mcp runs only on Linux."
  case $(uname -m) in
    x86_64 | amd64) architecture=x86_64 ;;
    aarch64 | arm64) architecture=aarch64 ;;
    *) fail "There is no build for $(uname -m), only for x86_64 and aarch64." ;;
  esac
  for program in curl tar gzip sha256sum; do
    has $program || fail "This needs $program."
  done
  has minisign || openssl pkeyutl -help 2>&1 | grep -q -e -rawin ||
    fail "Checking the signature needs minisign, or OpenSSL 3 or later."
}

point_out_path_trouble() {
  found=$(command -v umbriel-mcp || true)
  case ":$PATH:" in
    *":$folder:"* | *":$folder/:"*) ;;
    *) printf "\n%s is not on your PATH. Add this to your shell's profile:\n  export PATH=\"%s:\$PATH\"\n" "$folder" "$folder" ;;
  esac
  if [ -n "$found" ] && ! same_as_installed "$found"; then
    printf '\nAnother copy, %s, comes first on your PATH. Remove it, or agents will keep running it.\n' "$found"
  fi
  system_copy=/usr/local/bin/umbriel-mcp
  if [ -e $system_copy ] && ! same_as_installed $system_copy; then
    printf '\nThere is an older copy in /usr/local/bin. Remove it with: sudo rm %s\n' $system_copy
  fi
}

same_as_installed() {
  [ "$(readlink -f "$1")" = "$(readlink -f "$folder/umbriel-mcp")" ]
}

address=${UMBRIEL_MCP_RELEASES:-$releases}
address=${address%/}
folder=${UMBRIEL_MCP_INSTALL_DIR:-$HOME/.local/bin}
case $folder in
  /*) ;;
  \~ | \~/*) folder=$HOME${folder#?} ;; # Quoted, so the caller's shell did not expand it.
  *) folder=$PWD/$folder ;;
esac
folder=${folder%/}
[ -n "$address" ] || fail "This installer has no release address, since nothing is published yet. Set UMBRIEL_MCP_RELEASES."
if [ -n "${UMBRIEL_MCP_RELEASE_KEY:-}" ]; then
  [ -r "$UMBRIEL_MCP_RELEASE_KEY" ] || fail "Cannot read the key $UMBRIEL_MCP_RELEASE_KEY."
  public_key=$(sed -n 2p "$UMBRIEL_MCP_RELEASE_KEY" | tr -d '\r')
fi
check_machine
[ ! -d "$folder/umbriel-mcp" ] || fail "$folder/umbriel-mcp is a folder."

# Beside the target, so that the last step is one rename, and a /tmp that forbids programs does not matter.
if ! { mkdir -p "$folder" && work=$(mktemp -d "$folder/.umbriel-mcp.install-XXXXXX"); }; then
  fail "Cannot write to $folder. Choose another folder with UMBRIEL_MCP_INSTALL_DIR."
fi
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

fetch "$address/latest/download/SHA256SUMS" SHA256SUMS 65536 --silent || fail "Found no release at $address."
fetch "$address/latest/download/SHA256SUMS.sig" SHA256SUMS.sig 65536 --silent || fail "The release has no signature."
verify_signature

name=umbriel-mcp-v$version-$architecture-linux
sum=$(sed -n "s/^\([0-9a-f]\{64\}\)  $name\.tar\.gz\$/\1/p" "$work/SHA256SUMS")
[ -n "$sum" ] || fail "The release's checksums do not list $name.tar.gz."
echo "Downloading umbriel-mcp $version for $architecture. Its signature is good."
fetch "$address/download/v$version/$name.tar.gz" archive 256000000 --progress-bar || fail "The download failed."
[ "$(sha256sum <"$work/archive")" = "$sum  -" ] || fail "The download does not match its signed checksum."

tar -xzOf "$work/archive" "$name/umbriel-mcp" >"$work/umbriel-mcp" || fail "Cannot unpack the archive."
chmod 755 "$work/umbriel-mcp"
reported=$("$work/umbriel-mcp" --version </dev/null) || fail "The executable does not run here. It needs glibc."
[ "$reported" = "umbriel-mcp $version" ] || fail "The executable calls itself \"$reported\", not umbriel-mcp $version."
mv -f "$work/umbriel-mcp" "$folder/umbriel-mcp"
printf 'Installed %s.\n\n' "$folder/umbriel-mcp"

"$folder/umbriel-mcp" doctor </dev/null || true
point_out_path_trouble
printf '\nNext, register it with your agent. For example: umbriel-mcp install pi\n'
}
