import socket
from queue import Queue
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from cardref.cli.browser import browser_option


@pytest.fixture
def run(cardref, tmp_path, monkeypatch):
    """Runs a table with no camera for as long as `visit` takes, and gives that the link that was opened."""
    links = Queue()
    monkeypatch.setattr("webbrowser.open", lambda link: links.put(link) or True)
    (tmp_path / "settings.toml").write_text('[camera]\nsource = "none"\n')

    def run(visit, *options):
        monkeypatch.setattr("cardref.cli.play.referee_until_stopped", lambda *_: visit(links.get(timeout=30)))
        files = ("--data", tmp_path, "--settings", tmp_path / "settings.toml")
        return cardref("run", "--browser", "--port", 0, *files, *options)

    return run


def test_the_browser_is_paired_without_a_tap_and_starts_at_the_set_up_until_that_is_done(run, cardref, phone, tmp_path):
    def arriving_at(path):
        def visit(link):
            phone.goto(link, wait_until="commit")
            table = link.partition("/pair")[0]
            phone.wait_for_url(lambda url: url.removesuffix("#top") == table + path, wait_until="domcontentloaded")
            expect(phone.get_by_role("navigation", name="Main")).to_be_attached()
            assert table.startswith("http://127.0.0.1:")
            phone.goto("about:blank")

        return visit

    assert run(arriving_at("/setup")).exit_code == 0
    (tmp_path / "setup.json").write_text('{"camera": "none"}')
    assert run(arriving_at("/")).exit_code == 0
    (device,) = cardref("pair", "--list", "--data", tmp_path).stdout.splitlines()
    assert device.split()[2:] == ["player", "This", "computer"]


def test_the_same_address_with_a_wrong_code_pairs_nothing(run, cardref, phone, tmp_path):
    def visit(link):
        with phone.expect_response(lambda response: response.request.method == "POST") as answer:
            phone.goto(link.partition("#")[0] + "#AAAA-AAAA")
        assert answer.value.status == 403
        phone.goto("about:blank")

    run(visit)
    assert cardref("pair", "--list", "--data", tmp_path).stdout == ""


def test_a_table_that_only_this_computer_can_reach_needs_no_code(run):
    links = []
    run(links.append, "--host", "127.0.0.1")
    assert links[0].endswith("/setup")


def test_a_port_that_is_taken_is_called_so(run):
    with socket.create_server(("127.0.0.1", 0)) as other:
        result = run(print, "--host", "127.0.0.1", "--port", other.getsockname()[1])
    assert "it is in use" in result.stderr


@pytest.mark.parametrize(
    ("platform", "typed", "variables", "opens"),
    [
        ("win32", True, [], True),
        ("darwin", True, [], True),
        ("linux", True, ["WAYLAND_DISPLAY"], True),
        ("linux", True, [], False),
        ("linux", True, ["DISPLAY", "SSH_CONNECTION"], False),
        ("win32", False, [], False),
    ],
)
def test_by_default_it_opens_only_for_a_person_at_a_desktop(monkeypatch, platform, typed, variables, opens):
    system = SimpleNamespace(platform=platform, stderr=SimpleNamespace(isatty=lambda: typed))
    monkeypatch.setattr("cardref.cli.browser.sys", system)
    environment = {
        name: "1" if name in variables else None for name in ("DISPLAY", "WAYLAND_DISPLAY", "SSH_CONNECTION")
    }
    command = click.command()(browser_option(lambda browser: print(browser)))
    assert CliRunner().invoke(command, env=environment).stdout == f"{opens}\n"
