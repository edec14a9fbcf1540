import pytest

from cardref.storage.text_files import InputError, decoded


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "Bo,4", "Åsa,4", "Ö;77,86\r\nÖ;85,77\r\n", "Þór,47.3\nÉ,34.83\n", "# coding: ascii “ö”"]
)
def test_text_is_read_however_it_was_saved(text, encoding):
    assert decoded(text.encode(encoding), "a.csv", 100) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04" + bytes(200), "as CSV"),
        (b"\xd0\xcf\x11\xe0", "as CSV"),
        (b"\x81", "not text"),
        (b"a" * 101, "large"),
    ],
    ids=range(4),
)
def test_what_is_not_text_is_refused_for_what_it_is(content, cause):
    with pytest.raises(InputError, match=rf"^a\.csv: .*{cause}"):
        decoded(content, "a.csv", 100)
