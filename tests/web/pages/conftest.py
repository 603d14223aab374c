import html
import re

import pytest

from probant.service import Service
from probant.web.app import create_app
from probant.web.gate import CALLER, LOCAL_CALLER
from probant.web.views import SERVICE


class Visitor:
    """Reads pages as a browser does: it asks for HTML, follows redirects, and fetches the parts that come later."""

    app = None  # Shared, since compiling its routes and templates costs more than any test.

    def __init__(self, service, caller=LOCAL_CALLER, language="en"):
        Visitor.app = Visitor.app or create_app(service)
        self._service, self._client = service, self.app.test_client()
        self._client.environ_base |= {
            "asgi.scope": {CALLER: caller},
            "HTTP_ACCEPT": "text/html,*/*",
            "HTTP_ACCEPT_LANGUAGE": language,
        }

    @property
    def client(self):
        self._client.application.extensions[SERVICE] = self._service
        return self._client

    def get(self, address, status=200):
        return self.read(self.client.get(address, follow_redirects=True), status)

    def post(self, address, status=200, /, **form):
        return self.read(self.client.post(address, data=form, follow_redirects=True), status)

    def ask(self, question, **more):
        return self.post("/ask", question=question, **more)

    def links(self, start):
        return [link for link in map(html.unescape, re.findall('href="([^"]*)"', self.html)) if link.startswith(start)]

    def read(self, response, status):
        assert (response.status_code, response.mimetype) == (status, "text/html"), response.text
        self.path = response.request.path
        self.html = re.sub('<div data-later="([^"]*)"', self._part, response.text)
        content = self.html.partition("<main")[2]
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", content)).split())

    def _part(self, found):
        response = self.client.get(html.unescape(found[1]))
        assert response.status_code == 200, response.text
        return f"{response.text}<div"


@pytest.fixture(scope="session")
def visit():
    return Visitor


@pytest.fixture
def steward(desk):
    return Visitor(desk)


@pytest.fixture(scope="module")
def demo(demo_workspace):
    service = Service(demo_workspace, warm=True)
    yield service
    service.store.close()
