#!/usr/bin/env bash
# Tags a child of HEAD that also holds dist/ from the given package, and prints the tag. No branch moves.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar xzf "$1" -C "$scratch" --strip-components=1 package/dist
tag="v$(node -p 'require("./package.json").version')"

export GIT_INDEX_FILE="$scratch/index"
git read-tree HEAD
git --work-tree="$scratch" add --force dist
commit=$(git -c user.name="github-actions[bot]" -c user.email="github-actions[bot]@users.noreply.github.com" \
  commit-tree "$(git write-tree)" -p HEAD -m "Release $tag")
git tag "$tag" "$commit"
echo "$tag"
