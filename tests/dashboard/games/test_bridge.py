import re
from io import BytesIO

import cv2
import pytest
from axe_playwright_python.base import AXE_SCRIPT
from PIL import Image
from playwright.sync_api import expect

from dashboard.app import serving

HAND = ["AS", "KS", "7S", "2S", "QH", "TH", "4H", "KD", "9D", "3D", "JC", "8C", "5C"]
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))"""


@pytest.fixture
def hand_photo(photo):
    def jpeg(cards):
        laid = [(card, 130 + 165 * (at % 7), 220 + 260 * (at // 7)) for at, card in enumerate(cards)]
        return cv2.imencode(".jpg", photo(*laid, size=(1280, 720), length=180))[1].tobytes()

    return jpeg


def send(client, content):
    return client.post("/bridge/hand/photo", data=content, content_type="application/octet-stream")


def test_a_board_is_bid_from_phones_played_claimed_and_reviewed(live, enter, phone, access, hand_photo):
    def tap(page, name):
        page.get_by_role("button", name=name, exact=True).click()

    def pick(drawer, card):
        phone.locator(drawer).get_by_label(card).check()
        tap(phone.locator(drawer), "That is the card")

    def check():
        assert phone.evaluate(SERIOUS) == []
        assert phone.evaluate("() => document.documentElement.scrollWidth") == 360

    phone.add_init_script(AXE_SCRIPT)
    with serving(live.table, live.library, access, 0) as port, phone.context.browser.new_page() as shared:
        for page in (phone, shared):
            page.goto(f"http://127.0.0.1:{port}/")
        tap(phone, "South")
        phone.reload()
        expect(phone.get_by_role("button", name="Pass")).to_be_disabled()
        tap(shared, "1 hearts")
        expect(shared.get_by_role("button", name="1 clubs")).to_be_disabled()
        tap(shared, "Double")
        tap(phone, "4 hearts")
        tap(shared, "Undo 4♥ by South")
        expect(phone.get_by_role("button", name="Redouble")).to_be_enabled()
        check()
        tap(phone, "4 spades")
        expect(shared.locator(".box")).to_contain_text("West to call")
        enter("call", "WP NP EP")
        expect(phone.locator("#scene")).to_contain_text("South needs 10 tricks")

        enter("play", "N2H")
        tap(phone, "Take the lead back")
        expect(phone.locator("#call")).to_contain_text("North takes back")
        enter("play", "W N2H")
        phone.locator("#unread-1W").get_by_label("ace of hearts").check()
        enter("play", "E2C")
        expect(phone.locator("#scene")).to_contain_text("South to play")
        check()
        places = {tuple(place.bounding_box().values()) for place in phone.locator(".compass .card").all()}
        assert len({x for x, *_ in places}) == len({y for _, y, *_ in places}) == 3
        tap(phone.locator("#unread-1W"), "That is the card")  # The choice has outlived a redrawing.
        phone.get_by_text("Enter a card that the camera missed").click()
        pick("#missed-card", "3 of hearts")
        expect(phone.locator("#call")).to_contain_text("West wins trick 1")

        phone.get_by_text("Claim the rest").click()
        phone.locator(".numbers button", has_text="=").click()
        phone.locator(".showing button", has_text="East").click()
        phone.get_by_text("Tap in or correct").click()
        phone.locator("#shown-E0").get_by_label("5 of hearts").check()
        tap(phone, "Those are the cards")
        expect(phone.locator("#rulings")).to_contain_text("East revoked in trick 1")
        phone.get_by_text("Transfer a trick").click()
        tap(phone, "To North-South")
        expect(phone.locator(".sheet tfoot")).to_contain_text("450")
        tap(phone, "Next board")
        expect(phone.locator("#scene")).to_contain_text("Dealer: East")

        phone.get_by_role("link", name="Board 1").click()
        expect(phone.locator(".deal .at-W")).to_contain_text("4 HCP in the 1 of 13 cards seen")
        check()

        phone.get_by_role("link", name="Count a hand's points").click()
        phone.locator("#photo").set_input_files(
            {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": hand_photo(HAND[1:])}
        )
        expect(phone.locator("#count")).to_contain_text("That is 12 cards")
        phone.get_by_label("ace of spades").check()
        expect(phone.locator("#count")).to_contain_text("13 high-card points")
        expect(phone.locator("#count")).to_contain_text("With 12 or more")
        check()
        phone.goto("about:blank")


def test_a_photo_that_is_chosen_before_the_page_has_loaded_is_read(live, phone, access, hand_photo):
    held = []
    phone.route("**/bridge-hand.js*", lambda route: held.append(route))
    with serving(live.table, live.library, access, 0) as port:
        phone.goto(f"http://127.0.0.1:{port}/bridge/hand", wait_until="commit")
        phone.set_input_files("#photo", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": hand_photo(HAND)})
        while not held:
            phone.wait_for_timeout(20)
        held[0].continue_()
        expect(phone.locator("#count")).to_contain_text("13 high-card points")
        phone.goto("about:blank")


def test_only_its_evidence_shows_a_quitted_trick_until_the_board_is_over(live, enter, visitor):
    def pages():
        assert live.writer.wait(30)
        texts = [client.get(path).text for path in ("/", "/table", "/screen", "/games/1")]
        return re.sub(r'<label class="pick.*?</label>', "", " ".join([*texts, str(client.get("/games/1/film").json)]))

    client = visitor(live.table, live.library)
    enter("call", "N1NT EP SP WP")
    enter("play", "EQD S2D W3D N4D EKC")
    assert ("Q♦" in pages(), "K♣" in pages()) == (False, True)
    trick = next(ruling for ruling in live.table.view().rulings if ruling.ruling == "trick")
    assert "East plays Q♦" in client.get(f"/games/1/evidence?t={trick.t}").json["html"]
    enter("claim", tricks=7)
    assert "Q♦" in pages()


def test_the_sheet_adds_up_each_sides_boards_in_swedish_too(live, enter, visitor):
    client = visitor(live.table, live.library)
    for calls, tricks in [("N4S EP SP WP", 10), ("EP SP WP NP", None), ("S3NT WX NP EP SP", 7)]:
        enter("call", calls)
        if tricks:
            enter("claim", tricks=tricks)
        board = live.table.view().start.board
        live.table.control("rematch")
        while live.table.view(live.table.view(), 0.1).start.board == board:
            pass
    assert live.writer.wait(30)
    sheet = client.get("/", headers={"Accept-Language": "sv"}).text.partition("Protokoll")[2].partition("</table>")[0]
    words = re.sub("<[^>]*>", "", sheet).split()
    assert " ".join(words[4:]) == "1 4♠ Nord = 420 2 Rundpass 3 3NT× Syd −2 300 Summa 420 300"  # noqa: RUF001
    assert client.get("/games/3/series.pbn").text.count("[Board ") == 3
    assert "träkarlen" in client.get("/how-to-play?game=bridge", headers={"Accept-Language": "sv"}).text


def test_a_photograph_gives_a_hands_cards_and_is_not_stored(client, hand_photo, tmp_path):
    before = set(tmp_path.rglob("*"))
    assert send(client, hand_photo(HAND)).json["cards"] == sorted(HAND)
    assert {path for path in tmp_path.rglob("*") if "sqlite" not in path.name} <= before


def test_a_photograph_that_cannot_be_used_is_refused_with_the_reason(client, hand_photo):
    huge = BytesIO()
    Image.new("1", (8000, 7000)).save(huge, "PNG")
    causes = {
        b"": "not a picture",
        hand_photo([])[:900]: "not a picture",
        huge.getvalue(): "52 megapixels",
        bytes(25_000_001): "25 MB",
    }
    assert all(cause in send(client, content).json["error"] for content, cause in causes.items())
    assert [send(client, b"x").status_code for _ in range(9)][-2:] == [400, 429]
