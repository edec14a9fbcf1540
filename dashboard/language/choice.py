"""Chooses each request's language, and gives the templates their words in it."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from flask import Flask, Response, request
from flask_babel import Babel

from dashboard.language import words
from dashboard.language.catalogue import ENGLISH, LANGUAGES, translations
from referee import card_words, player_words
from referee.phrases import Phrase

COOKIE = "cardref_language"
_REMEMBERED = timedelta(days=400)  # The longest that browsers allow.


def _switched_to() -> str | None:
    return chosen if (chosen := request.cookies.get(COOKIE)) in LANGUAGES else None


def _chosen() -> str:
    # Werkzeug's best match would put an exact "en" before a better liked "sv-SE".
    liked = (tag.replace("_", "-").partition("-")[0].lower() for tag, quality in _by_liking() if quality > 0)
    return _switched_to() or next((language for language in liked if language in LANGUAGES), ENGLISH)


def _by_liking() -> list[tuple[str, float]]:
    return sorted(request.accept_languages, key=lambda each: -each[1])


def _said(word: Callable[..., str]) -> Callable[..., str]:
    return lambda *arguments: words.say(word(*arguments))


def _shown(value: object) -> object:
    return words.say(value) if isinstance(value, Phrase) else value


def speak_the_readers_language(app: Flask) -> None:
    Babel(app, locale_selector=lambda: _chosen() if request else ENGLISH, configure_jinja=False)
    environment: Any = app.jinja_env  # The extension adds methods.
    environment.add_extension("jinja2.ext.i18n")
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_callables(
        gettext=lambda text: translations(words.language()).gettext(text),
        ngettext=lambda one, many, n: translations(words.language()).ngettext(one, many, n),
        pgettext=lambda context, text: translations(words.language()).pgettext(context, text),
        newstyle=True,
    )
    # A phrase is translated wherever a template prints it, so that none can be forgotten.
    environment.finalize = _shown
    helpers: dict[str, Callable[..., str]] = {
        "say": words.say,
        "sentence": words.sentence,
        "decimal": words.decimal,
        "day": words.day,
        "day_and_time": words.day_and_time,
        "card_name": _said(card_words.card_name),
        "card_label": _said(card_words.card_label),
        "rank_name": _said(card_words.rank_name),
        "rank_label": _said(card_words.rank_label),
        "seat_name": _said(player_words.seat_name),
        "called": _said(player_words.called),
        "possessive": _said(player_words.possessive),
    }
    environment.filters.update(helpers)
    environment.globals.update(helpers, language=words.language, languages=LANGUAGES)

    @app.after_request
    def label(response: Response) -> Response:
        if response.mimetype in ("text/html", "application/json"):
            response.vary.update(("Accept-Language", "Cookie"))
        if response.mimetype == "text/html" and (chosen := _switched_to()):
            # The switch's script sets the cookie, and Safari forgets such a cookie after a week.
            response.set_cookie(COOKIE, chosen, max_age=_REMEMBERED, samesite="Lax")
        return response
