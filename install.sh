#!/usr/bin/env bash
# Makes a Raspberry Pi referee from boot: run `sudo ./install.sh`. Run it again to upgrade; games and settings stay.
# With --club it also sets up the broker that other tables join.
set -euo pipefail
umask 022
cd "$(dirname "$0")"

fail() {
  echo "install.sh: $*" >&2
  exit 1
}

# shellcheck source=/dev/null
system=$(. /etc/os-release && echo "${VERSION_CODENAME:-unknown}")
constraints=deploy/constraints-$system.txt
club=$*
[ -z "$club" ] || [ "$club" = --club ] || fail "takes only --club, for the table that hosts. Run: sudo ./install.sh"
[ -f "$constraints" ] || fail "needs Raspberry Pi OS Bookworm or Trixie, and this is $system."
[ "$(getconf LONG_BIT)" = 64 ] || fail "needs the 64-bit Raspberry Pi OS. Write that to the card and start again."
[ "$(id -u)" = 0 ] || fail "needs root. Run: sudo ./install.sh"

apt_install() {
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y -q --no-install-recommends "$@" ||
    fail "apt could not install $*. Check the network and the free space, and run this again."
}

apt-get update -q || fail "apt could not fetch its lists. Check the network, and run this again."
apt_install avahi-daemon dbus libportaudio2 polkitd python3-numpy python3-venv sudo
[ -z "$club" ] || apt_install mosquitto
missing=()
for package in python3-picamera2 python3-lgpio; do
  if apt-get install --simulate "$package" >/dev/null 2>&1; then apt_install "$package"; else missing+=("$package"); fi
done

id cardref >/dev/null 2>&1 || useradd --system --user-group --home-dir /var/lib/cardref --shell /usr/sbin/nologin cardref
for group in audio gpio input video; do
  if getent group $group >/dev/null; then usermod --append --groups $group cardref; fi
done
install -d -o cardref -g cardref -m 750 /var/lib/cardref
install -d /etc/cardref /opt/cardref

# A virtual environment cannot be moved, so each release is built in place beside the one in use. Until the link is
# turned, a failure or a power cut leaves the old one working.
release=$(mktemp -d /opt/cardref/release-XXXXXX)
trap '[ "$release" -ef /opt/cardref/current ] || rm -rf "$release"' EXIT
chmod 755 "$release"
{
  /usr/bin/python3 -m venv --system-site-packages "$release" &&
    "$release/bin/pip" install --no-cache-dir --only-binary :all: --constraint "$constraints" . &&
    runuser -u cardref -- "$release/bin/cardref" run --help >/dev/null
} || fail "could not build this release, so it is not in use. See the error above, and run this again."
sync
ln -sfn "$release" /opt/cardref/next
mv -T /opt/cardref/next /opt/cardref/current

if [ -n "$club" ]; then
  # The passwords are made once, so that tables that have joined stay joined. Only their hashes go to the broker.
  logins=/etc/mosquitto/cardref.passwords
  install -m 600 /dev/null $logins.new
  runuser -u cardref -- "$release/bin/python" -I -m cardref.club.own_broker /var/lib/cardref >$logins.new
  mosquitto_passwd -U $logins.new
  chown mosquitto: $logins.new
  mv $logins.new $logins
  install -m 644 deploy/mosquitto.conf /etc/mosquitto/conf.d/cardref.conf
  systemctl enable --quiet mosquitto
fi

install -m 755 deploy/cardref /usr/local/bin/
install -m 644 deploy/cardref.service /etc/systemd/system/
install -m 644 deploy/50-cardref.rules /etc/polkit-1/rules.d/
systemctl enable --quiet avahi-daemon cardref
address=http://$(uname -n | cut -d. -f1).local/
outcome="cardref is installed. From the next boot it is at $address"
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload
  systemctl start avahi-daemon
  if [ -n "$club" ]; then
    systemctl restart mosquitto ||
      fail "the broker did not start. If another file in /etc/mosquitto/conf.d has a listener on port 1883, remove one."
  fi
  systemctl restart cardref
  outcome="cardref is installed and starting. Open $address on a phone."
fi
find /opt/cardref -maxdepth 1 -name 'release-*' ! -path "$release" -exec rm -rf {} +

echo
for package in "${missing[@]}"; do
  echo "Missing: $package, which only Raspberry Pi OS offers. Camera modules need Picamera2, and buttons need lgpio."
done
echo "$outcome"
[ -z "$club" ] || echo "To host other tables, open Tournament, then Several tables. The code that they join with is there."
echo "Pair the first phone with this code. \`cardref pair\` prints another."
runuser -u cardref -- /opt/cardref/current/bin/cardref pair --port 80 --data /var/lib/cardref
