#!/bin/bash
# Runs Windows' Python under Wine, with these arguments. The first run installs it in build/wine.
# Needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
set -euo pipefail

here=$PWD/build/wine
export WINEPREFIX=$here/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# NumPy needs Microsoft's C library, which comes with the interpreter. A crash must not wait in a debugger.
export WINEDLLOVERRIDES='ucrtbase=n,b;winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d'

if [ ! -e "$here/made" ]; then
    rm -rf "$here"
    mkdir -p "$here"
    CONDA_OVERRIDE_WIN=10 micromamba create -qy -p "$here/python" --platform win-64 -c conda-forge python=3.13
    wine winecfg -v win10
    # Wine 8 lacks two functions of Windows 10. Python does without the one that its _wmi module needs, and
    # Rust's source of random numbers is sent on to the older one.
    rm "$here/python/DLLs/_wmi.pyd"
    printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$here/random.def"
    x86_64-w64-mingw32-ld --shared -e 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "$here/random.def"
    touch "$here/made"
fi
uv pip install -q --python-platform x86_64-pc-windows-msvc --python-version 3.13 --only-binary :all: \
    --target "$here/python/Lib/site-packages" -r pyproject.toml hypothesis playwright pytest pytest-timeout

# Through pipes, since Wine cannot give Python a file of Linux's as its output.
: | wine "$here/python/python.exe" "$@" 2>&1 | cat
