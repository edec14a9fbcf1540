#!/usr/bin/env bash
# Puts Debian 12's Linux 6.12, the series that Raspberry Pi OS runs, into the folder given, with the guest's modules.
# The kernel's packages are only unpacked there, so this computer's own kernel is left alone.
set -euo pipefail

as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -q
$as_root apt-get -o DPkg::Lock::Timeout=600 install -y -q --no-install-recommends \
  busybox-static cpio gcc kmod libc6-dev libelf1 python3-venv qemu-system-x86 xz-utils

release=$(apt-cache depends linux-image-6.12-amd64 | sed -n 's/.*Depends: linux-image-//p')
version=${release%-amd64}

rm -rf "$1/unpacked" "$1/modules"
mkdir -p "$1/unpacked" "$1/modules"
cd "$1/unpacked"
apt-get download -q "linux-image-$release" "linux-headers-$release" "linux-headers-$version-common" \
  "linux-kbuild-$version" linux-source-6.12
for package in *.deb; do dpkg-deb -x "$package" .; done
cp "boot/vmlinuz-$release" ../vmlinuz

depmod -b . "$release"
modprobe -d . -S "$release" --show-depends -a virtio_pci 9pnet_virtio 9p configfs vivid virtio_blk ext4 \
  evdev uinput xhci_pci usbhid hid_generic |
  awk '$1 == "insmod" && !seen[$2]++ { print $2 }' |
  while read -r module; do
    name=$(basename "${module%.xz}")
    xz -dcf "$module" >"../modules/$name"
    echo "$name" >>../modules/order
  done

# Debian builds neither gpio-sim nor the interrupt simulator under it, so they become one module here.
mkdir module
tar -xf usr/src/linux-source-6.12.tar.xz -C module --transform 's,.*/,,' --occurrence \
  linux-source-6.12/{drivers/gpio/gpio-sim.c,drivers/gpio/gpiolib.h,kernel/irq/irq_sim.c}
sed -i 's/handle_simple_irq(irq_to_desc(irqnum))/generic_handle_irq(irqnum)/' module/irq_sim.c # Not exported.
printf '%s\n' 'obj-m := gpio-sim-irq.o' 'gpio-sim-irq-y := gpio-sim.o irq_sim.o' >module/Kbuild
sed -i "s, /usr/src/, $PWD/usr/src/,; s, /usr/src/, $PWD/usr/src/," "usr/src/linux-headers-$release/Makefile"
make -s -C "usr/src/linux-headers-$release" M="$PWD/module" CONFIG_DEBUG_INFO_BTF_MODULES= modules
echo gpio-sim-irq.ko >>../modules/order
cp module/gpio-sim-irq.ko ../modules
cd ..
rm -rf unpacked
