# Builds Carl's image, and attaches it to the release. See docs/image.md.
name: Image

on:
  release:
    types: [published]

permissions:
  contents: write

jobs:
  image:
    # The Pi's own architecture, so that the installer runs without an emulator.
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Fetch Raspberry Pi OS Lite
        working-directory: ${{ runner.temp }}
        env:
          BASE: https://downloads.raspberrypi.com/raspios_lite_arm64_latest
        run: |
          curl --fail --location --retry 3 --output base.img.xz "$BASE" --output base.sha256 "$BASE.sha256"
          cat base.sha256
          echo "$(cut -d ' ' -f 1 base.sha256)  base.img.xz" | sha256sum --check

      # The smallest edition, since a release's file may have at most 2 GiB.
      - name: Build
        run: sudo WIKIPEDIA=top-leads ./setup.sh image "$RUNNER_TEMP/base.img.xz"

      - name: Attach
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release upload --clobber "$GITHUB_REF_NAME" dist/carl-*.img.xz{,.sha256}
