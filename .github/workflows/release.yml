name: Release

# Obsidian wants the tag to be the bare version.
on:
  push:
    tags: ['[0-9]+.[0-9]+.[0-9]+']

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Check that the tag is the version of both plugins
        run: |
          test "$(jq -r .version package.json)" = "$GITHUB_REF_NAME"
          test "$(jq -r .version manifest.json)" = "$GITHUB_REF_NAME"
      - run: npm test
      - run: npm pack
      - name: Publish the tarball and Obsidian's three files
        env:
          GH_TOKEN: ${{ github.token }}
        run: >
          gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md "dsh-grove-$GITHUB_REF_NAME.tgz"
          dist/obsidian/main.js dist/obsidian/manifest.json dist/obsidian/styles.css
