#!/bin/sh
# usage: run.sh FUZZER FOLDER TARGET [libFuzzer's options]
# FOLDER holds seeds/, and gets corpus/ and failures/.
set -eu
fuzzer=$1 folder=$2 target=$3
shift 3
here=$(dirname "$0")

case $target in
compound) words=office length=16384 ;;
tnef) words=office length=4096 ;;
milter | clamd | http) words=protocols length=2048 ;;
html | xml | css) words=markup length=4096 ;;
script | rules | mime) words=$target length=4096 ;;
scan | shortage) words=mime length=8192 ;;
*) echo "There is no fuzz target \"$target\"." >&2 && exit 2 ;;
esac

mkdir -p "$folder/corpus/$target" "$folder/failures"
TARGET=$target exec "$fuzzer" -dict="$here/dictionaries/$words.dict" -max_len=$length -timeout=60 \
    -artifact_prefix="$folder/failures/$target-" -print_final_stats=1 "$@" \
    "$folder/corpus/$target" "$folder/seeds/$target"
