"""What is said at the table, by language."""

from typing import Literal

Language = Literal["english", "swedish"]

CALL = "stress"

TALK: dict[Language, list[str]] = {
    "english": [
        *("one two three", "mine", "no", "wait", "got it", "oh come on", "that was mine", "I was first", "your turn"),
        *("hey", "stop", "go", "again", "ace", "six", "seven", "sixes", "kings", "queen of spades", "jack of hearts"),
        *("snap", "speed", "so slow", "sorry", "ouch", "ha ha ha", "that's not fair", "pick them up", "I can't play"),
        *("who wants some juice", "dinner is ready", "the same cards", "let's start", "shuffle first", "nice"),
        *("is this the last one", "she always wins", "pass the crisps", "what time is it", "thanks", "please"),
        *("it was so close", "seriously", "next", "this is easy", "just a second", "three eights", "switch sides"),
        *("where is my phone", "school starts at nine", "it rained all Saturday", "false slap", "dead heat"),
        *("south was first", "north picks up", "your sister sits there", "these are stacked", "oops", "faster"),
    ],
    "swedish": [
        *("ett två tre", "min", "nej", "vänta", "ja", "kom igen", "den var min", "jag var först", "din tur", "hallå"),
        *("stopp", "kör", "igen", "sju", "sjuor", "kung", "spader dam", "hjärter knekt", "så segt", "förlåt", "aj"),
        *("ha ha ha", "det är fusk", "ta upp dem", "jag kan inte lägga", "vem vill ha saft", "maten är klar"),
        *("samma kort", "nu börjar vi", "blanda först", "snyggt", "är det sista", "hon vinner jämt", "skicka chipsen"),
        *("vad är klockan", "tack", "snälla", "det var nära", "seriöst", "nästa", "så lätt", "en sekund", "tre åttor"),
        *("byt sida", "var är min telefon", "skolan börjar nio", "det regnade i lördags", "falskt slag", "dött lopp"),
        *("syd var först", "nord tar upp", "din syster sitter där", "hoppsan", "fortare", "sluta", "precis", "visst"),
    ],
}

SOUND_ALIKES: dict[Language, list[str]] = {
    "english": [
        *("yes", "yes yes", "less", "guess", "mess", "dress", "press", "chess", "bless", "success", "rest", "best"),
        *("test", "street", "stretch", "straight", "strong", "strike", "steps", "sets", "says", "space", "stairs"),
        *("fresh", "trace", "tricks", "spread", "stars"),
    ],
    "swedish": [
        *("ess", "två ess", "sex", "tre", "dess", "press", "adress", "strax", "streck", "sträcka", "stryk", "strunt"),
        *("test", "bäst", "häst", "fest", "mest", "rest", "stråle", "spets", "kex", "ses", "stats"),
        *("gräs", "triss", "träff", "sats", "släpp"),
    ],
}
