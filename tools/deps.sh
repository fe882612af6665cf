#!/bin/sh
# Installs the Debian packages that are missing for each named purpose, and says which.
set -eu

# Debian 12 has no GCC 16, so the compiler is not among these.
build="binutils libc6-dev pkg-config python3 python3-yaml libxml2-dev libpcre2-dev libssl-dev
       libjson-c-dev libyaml-dev libicu-dev liburiparser-dev libpsl-dev libarchive-dev zlib1g-dev
       libevent-dev libseccomp-dev"
test="libcmocka-dev libgmime-3.0-dev python3-pytest python3-pytest-xdist python3-jsonschema
      python3-olefile jq parallel zsh fish p7zip-full libarchive-tools tnef unzip zip openssl"
lint="clang-22 clang-format-22 clang-tidy-22 libclang-rt-22-dev mypy python3-flake8"
bench="time libgmime-3.0-dev rspamd clamav clamav-daemon clamav-freshclam"
interop="chromium rspamd clamdscan haproxy libnss-wrapper debhelper dpkg-dev git
         python3-doc sqlite3-doc apache2-doc git-doc"

missing=
for purpose in "$@"; do
    case $purpose in
    build) packages=$build ;;
    test) packages=$test ;;
    lint) packages=$lint ;;
    coverage) packages=llvm-22 ;;
    bench) packages=$bench ;;
    interop) packages=$interop ;;
    *) echo "usage: $0 [build|test|lint|coverage|bench|interop]..." >&2 && exit 2 ;;
    esac
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed. To $purpose, you need the likes of:" $packages
        continue
    fi
    for package in $packages; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
done
[ -n "$missing" ] || exit 0

echo "Installing missing packages:$missing"
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
# The servers are wanted only as peers, so they start neither now nor at boot.
$as_root env DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 \
    apt-get install -y -qq --no-install-recommends $missing
for package in $missing; do
    case $package in
    rspamd | haproxy | clamav-daemon | clamav-freshclam)
        $as_root systemctl -q disable "$package" 2>/dev/null || true ;;
    esac
done
