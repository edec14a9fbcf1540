#!/usr/bin/env bash
# In the guest that tests/pi/install.sh boots. Its last act is to switch the guest off as the service would.
set -Eeuo pipefail
trap 'echo "failed: $BASH_COMMAND"; journalctl --no-pager -u cardref | tail -n 30' ERR
exec >/dev/ttyS0 2>&1

serves() {
  for _ in $(seq 150); do
    (exec 3<>/dev/tcp/127.0.0.1/80 && printf 'GET /pair HTTP/1.0\r\nHost: table.local\r\n\r\n' >&3 && head -n 1 <&3) \
      2>/dev/null | grep -E ' (200|30.) ' && return
    sleep 2
  done
  return 1
}
as_the_service() { systemd-run --quiet --wait --pipe --uid=cardref -p NoNewPrivileges=yes -p ProtectSystem=strict "$@"; }

serves
pid=$(systemctl show --value -p MainPID cardref)
[ "$(stat -c %U "/proc/$pid")" = cardref ]
echo "passed: with no camera and no buttons, the page is served from boot by an unprivileged user"

busctl call org.freedesktop.Avahi / org.freedesktop.Avahi.Server GetHostNameFqdn | grep '"table.local"'
echo "passed: Avahi announces the .local name"

kill -KILL "$pid"
sleep 1
serves
[ "$(systemctl show --value -p NRestarts cardref)" = 1 ]
echo "passed: the service comes back after a crash"

report=$(cardref doctor) && exit 1
echo "$report"
grep -q '^ok  *models' <<<"$report"
grep -q '^ok  *disk.*/var/lib/cardref' <<<"$report"
grep -q 'systemctl stop cardref' <<<"$report"
echo "passed: doctor reads a card, looks at the service's data and sees that the service is running"

as_the_service systemctl reboot && exit 1
as_the_service systemctl stop avahi-daemon && exit 1
# The shut-down ends this script, perhaps before the command has returned.
trap 'echo "passed: the service'\''s user may switch the Pi off, but neither reboot it nor stop a service"; exit' TERM
as_the_service systemctl poweroff &
sleep 60 &
wait $!
exit 1
