from playwright.sync_api import expect

from dashboard.access.guard import Access
from dashboard.app import serving

SHARED = ["/", "/table", "/screen", "/api/v1/table", "/api/v1/games/1", "/games/1", "/games/1/film"]
DOWNLOADS = ["/games/1/transcript.jsonl", "/games/1/record.pbn", "/games/1/series.pbn", "/games/1/rulings.csv"]


def test_only_the_opponents_are_sent_an_alert_until_the_board_is_over(live, enter, visitor):
    def sent_by(paths):
        assert live.writer.wait(30)
        answers = {path: client.get(path) for path in paths}
        assert {answer.status_code for answer in answers.values()} == {200}
        return [path for path, answer in answers.items() if b"Precision" in answer.data]

    client = visitor(live.table, live.library)
    enter("call", "N1C EP")
    enter("alert", player="N", explanation="Precision")
    enter("call", "SP WP")
    phones = {seat: visitor(live.table, live.library).get(f"/bridge/alerts?seat={seat}") for seat in ["", *"NESW"]}
    assert [seat for seat, answer in phones.items() if "Precision" in answer.json["alerts"]] == ["E", "W"]
    assert [seat for seat, answer in phones.items() if "Precision" in answer.text] == ["N", "E", "W"]
    for stream in ("/events", "/table/events", "/screen/events"):
        with client.get(stream) as events:
            assert b"Precision" not in next(events.response)
    assert live.writer.wait(30)
    with live.library.archive() as archive:
        evidence = f"/games/1/evidence?t={archive.moves(1)[2].t}"
    assert sent_by([*SHARED, *DOWNLOADS, evidence]) == []
    assert "alert" not in client.get(DOWNLOADS[0]).text
    enter("claim", tricks=7)
    while not (view := live.table.view()).result:
        live.table.view(view, 0.1)
    public = ["/", "/screen", "/api/v1/table", "/games/1/film", *DOWNLOADS[:3], evidence]
    assert sent_by(public) == public


def test_partner_learns_nothing_by_changing_seats_and_a_spectator_is_refused(live, enter, visitor, access):
    partner = visitor(live.table, live.library)
    enter("call", "N1C")
    before = [partner.get(f"/bridge/alerts?seat={seat}").json for seat in "ES"][-1]
    enter("alert", player="N", explanation="Precision")
    while not (view := live.table.view()).scene.alerts:
        live.table.view(view, 0.1)
    assert partner.get("/bridge/alerts?seat=S").json == before
    answer = partner.get("/bridge/alerts?seat=E")
    assert ("Precision" in answer.text, "has been South" in answer.text) == (False, True)
    assert partner.get("/bridge/alerts?seat=Q").status_code == 400
    watching = {"Authorization": f"Bearer {access.devices.add('TV', 'spectator')}"}
    spectator = visitor(live.table, live.library, Access(access.devices, "0.0.0.0"))
    assert spectator.get("/bridge/alerts?seat=E", headers=watching).status_code == 403


def test_a_call_is_explained_on_one_phone_and_read_on_an_opponents(live, enter, phone, access):
    def tap(page, name):
        page.get_by_role("button", name=name, exact=True).click()

    with serving(live.table, live.library, access, 0) as port, phone.context.browser.new_page() as north:
        for page, seat in ((phone, "West"), (north, "North")):
            page.goto(f"http://127.0.0.1:{port}/")
            tap(page, seat)
        tap(north, "1 clubs")
        north.get_by_text("Alert or explain your call").click()
        north.get_by_label("What it means").press_sequentially("<b>16+")
        enter("call", "EP")
        expect(north.locator(".box")).to_contain_text("South to call")
        north.keyboard.type(" points")  # The typing has outlived a redrawing.
        tap(north, "Tell the opponents")
        expect(phone.locator("#alerts")).to_contain_text("North: 1♣ <b>16+ points")
        expect(phone.locator("#alerts")).to_be_in_viewport()
        north.get_by_text("Alert or explain your call").click()
        assert phone.evaluate("() => document.documentElement.scrollWidth") == 360
        tap(north, "Withdraw its alert")
        expect(phone.locator("#alerts")).to_be_empty()
        phone.goto("about:blank")
