# shellcheck shell=bash
# Sourced by the other scripts. Each need_ function installs what is missing, and touches no network otherwise.
# Debian's packages go to the system; conda-forge's go to .tools/ in the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/.tools
# shellcheck disable=SC2034 # for the scripts that source this
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
PATH=$tools/base/bin:$tools/cuda/bin:$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
export CMAKE_PREFIX_PATH=$tools/base${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}

say() { echo "$*" >&2; }
fail() {
  say "$*"
  exit 2
}
has() { command -v "$1" >/dev/null; }
has_gpu() { [[ ${CUDA_VISIBLE_DEVICES-all} != "" ]] && nvidia-smi -L 2>/dev/null | grep -q '^GPU'; }
has_header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | g++ -I"$tools/base/include" -E -x c++ - >/dev/null 2>&1
}
# links HEADER LIBRARY: another package may bring the header without the library.
links() {
  printf '#include <%s>\nint main() {}\n' "$1" |
    g++ -I"$tools/base/include" -L"$tools/base/lib" -x c++ - -l"$2" -o /dev/null >/dev/null 2>&1
}

from_debian() {
  local as_root=()
  has apt-get || return 1
  if ((EUID != 0)); then
    has sudo || return 1
    as_root=(sudo)
  fi
  if [[ -z ${package_lists_updated-} ]]; then
    "${as_root[@]}" apt-get -o Acquire::Retries=1 -o Acquire::http::Timeout=10 update -qq >&2 || true
    package_lists_updated=yes
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
  local prefix=$tools/$1 action=create manager
  shift
  [[ -d $prefix/conda-meta ]] && action=install
  for manager in micromamba mamba conda; do
    if has "$manager"; then
      "$manager" "$action" -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2
      return
    fi
  done
  return 1
}

# try_to_get WHAT DEBIAN_PACKAGE CONDA_PACKAGE TEST... ; a package of "-" means that there is none.
try_to_get() {
  local what=$1 debian=$2 conda=$3
  shift 3
  "$@" && return
  say "Installing $what, which is missing."
  [[ $debian != - ]] && from_debian "$debian" && "$@" && return
  [[ $conda != - ]] && from_conda_forge base "$conda" && hash -r && "$@"
}

need() {
  try_to_get "$@" || fail "Could not install $1. Please install it yourself (Debian: $2; conda-forge: $3) and try again."
}

has_recent_cmake() {
  has cmake && printf '3.25\n%s\n' "$(cmake --version | grep -om1 '[0-9][0-9.]*')" | sort -VC
}

need_build_tools() {
  need "g++" g++ - has g++
  need "CMake 3.25 or later" cmake cmake has_recent_cmake
  need Ninja ninja-build ninja has ninja
  if ! has nvcc; then
    say "Installing the CUDA Toolkit, which is missing."
    from_conda_forge cuda cuda-version=13.0 cuda-nvcc-impl cuda-nvtx-dev libcublas-dev ||
      fail "Could not install it. Please install CUDA 12.4 or later and put nvcc on the PATH, or install micromamba."
  fi
}

# find_python MODULES: sets `python` to an interpreter that has them.
find_python() {
  for python in python3 /usr/bin/python3; do
    "$python" -c "import $1" 2>/dev/null && return
  done
  return 1
}

need_python() { need "NumPy and Matplotlib" python3-matplotlib matplotlib-base find_python "numpy, matplotlib, PIL"; }

try_to_get_decoders() {
  try_to_get NumPy python3-numpy numpy find_python numpy || return
  local with_numpy=$python
  try_to_get Pillow python3-pil pillow find_python "numpy, PIL" || python=$with_numpy
}

need_boost_context() {
  need Boost.Context libboost-context-dev libboost-devel links boost/context/detail/fcontext.hpp boost_context
}

has_nccl() {
  local folder
  for folder in "$tools/base" "${NCCL_ROOT-}" "$(cuda_folder)"; do
    [[ -f $folder/include/nccl.h ]] && compgen -G "$folder/lib*/libnccl.so*" >/dev/null && return
  done
  has_header nccl.h && links cstddef nccl
}

cuda_folder() { dirname "$(dirname "$(readlink -f "$(command -v nvcc)")")"; }

links_mpi() { printf '#include <mpi.h>\nint main() { MPI_Init(0, 0); }\n' | mpicxx -x c++ - -o /dev/null >/dev/null 2>&1; }

try_to_get_nccl_and_mpi() {
  try_to_get NCCL - nccl has_nccl &&
    try_to_get "Open MPI's launcher" openmpi-bin openmpi has mpirun &&
    try_to_get "Open MPI" libopenmpi-dev openmpi links_mpi
}

# need_folder FOLDER CONDA_ARGUMENT...: packages that are kept apart from the rest, in .tools/FOLDER.
need_folder() {
  [[ -d $tools/$1/conda-meta ]] && return
  say "Installing $1, which is missing."
  from_conda_forge "$@" || fail "Could not install $1 from conda-forge; this needs micromamba, mamba or conda."
}

# configure PRESET [ARGUMENT...], quietly unless it fails.
configure() {
  local output
  output=$(cmake -S "$root" --preset "$@" 2>&1) || fail "$output"
}
