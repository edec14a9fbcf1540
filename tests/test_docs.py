import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FOLDERS = ("cardref", "dashboard", "deploy", "docs", "hardware", "referee", "tests", "vision")


def links(page):
    """Each as the file that it leads to, and the heading there."""
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text()):
        file, _, heading = target.partition("#")
        yield (page.parent / file).resolve() if file else page, heading


def headings(page):
    titles = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_every_link_in_the_manual_leads_to_a_file_and_a_heading_that_exist():
    assert not [
        f"{page.name}: {file.name}#{heading}"
        for page in PAGES
        for file, heading in links(page)
        if not file.exists() or (heading and heading not in headings(file))
    ]


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES[1:]) <= {file for file, _ in links(PAGES[0])}
    assert set(ROOT.glob("docs/pictures/*")) <= {file for page in PAGES for file, _ in links(page)}


def test_every_path_that_the_manual_names_exists():
    pattern = rf"(?<![\w/.])(?:{'|'.join(FOLDERS)})/[\w/.-]*[\w/]"
    named = {path for page in PAGES for path in re.findall(pattern, page.read_text())}
    assert named
    examples_and_topics = re.compile("whist|/NAME/|/CLUB/")
    assert not [path for path in named if not examples_and_topics.search(path) and not (ROOT / path).exists()]


def test_every_page_that_the_code_names_exists():
    sources = [ROOT / "Makefile", ROOT / "install.sh", ROOT / "pyproject.toml"]
    sources += [file for folder in FOLDERS for file in (ROOT / folder).rglob("*") if file.suffix in (".py", ".sh")]
    named = {(file, path) for file in sources for path in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text())}
    assert named
    assert not [f"{file.relative_to(ROOT)}: {path}" for file, path in named if not (ROOT / path).exists()]
