import httpx
import pytest

from cogdraw.web.server import serve
from tests.web.staff import Staff


@pytest.fixture
def running(tmp_path):
    with serve(tmp_path / "study.cogdraw") as running:
        yield running


@pytest.fixture
def client(running):
    headers = {"Authorization": f"Bearer {running.token}", "Content-Type": "application/json"}
    with httpx.Client(base_url=running.origin, headers=headers, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def page(browser, running):
    """Signed in. A script's error, a breach of the content policy or a request to another host fails the test."""
    problems = []
    with browser.new_context(has_touch=True) as context:
        context.set_default_timeout(30_000)
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("console", lambda said: "Content Security" in said.text and problems.append(said.text))
        context.on("request", lambda sent: sent.url.startswith(running.origin) or problems.append(sent.url))
        page = context.new_page()
        page.goto(running.address)
        yield page
    assert problems == []


@pytest.fixture
def invite(client, running):
    """Starts a visit, and gives its address."""

    def invite(*tests, **more):
        made = client.post("/api/visits", json={"participant": "007", "tests": tests or ["clock"], **more})
        assert made.status_code == 201, made.text
        return running.origin + made.json()["here"]

    return invite


@pytest.fixture
def staff(page, client):
    return Staff(page, client)
