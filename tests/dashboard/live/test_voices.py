"""Which voice a page speaks with, given the voices as each browser lists them."""

from dashboard.app import serving

CHOSEN = """async (voices) => {
  let chosen;
  window.SpeechSynthesisUtterance = class {};
  speechSynthesis.getVoices = () => voices;
  speechSynthesis.speak = ({ voice, lang }) => (chosen = [voice?.name ?? null, lang]);
  (await import("/static/sounds.js")).speak("Foul");
  return chosen;
}"""


def voice(name, *, default=False, local=True):
    return {"name": name, "lang": "en-US", "default": default, "localService": local}


def test_a_joke_voice_is_never_picked_for_being_first_and_a_remote_one_never_at_all(phone, table, library, access):
    safari = [voice(name, default=True) for name in ("Albert", "Bad News", "Samantha")]
    chrome = [voice("Albert"), voice("Samantha", default=True)]
    online = [voice("Google", default=True, local=False), voice("David")]
    with serving(table, library, access, 0) as port:
        phone.goto(f"http://127.0.0.1:{port}/games")
        chosen = [phone.evaluate(CHOSEN, voices) for voices in (safari, chrome, online)]
    assert chosen == [[None, "en"], ["Samantha", "en"], ["David", "en"]]
