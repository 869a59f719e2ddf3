# shellcheck shell=bash
# Sourced by the scripts: moves to the project's root and installs what is missing.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
export PATH="$PWD/node_modules/.bin:$PATH"

install_node_packages() {
  local stamp=node_modules/.installed-from
  # A linked folder belongs to another checkout, which keeps it current.
  [ -L node_modules ] && return
  cmp -s package-lock.json "$stamp" && return
  echo "Installing Bun and the libraries in package-lock.json with npm"
  npm ci --no-audit --no-fund --loglevel=error
  cp package-lock.json "$stamp"
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_system_packages LIST...: each list under scripts/packages has a Debian, an Arch and a Fedora name per line.
install_system_packages() {
  local column installed name missing=()
  if command -v apt-get >/dev/null; then
    column=1 installed=$(dpkg-query -W -f '${db:Status-Abbrev} ${Package}\n' | awk '$1 == "ii" { print $2 }')
  elif command -v pacman >/dev/null; then
    column=2 installed=$(pacman -Qq)
  elif command -v dnf >/dev/null; then
    column=3 installed=$(rpm -qa --qf '%{NAME}\n')
  else
    echo "No apt, pacman or dnf here: install your distribution's versions of the packages in $*" >&2
    return
  fi
  while read -r name; do
    grep -qxF "$name" <<<"$installed" || missing+=("$name")
  done < <(awk -v column="$column" 'NF && !/^#/ && $column != "-" { print $column }' "$@" | sort -u)
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing system packages: ${missing[*]}"
  case $column in
    1)
      as_root apt-get update -qq
      as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
      ;;
    2) as_root pacman -S --needed --noconfirm "${missing[@]}" ;;
    3) as_root dnf install -y "${missing[@]}" ;;
  esac
}
