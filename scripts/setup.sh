# Shared by the scripts, which source it: goes to the repository's root, and installs what is missing on request.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
[ -d "$HOME/.cargo/bin" ] && PATH="$PATH:$HOME/.cargo/bin"

has() { command -v "$1" >/dev/null 2>&1; }

fail() {
  echo "$*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_package APT DNF PACMAN BREW: the same thing under each package manager's names for it.
# shellcheck disable=SC2086
install_package() {
  echo "Installing $1..." >&2
  if has apt-get; then
    [ -n "${has_updated_apt:-}" ] || as_root apt-get update -qq
    has_updated_apt=1
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1
  elif has dnf; then
    as_root dnf install -y $2
  elif has pacman; then
    as_root pacman -S --noconfirm --needed $3
  elif has brew; then
    brew install $4
  else
    fail "No known package manager was found. Install $1 and run this again."
  fi >&2
}

need_rust() {
  has cargo || fail "Rust is needed. Install it from https://rustup.rs and run this again."
  # On Windows, Rust uses the compiler that it was installed with.
  has cc || [ "${OS:-}" = Windows_NT ] || install_package build-essential gcc base-devel gcc
}

# Prints the browser that the tests use.
find_browser() {
  for name in chromium chromium-browser google-chrome google-chrome-stable \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    command -v "$name" && return
  done
}

need_browser() {
  find_browser >/dev/null && return
  local packages="chromium chromium-sandbox fonts-liberation"
  grep -qs '^ID=ubuntu' /etc/os-release && packages=chromium-browser
  install_package "$packages" chromium chromium "--cask google-chrome"
}

# need_browser_part NAME DEBIAN: Debian's package, or elsewhere Google's build for the browser's version.
need_browser_part() {
  if has "$1" || has "$2"; then return; fi
  if grep -qs '^ID=debian' /etc/os-release; then
    install_package "$2"
    return
  fi
  need_node
  local version program
  version=$("$(find_browser)" --version | grep -Eo '[0-9]+' | head -n 1)
  program=$(npx --yes @puppeteer/browsers@2 install "$1@$version" --path "${CARGO_TARGET_DIR:-$PWD/target}/programs") ||
    fail "The tests need $1. Put it on PATH and run this again."
  PATH=$(dirname "${program#* }"):$PATH
}

need_headless_shell() { need_browser_part chrome-headless-shell chromium-headless-shell; }

need_chromedriver() { need_browser_part chromedriver chromium-driver; }

# For Selenium Grid. On macOS, `java` is there even without a runtime.
need_java() {
  java -version >/dev/null 2>&1 ||
    install_package default-jre-headless java-latest-openjdk-headless jre-openjdk-headless "--cask temurin"
}

need_node() {
  has npm || install_package "nodejs npm" "nodejs npm" "nodejs npm" node
}

need_python() {
  python3 -c 'import ensurepip, venv' 2>/dev/null || install_package "python3 python3-venv" python3 python python
}

# The tests start database servers of their own, so none is set up as a service.
need_postgres() {
  if has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then return; fi
  if has apt-get; then
    # Debian's package makes a cluster and starts it, unless this setting says otherwise.
    install_package postgresql-common
    echo 'create_main_cluster = false' | as_root tee -a /etc/postgresql-common/createcluster.conf >/dev/null
  fi
  install_package postgresql postgresql-server postgresql postgresql@17
  if ! has initdb && has brew; then PATH=$PATH:$(brew --prefix postgresql@17)/bin; fi
}

need_mariadb() {
  has mariadb-install-db || install_package "mariadb-server-core mariadb-client-core" mariadb-server mariadb mariadb
}

# need_zig FOLDER: installs cargo-zigbuild there once, and puts it first on PATH.
need_zig() {
  need_python
  [ -x "$1/bin/cargo-zigbuild" ] || {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet cargo-zigbuild ziglang
  } >&2
  PATH=$1/bin:$PATH
}

# All that the browser tests need.
need_test_programs() {
  need_browser
  need_headless_shell
  need_chromedriver
  need_java
  need_node
  need_python
  need_postgres
  need_mariadb
  # better-sqlite3 is compiled.
  { has c++ && has make; } || install_package build-essential "gcc-c++ make" base-devel make
  has ffmpeg || install_package ffmpeg ffmpeg-free ffmpeg ffmpeg
  has openssl || install_package openssl openssl openssl openssl
  has ps || install_package procps procps-ng procps-ng procps
}

# build PROFILE: builds tabscope and prints the binary's path.
build() {
  need_rust
  cargo build --locked --package tabscope --profile "$1" >&2 || exit
  local folder=${CARGO_TARGET_DIR:-target}/${1/dev/debug}
  echo "$(cd "$folder" && pwd)/tabscope"
}
