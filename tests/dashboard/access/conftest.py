from unittest.mock import Mock

import pytest

from dashboard.access.button_pairing import ButtonPairing
from dashboard.access.devices import Devices
from dashboard.access.guard import Access
from dashboard.app import create_app


@pytest.fixture
def access(tmp_path):
    return Access(Devices(tmp_path), "0.0.0.0", ButtonPairing(Mock(return_value=0)))


@pytest.fixture
def app(table, library, access):
    return create_app(table, library, access)


@pytest.fixture
def device(visitor, app, access):
    def device(role=None):
        client = visitor(None, None, app=app)
        if role:
            assert (
                client.post("/pair", json={"code": access.devices.new_code(role, 60), "name": role}).status_code == 200
            )
        return client

    return device
