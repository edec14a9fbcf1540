"""What would stop cardref on Windows or a Mac, as far as its source shows. `make test-wine` runs it."""

import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ("cardref", "dashboard", "hardware", "referee", "vision")
UNIX_MODULES = {"curses", "fcntl", "grp", "posix", "pty", "pwd", "readline", "resource", "syslog", "termios", "tty"}
LINUX_LIBRARIES = {"evdev", "lgpio", "libcamera", "picamera2"}
LEAVES_ON_WINDOWS = "if sys.platform == 'win32':\n    return"
UNIX_NAMES = re.compile(
    r"os\.(fork|gete?[ug]id|getloadavg|killpg|mkfifo|nice|p(read|write)|[gs]etpriority|sched_\w+|setsid|statvfs|sync"
    r"|fdatasync|sysconf|uname|O_(CLOEXEC|DIRECTORY|NONBLOCK))"
    r"|signal\.(SIG(ALRM|CHLD|CONT|HUP|KILL|PIPE|QUIT|STOP|USR[12])|alarm|pause)"
    r"|select\.e?poll|socket\.AF_UNIX|time\.(CLOCK_\w+|clock_gettime\w*|tzset)"
)


def unix_only(node):
    """Whatever Windows lacks, outside a branch on `sys.platform` and a function that Windows leaves early."""
    if isinstance(node, ast.If | ast.IfExp) and "sys.platform" in ast.unparse(node.test):
        return
    if isinstance(node, ast.Import | ast.ImportFrom):
        modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
        # A Pi's driver imports its library as it is opened.
        lacking = UNIX_MODULES | (LINUX_LIBRARIES if node.col_offset == 0 else set())
        yield from (module for module in modules if module.partition(".")[0] in lacking)
    elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        yield from filter(UNIX_NAMES.fullmatch, [f"{node.value.id}.{node.attr}"])
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.If) and ast.unparse(child) == LEAVES_ON_WINDOWS:
            return
        yield from unix_only(child)


def test_the_check_finds_what_is_unguarded_and_nothing_else():
    source = """
import os, resource
if sys.platform == "linux":
    import pwd
def guarded():
    if sys.platform == "win32":
        return
    import fcntl
def unguarded():
    from termios import tcgetattr
    os.nice(1)
"""
    assert list(unix_only(ast.parse(source))) == ["resource", "termios", "os.nice"]


def test_nothing_that_only_unix_has_is_used_without_asking_which_system_this_is():
    sources = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    mention = re.compile(rf"(import|from) .*\b({'|'.join(UNIX_MODULES | LINUX_LIBRARIES)})\b|{UNIX_NAMES.pattern}")
    suspects = [path for path in sources if mention.search(path.read_text(encoding="utf-8"))]  # Parsing is slow.
    assert suspects
    assert not [f"{path}: {name}" for path in suspects for name in unix_only(ast.parse(path.read_bytes()))]


def test_every_file_has_a_name_that_windows_and_a_mac_can_hold():
    paths = [path.relative_to(ROOT) for folder in (*PACKAGES, "docs", "tests") for path in (ROOT / folder).rglob("*")]
    forbidden = re.compile(r'[<>:"|?*\\]|[. ]$|^(aux|con|nul|prn|com\d|lpt\d)(\.|$)', re.IGNORECASE)
    assert not [path for path in paths if forbidden.search(path.name)]
    assert not [name for name, count in Counter(str(path).lower() for path in paths).items() if count > 1]
