import pytest
import yaml
from calls.simulated import Office

from brogue.routing.routes_file import DEFAULT_ROUTES


@pytest.fixture
def office(router, tmp_path):
    return lambda **settings: Office(router, tmp_path, **settings)


@pytest.fixture(scope="session")
def routes_with_targets(tmp_path_factory):
    """The default routes, each with its own extension."""
    routes = yaml.safe_load(DEFAULT_ROUTES.read_text())
    for label, route in routes["routes"].items():
        route["transfer"] = f"sip:{label}@127.0.0.1:5090"
    routes["routes"]["sales"]["transfer"] = "+15550123"
    path = tmp_path_factory.mktemp("routes") / "routes.yaml"
    path.write_text(yaml.safe_dump(routes, sort_keys=False))
    return str(path)
