name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check the tag and the release address
        run: |
          test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
          test "$(jq -r .releases release/publisher.json)" = "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases"
      # Before the key is in reach of any install script.
      - name: Install the toolchain
        run: scripts/build
      - name: Build and sign
        env:
          KEY: ${{ secrets.MINISIGN_SECRET_KEY }}
          PASSWORD: ${{ secrets.MINISIGN_PASSWORD }}
          UMBRIEL_MCP_SECRET_KEY: ${{ runner.temp }}/minisign.key
        run: |
          trap 'rm -f "$UMBRIEL_MCP_SECRET_KEY"' EXIT
          (umask 077 && printf '%s\n' "$KEY" >"$UMBRIEL_MCP_SECRET_KEY")
          sudo apt-get update -qq && sudo apt-get install -y -qq minisign
          printf '%s\n' "$PASSWORD" | env -u KEY -u PASSWORD scripts/release
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { wanted = $2 == version; next } wanted' CHANGELOG.md >"$RUNNER_TEMP/notes.md"
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file "$RUNNER_TEMP/notes.md" dist/release/*
