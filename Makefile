# The slow tests. `./test` runs the quick ones; docs/developing/checks.md describes these.

KERNEL := build/kernel
PYTHON := .venv/bin/python
SEED := 0
SYSTEMS := bookworm trixie
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: test-long test-kills test-memory test-browsers test-cameras pictures test-kernel test-vivid test-picamera2 test-install test-wheels test-laptops test-wine
.DELETE_ON_ERROR:

# The tests marked long, and twenty times as many random games.
test-long:
	./test -m long
	./test tests/referee --hypothesis-profile long --timeout 0

test-kills:
	$(PYTHON) -m tests.kills

test-memory:
	$(PYTHON) -m tests.memory.evening

# Needs firefox-esr, geckodriver, webkit2gtk-driver, gstreamer1.0-libav, gstreamer1.0-plugins-good and xvfb.
test-browsers:
	xvfb-run -a $(PYTHON) -m pytest tests/browsers/main_paths.py

# For a busy machine, FPS=15 SLOWED=3. ONLY=phone or ONLY=stream runs a part.
test-cameras:
	$(PYTHON) -m pytest -s tests/filmed/whole_games.py -k "$(ONLY)"

pictures:
	$(PYTHON) -m docs.take_pictures
	$(PYTHON) -m docs.take_club_picture
	$(PYTHON) -m docs.take_phone_pictures

test-kernel: $(KERNEL)/initramfs $(KERNEL)/venv/installed
	@tests/kernel/boot.sh -m pytest tests/kernel/test_buttons.py tests/kernel/test_doctor.py
	@tests/kernel/boot.sh -m pytest tests/kernel/test_evdev.py
	@tests/kernel/boot.sh -m tests.kernel.races $(SEED)

test-vivid: $(KERNEL)/initramfs $(KERNEL)/venv/installed
	@tests/kernel/boot.sh -m pytest tests/kernel/test_vivid.py

test-picamera2: build/picamera2/installed
	build/picamera2/bin/pytest tests/pi/test_picamera2.py

test-wheels: build/picamera2/installed
	build/picamera2/bin/pytest -rP --show-capture=stdout tests/pi/test_wheels.py

test-laptops test-wine: export PATH := $(abspath $(dir $(PYTHON))):$(PATH)

test-laptops:
	$(PYTHON) -m mypy --platform win32 --cache-dir build/mypy-win32
	$(PYTHON) -m mypy --platform darwin --cache-dir build/mypy-darwin
	$(PYTHON) -m pytest tests/laptops/test_install.py tests/laptops/test_commands.py

test-wine:
	tests/laptops/wine.sh -m pytest tests/laptops/test_commands.py

test-install: $(KERNEL)/initramfs
	for system in $(SYSTEMS); do $(AS_ROOT) tests/pi/install.sh $$system || exit; done

# Without its dependencies, most of which serve encoders and previews and need a compiler.
build/picamera2/installed: pyproject.toml
	python3 -m venv build/picamera2
	build/picamera2/bin/pip install -q -e '.[test]'
	build/picamera2/bin/pip install -q --no-deps picamera2==0.3.38
	touch $@

$(KERNEL)/modules/gpio-sim-irq.ko: tests/kernel/build-kernel.sh
	tests/kernel/build-kernel.sh $(KERNEL)

$(KERNEL)/initramfs: $(KERNEL)/modules/gpio-sim-irq.ko tests/kernel/init tests/kernel/edges.c
	rm -rf $(KERNEL)/root
	mkdir -p $(KERNEL)/root/tools
	cp -r $(KERNEL)/modules tests/kernel/init $(KERNEL)/root
	cp /bin/busybox $(KERNEL)/root/tools
	gcc -O2 -Wall -Werror -static -o $(KERNEL)/root/tools/edges tests/kernel/edges.c
	cd $(KERNEL)/root && find . | cpio --quiet -o -H newc >../initramfs

# The guest sees only /usr and this folder, so the Python must be Debian's own.
$(KERNEL)/venv/installed: pyproject.toml | $(KERNEL)/modules/gpio-sim-irq.ko
	/usr/bin/python3 -m venv $(KERNEL)/venv
	$(KERNEL)/venv/bin/pip install -q -e . pytest lgpio==0.2.2.0
	touch $@

# What `cardref doctor` referees: eight seconds of the hard table, from just before the first flip.
cardref/doctor/game.mp4:
	mkdir -p build
	$(PYTHON) -c "from cardref.bench.speed import Path, Stopwatch, record; record(2, 12, Path('build/game.mp4'), Stopwatch())"
	ffmpeg -v error -ss 4 -i build/game.mp4 -crf 25 -preset veryfast -bf 0 $@
