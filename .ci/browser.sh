# Sourced by .ci/run: Debian's Chromium and LibreOffice Calc, for tests/browser.
if ! command -v chromium >/dev/null || ! command -v localc >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        chromium fonts-dejavu-core libreoffice-calc >/dev/null
fi
export PROBANT_REQUIRE="${PROBANT_REQUIRE:+$PROBANT_REQUIRE,}browser"
