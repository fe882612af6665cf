#!/bin/sh
# Unpacks Debian's Postfix and Exim into the folder $1. They conflict with each other and with a
# machine's own mail server, so they are not installed; the libraries that they need are.
set -eu

folder=$1
servers="postfix exim4-daemon-heavy"

missing=
for library in $(apt-cache depends --important $servers | awk '$1 == "Depends:" && $2 ~ /^lib/ { print $2 }'); do
    dpkg-query -W -f '${Status}\n' "$library" 2>/dev/null | grep -q ' installed$' || missing="$missing $library"
done
if [ -n "$missing" ]; then
    echo "Installing what Postfix and Exim need:$missing"
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
fi

[ -e "$folder/unpacked" ] && exit
mkdir -p "$folder"
cd "$folder"
for server in $servers; do
    echo "Unpacking $server into $folder"
    apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$server"
    dpkg -x "$server"_*.deb "${server%%[0-9-]*}"
    rm "$server"_*.deb
done
# Exim comes set-user-ID root, which has no place in a build folder.
find . -type f -perm /6000 -exec chmod ug-s {} +
touch unpacked
