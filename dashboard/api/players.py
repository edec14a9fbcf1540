"""The players, with their records and ratings."""

from dataclasses import asdict

from flask import Blueprint, abort

from dashboard.api.reading import PREFIX
from dashboard.players.ranking import Wanted, ranking
from dashboard.review.library import Library
from dashboard.web.arguments import query
from referee.archive import Archive
from referee.archive.roster import Standing
from referee.fields import Json
from referee.games import DEFAULT
from referee.phrases import phrase
from referee.ratings import Rating


def blueprint(library: Library) -> Blueprint:
    api = Blueprint("players_api", __name__, url_prefix=PREFIX)

    @api.get("/players")
    def players() -> dict[str, object]:
        with library.archive() as archive:
            return {"players": list(_players(archive).values())}

    @api.get("/players/<int:player>")
    def player(player: int) -> dict[str, object]:
        with library.archive() as archive:
            return _players(archive).get(player) or abort(
                404, phrase("There is no such player. They may have been merged with another, or their games deleted.")
            )

    @api.get("/ratings")
    def ratings() -> dict[str, object]:
        wanted = query(Wanted)
        with library.archive() as archive:
            ranked = ranking(archive, wanted.kind(DEFAULT), wanted.half_year())
            names = {each.id: each.name for each in archive.roster.players()}
        return {
            "game": ranked.kind,
            "season": ranked.season and str(ranked.season),
            "seasons": list(map(str, ranked.seasons)),
            "ratings": [
                {"id": who, "name": names[who], **_rating(each)} for who, each in ranked.ratings.items() if who in names
            ],
        }

    return api


def _players(archive: Archive) -> dict[int, dict[str, object]]:
    standings, records = archive.roster.standings(), dict[int, dict[str, Json]]()
    ranked = {kind: ranking(archive, kind, None).ratings for kind in {each.kind for each in standings}}
    for each in standings:
        records.setdefault(each.player.id, {})[each.kind] = _record(each, ranked[each.kind].get(each.player.id))
    return {each.player.id: {**asdict(each.player), "records": records[each.player.id]} for each in standings}


def _record(standing: Standing, rating: Rating | None) -> Json:
    played = {"games": standing.games, "won": standing.won, "lost": standing.lost}
    return {**played, "last_played": standing.last_played.isoformat(), "rating": rating and _rating(rating)}


def _rating(rating: Rating) -> Json:
    rounded = {"mu": round(rating.mu, 3), "sigma": round(rating.sigma, 3)}
    return {**asdict(rating), **rounded, "provisional": rating.provisional}
