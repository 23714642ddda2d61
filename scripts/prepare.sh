# shellcheck shell=bash
# Shared by the commands beside it: installs Debian 12 packages, and builds.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

BUILD_PACKAGES=(
  cmake ninja-build g++ python3-numpy clang-22 lld-22 llvm-22-dev llvm-22-tools zlib1g-dev libzstd-dev
  libabsl-dev libgtest-dev libgmock-dev libbenchmark-dev libnlopt-dev libstb-dev
  libclang-22-dev libclang-cpp22-dev libclang-rt-22-dev libflatbuffers-dev flatbuffers-compiler
)

# What bench/workloads needs besides.
WORKLOAD_PACKAGES=(librust-lua52-sys-dev fonts-dejavu-core libxxhash-dev libeigen3-dev rapidjson-dev)

install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt-get: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# An existing build folder keeps its compiler.
configure() {
  CC=${CC:-clang-22} CXX=${CXX:-clang++-22} cmake -S . -B build -G Ninja --log-level=WARNING \
    -DPASSPORT_ASSERTIONS=ON -DPASSPORT_WERROR=ON
}
