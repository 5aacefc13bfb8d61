# shellcheck shell=bash
# One way to install, as an ordinary user with sudo in the minimal Debian of scripts/prove-installs.
set -euo pipefail
export PIP_CERT=/etc/host-certificates.crt

apt_install() { sudo DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null; }

# expect STATUS TEXT COMMAND...
expect() {
  local wanted=$1 text=$2 output status=0
  shift 2
  output=$("$@") || status=$?
  printf '$ %s\n%s\n' "$*" "$output"
  [[ $status == "$wanted" && $output == *"$text"* ]] || { echo "Expected status $wanted and \"$text\""; exit 1; }
}

# A real fault: PoCL is installed, and its registration is gone.
diagnoses_and_runs() {
  apt_install pocl-opencl-icd clinfo
  sudo rm /etc/OpenCL/vendors/pocl.icd
  expect 0 'Number of platforms                               0' clinfo
  expect 1 'error[icd-not-registered]' cldoctor
  expect 0 'Portable Computing Language' cldoctor run -- clinfo -l
}

with_pip() {
  apt_install python3-venv
  python3 -m venv ~/venv
  PATH=~/venv/bin:$PATH
  pip install --quiet "$1"
  diagnoses_and_runs
  expect 0 icd-not-registered python -c 'import cldoctor; print(cldoctor.check())'
}

from_source() {
  apt_install git
  # shellcheck disable=SC2046
  apt_install $(git -C /srv/cldoctor.git show HEAD:scripts/apt/build | sed 's/#.*//')
  with_pip "$1"
}

clone() {
  apt_install git
  git clone --quiet /srv/cldoctor.git ~/cldoctor
  cd ~/cldoctor
}

sudo apt-get update -qq
case $1 in
  wheel) with_pip /srv/dist/*manylinux*.whl ;;
  sdist) from_source "$(find /srv/dist -name '*.tar.gz' ! -name '*-linux-*')" ;;
  git) from_source git+file:///srv/cldoctor.git ;;
  deb)
    apt_install /srv/dist/*.deb
    diagnoses_and_runs
    ;;
  tarball)
    mkdir ~/'some where'
    tar -xzf /srv/dist/*-linux-*.tar.gz -C ~/'some where' --strip-components=1
    PATH=~/'some where'/bin:$PATH
    diagnoses_and_runs
    ;;
  run)
    clone
    expect 1 'error[' scripts/run
    expect 2 '' ls /etc/OpenCL/vendors # no driver or loader came with the build tools
    ;;
  test)
    clone
    scripts/test
    ;;
  *) echo "There is no way to install called $1" && exit 2 ;;
esac
