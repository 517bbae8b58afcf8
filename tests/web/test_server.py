import io
import json
import mimetypes
import ssl

import httpx
import pytest
import trustme
from PIL import Image

from cogdraw.web import guard
from cogdraw.web.server import Tablets, serve
from tests.drawings import clock

BYTES = {"Content-Type": "application/octet-stream"}
LINE = json.dumps(
    {"x": [1, 50, 99, 140], "y": [1, 9, 30, 60], "time": [0, 10, 20, 30], "pointerType": "pen"}
).encode()


def photo():
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x013B] = "Margaret Example"
    Image.fromarray(clock(1)).save(file, "JPEG", exif=exif, quality=90)
    return file.getvalue()


def upload(client, content, **query):
    return client.post("/api/drawings", params={"test": "clock", **query}, content=content, headers=BYTES)


def test_an_upload_is_scored_once_and_kept_without_its_metadata(client, tmp_path):
    (first,) = upload(client, photo(), name="../../x.jpg", participant="007").json()
    assert first["finals"]["shulman"] == {"score": 5, "source": "machine"}
    assert upload(client, photo(), name="../../x.jpg").json() == [first]
    for kind in first["pictures"]:
        assert Image.open(io.BytesIO(client.get(f"/api/drawings/1/pictures/{kind}").content)).width > 100
    assert b"Margaret" in photo()
    assert b"Margaret" not in (tmp_path / "study.cogdraw").read_bytes()
    assert "/api/drawings/{number}/ratings" in client.get("/api/openapi.json").json()["paths"]


def test_bad_uploads_name_the_cause(client, monkeypatch):
    assert "truncated" in upload(client, photo()[:2000]).json()["detail"]
    assert "pentagons" in upload(client, photo(), test="house").json()["detail"]
    assert upload(client, photo(), participant="=1+1").status_code == 422
    monkeypatch.setattr(guard, "MAX_UPLOAD_BYTES", 1000)
    assert upload(client, b"x" * 1001).status_code == 413
    assert upload(client, iter([b"x" * 600] * 2)).status_code == 413
    assert client.get("/api/study").json()["counts"] == {}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "clinic.example"}, 403),
        ({"Origin": "http://clinic.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_token_host_and_origin(client, headers, status):
    response = client.get("/api/study", headers=headers)
    assert response.status_code == status
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_the_cookie_alone_changes_nothing(client, running):
    del client.headers["Authorization"]
    assert client.get(running.address).status_code == 303
    assert client.get("/api/study").status_code == 200
    assert client.get("/api/study", headers={"Sec-Fetch-Site": "same-site"}).status_code == 401
    assert upload(client, photo()).status_code == 401


def test_blind_mode_sends_no_score(client):
    upload(client, photo())
    blind = client.get("/api/queue", params={"scope": "all", "rater": "Ann", "blind": True}).json()
    assert (blind["machine"], blind["finals"], blind["state"]) == (None, {}, None)
    assert blind["pictures"] == ["plain", "page"]


def test_tablets_need_tls(cli):
    done = cli("serve", "--tablet", "localhost", "--no-browser", timeout=60)
    assert (done.returncode, "needs TLS" in done.stderr) == (2, True)


def test_a_tablet_can_hand_in_its_own_tasks_and_nothing_else(tmp_path):
    authority, pem, trust = trustme.CA(), tmp_path / "both.pem", ssl.create_default_context()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.configure_trust(trust)
    with serve(tmp_path / "s.cogdraw", 0, Tablets("127.0.0.1", 0, pem, pem)) as running:

        def client(origin, token):
            return httpx.Client(
                base_url=origin, headers={"Authorization": f"Bearer {token}"}, verify=trust, trust_env=False
            )

        staff = client(running.origin, running.token)
        links = staff.post("/api/visits", json={"participant": "P-77", "tests": ["clock"]}).json()
        assert links["tablet"].startswith("https://")
        assert links["qr_code"].startswith("data:image/svg")
        token = links["tablet"].partition("#")[2]
        tablet = client(running.tablet_origin, token)

        def hand_in(test, content):
            return tablet.put(f"/draw/tasks/{test}", content=content, headers=BYTES).status_code

        assert "P-77" not in tablet.get("/draw/tasks").text
        assert [hand_in("pentagons", LINE), hand_in("clock", photo())] == [403, 422]
        assert [hand_in("clock", LINE), hand_in("clock", LINE), hand_in("clock", LINE + b" ")] == [
            204,
            204,
            204,
        ]
        assert len(staff.get("/api/participant", params={"name": "P-77"}).json()) == 2
        for stranger in (tablet, client(running.origin, token), client(running.tablet_origin, running.token)):
            assert {
                stranger.get(path).status_code for path in ("/", "/api/drawings/1", "/api/export.csv")
            } == {401}
        staff.delete("/api/participant", params={"name": "P-77"})
        assert tablet.get("/draw/tasks").status_code == 401


def test_one_picture_is_not_filed_under_two_people(client):
    upload(client, photo(), participant="007")
    assert "for participant 007" in upload(client, photo(), participant="008").json()["detail"]
    assert upload(client, photo(), participant="008", test="pentagons").status_code == 422
    client.patch("/api/drawings/1", json={"visit": "2"})
    moved = client.patch("/api/drawings/1", json={"participant": "008"}).json()
    assert (moved["participant"], moved["visit"], client.get("/api/drawings/2").status_code) == (
        "008",
        "2",
        404,
    )


def test_scripts_and_styles_keep_their_types_whatever_the_system_says(tmp_path):
    for suffix in (".js", ".css", ".html"):
        mimetypes.add_type("text/plain", suffix)
    with serve(tmp_path / "study.cogdraw") as running, httpx.Client(trust_env=False) as client:
        served = [
            client.get(running.origin + path) for path in ("/static/draw.js", "/static/draw.css", "/draw/")
        ]
    types = [response.headers["Content-Type"].partition(";")[0] for response in served]
    assert types == ["text/javascript", "text/css", "text/html"]
