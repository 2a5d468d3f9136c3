#!/usr/bin/env bash
# Writes the locks from pyproject.toml, with uv. Pass --upgrade to move to newer releases.
set -euo pipefail
cd "$(dirname "$0")/.."

lock() {
    uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
        --custom-compile-command requirements/update.sh "$@"
}

lock --output-file requirements/run.txt "$@"
lock --output-file requirements/test.txt --group test --constraint requirements/run.txt "$@"

# Each other lock has only what it adds to run.txt, in the versions that are tested.
whole=$(mktemp)
trap 'rm "$whole"' EXIT
for addition in group=build extra=livekit extra=postgres; do
    lock --output-file "$whole" "--$addition" --constraint requirements/test.txt
    grep --invert-match --line-regexp --fixed-strings --file requirements/run.txt "$whole" \
        >"requirements/${addition#*=}.txt"
done
