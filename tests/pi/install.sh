#!/usr/bin/env bash
# As root: runs install.sh from a clone of HEAD in a fresh Debian root, upgrades it, and boots the result in QEMU.
# The argument is bookworm or trixie.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD/build/$1

inside() { unshare --mount --pid --fork --mount-proc --root="$root" "$@"; }
passed() { echo "passed: $*"; }

apt-get -o DPkg::Lock::Timeout=600 install -y -q --no-install-recommends debootstrap e2fsprogs
rm -rf --one-file-system "$root"
debootstrap --variant=minbase --include=ca-certificates,systemd-sysv,udev "$1" "$root"
# The root reaches the network as this computer does, and starts no daemon on it.
cp --parents /etc/hosts /etc/ssl/certs/ca-certificates.crt "$root"
printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
echo table >"$root/etc/hostname"
echo '127.0.1.1 table' >>"$root/etc/hosts"
git clone -q . "$root/clone"

inside /clone/install.sh | tee "$root/said"
for package in picamera2 lgpio; do
  grep -q "^Missing: python3-$package" "$root/said"
  inside /opt/cardref/current/bin/python -c "import importlib.util as u; assert not u.find_spec('$package')"
done
passed "the Raspberry Pi packages are reported as missing, and nothing stands in for them"
grep -q "and type ....-....\." "$root/said"
inside cardref pair --token lamp >/dev/null
passed "a pairing code is printed"
inside /opt/cardref/current/bin/python -c "import numpy; assert numpy.__file__.startswith('/usr/lib/')"
passed "the system's numpy is the one in use"
inside systemd-analyze verify --recursive-errors=no cardref.service
passed "systemd-analyze verify"

printf '[buttons]\nnorth = 5\n' >"$root/etc/cardref/settings.toml"
inside runuser -u cardref -- sh -c 'echo "{\"north\": \"right\"}" >/var/lib/cardref/setup.json'
kept() { (cd "$root" && find etc/cardref var/lib/cardref -type f ! -name devices.sqlite3 -printf '%p %U %m ' -exec cat {} \;); }
before=$(kept)
sed -i 's/^version = .*/version = "999"/' "$root/clone/pyproject.toml"
inside /clone/install.sh
inside cardref --version | grep 999
[ "$(kept)" = "$before" ]
inside cardref pair --list | grep lamp
passed "an upgrade keeps the data, the settings and the paired devices"

echo 'raise SystemExit(1)' >"$root/clone/cardref/cli/group.py"
if inside /clone/install.sh; then exit 1; fi
inside cardref --version | grep 999
[ "$(find "$root/opt/cardref" -maxdepth 1 -name 'release-*' | wc -l)" = 1 ]
passed "a failed upgrade leaves the old release in use, and nothing else behind"

cp tests/pi/booted.sh "$root"
mkfs.ext4 -qF -d "$root" "$root.img" 3G
# Without AVX2, for the reason in tests/kernel/boot.sh.
timeout 900 qemu-system-x86_64 -nodefaults -no-reboot -display none -serial stdio -m 2G -cpu max,la57=off,avx2=off \
  -drive "file=$root.img,format=raw,if=virtio,cache=unsafe" -kernel build/kernel/vmlinuz -initrd build/kernel/initramfs \
  -append "console=ttyS0 quiet panic=-1 systemd.mask=serial-getty@ttyS0.service systemd.wants=multi-user.target \
    systemd.run=/booted.sh systemd.run_success_action=none systemd.run_failure_action=poweroff" </dev/null |
  tee "$root/said"
grep -q "passed: the service's user may" "$root/said"
rm -rf --one-file-system "$root" "$root.img"
passed "the Pi's install, on Debian $1"
