import mimetypes
from pathlib import Path

import dashboard


def test_no_file_is_served_as_the_systems_registry_says(table, library, visitor, monkeypatch):
    files = {file.suffix: file.name for file in (Path(dashboard.__file__).parent / "static").glob("*.*")}
    mimetypes.init()
    for suffix in files:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("page.js")[0] == "text/plain"
    client = visitor(table, library)
    served = {suffix: client.head(f"/static/{name}").mimetype for suffix, name in files.items()}
    assert served[".js"] == "text/javascript"
    assert "text/plain" not in served.values()
