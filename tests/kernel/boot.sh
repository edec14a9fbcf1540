#!/usr/bin/env bash
# Runs Python with these arguments in the guest that `make test-kernel` builds, and exits as it does.
set -uo pipefail
cd "$(dirname "$0")/../.." || exit

# Only where it is tested, since its interrupts would disturb the timing of the pins.
usb=()
[[ $* != *evdev* ]] || usb=(-device qemu-xhci -device usb-kbd)

# Instruction counting makes the guest's clock advance 2 ns an instruction, whatever else this computer is doing.
# AVX2 is off because numpy 1.24 crashes in a gather instruction as QEMU 7.2 emulates it.
qemu-system-x86_64 -nodefaults -no-reboot -display none -serial stdio -m 1G -cpu max,la57=off,avx2=off \
  -icount shift=1,sleep=off -device isa-debug-exit,iobase=0xf4 "${usb[@]}" \
  -virtfs local,path=/usr,mount_tag=usr,security_model=none,readonly=on,multidevs=remap \
  -virtfs local,path=.,mount_tag=repo,security_model=none,readonly=on,multidevs=remap \
  -kernel build/kernel/vmlinuz -initrd build/kernel/initramfs \
  -append "console=ttyS0 loglevel=1 panic=-1 tsc=reliable -- $*" </dev/null
# The guest ends by writing 16 to that device if all went well, which QEMU doubles and adds one to.
[ $? = 33 ]
