# Builds the Action, and tags a commit that holds it. That commit is on no branch, so main has no build output.
name: Release

on:
  workflow_dispatch:

permissions: {}

concurrency: release

jobs:
  build:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci && npm test && npm pack
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: package
          path: assay-review-*.tgz
          retention-days: 1

  # No dependency's code runs beside the token that can write.
  tag:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: package
      - run: |
          tag=$(bash scripts/tag-bundle.sh assay-review-*.tgz)
          gh auth setup-git
          git push origin "refs/tags/$tag"
          gh release create "$tag" assay-review-*.tgz --verify-tag --generate-notes \
            --notes "Use it with \`assay init --action $GITHUB_REPOSITORY@$(git rev-parse "$tag")\`."
        env:
          GH_TOKEN: ${{ github.token }}
