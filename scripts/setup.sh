# Sourced by the other scripts: installs what is missing, and moves to the project's root.
# Jupyter, its settings and the kernelspec stay inside .venv, or the environment that M2K_VENV names.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

venv="${M2K_VENV:-$PWD/.venv}"

has() { command -v "$1" >/dev/null; }

as_root() { if ((EUID == 0)); then env "$@"; else sudo env "$@"; fi; }

install_debian_packages() {
  as_root apt-get update -qq
  as_root DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

# GMP and FLINT are compiled from source, with a C compiler and the autotools.
install_system_tools() {
  local tool missing=()
  for tool in cc make m4 autoconf automake python3; do has "$tool" || missing+=("$tool"); done
  has libtoolize || has glibtoolize || missing+=(libtool)
  python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
  ((${#missing[@]})) || return 0

  echo "Installing system packages, to get: ${missing[*]}" >&2
  if has apt-get; then
    install_debian_packages build-essential m4 autoconf automake libtool python3 python3-venv
  elif has dnf; then
    as_root dnf install -y gcc make diffutils m4 autoconf automake libtool python3
  elif has brew; then
    brew install m4 autoconf automake libtool python
  else
    echo "No known package manager: install those tools, then run this again." >&2
    exit 1
  fi
}

# Makes the environment active, holding the named dependency groups of pyproject.toml.
install_python_groups() {
  [[ -x "$venv/bin/python" ]] || python3 -m venv "$venv"
  export PATH="$venv/bin:$PATH" JUPYTER_PREFER_ENV_PATH=1 PIP_DISABLE_PIP_VERSION_CHECK=1
  local group
  for group in "$@"; do
    cmp -s pyproject.toml "$venv/$group.installed" && continue
    python -m pip install --quiet 'pip>=25.1'
    python -m pip install --quiet --group "$group"
    cp pyproject.toml "$venv/$group.installed"
  done
}

install_release_kernel() {
  cargo build --release --locked --package m2k
  "${CARGO_TARGET_DIR:-target}/release/m2k" install --prefix "$venv"
}

has cargo || { echo "m2k needs Rust 1.100 or later: see https://rustup.rs" >&2; exit 1; }
install_system_tools
