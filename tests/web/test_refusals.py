import json
import signal
import socket
from pathlib import Path

import pandas as pd
import pytest

import sim
from sim.web.serve import _listening
from tests.helpers import complaint, needs_signals, started
from tests.web.client import Client

pytestmark = pytest.mark.slow


@pytest.fixture
def client():
    with sim.serve("pillar", 50, no_browser=True) as page:
        yield Client(page.url)


def test_it_listens_on_the_loopback_address_only():
    with _listening(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_request_needs_the_token_and_our_own_host_and_origin(client):
    own, port = client.address.netloc, client.address.port
    assert client.ask()[0] == client.ask(Host=f"localhost:{port}")[0] == client.ask(Origin=f"http://{own}")[0] == 200
    for path in ("/", "/versions", f"{client.address.path[:-2]}/", f"{client.address.path[:-1]}x/", "/%FF/"):
        status, text = client.ask(path)
        assert status == 403 and client.address.path.encode() not in text
    for headers in (
        {"Host": f"cards.example:{port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://cards.example"},
        {"Origin": "null"},
    ):
        assert client.ask(**headers)[0] == client.ask("do/variants", '{"changes": {"laps": 2}}', **headers)[0] == 403
    assert "Variant" not in client.words("variants")


def test_a_request_that_is_too_large_or_malformed_is_refused(client):
    assert client.ask("do/variants", "", **{"Content-Length": "999999999"})[0] == 413
    assert client.ask("do/variants", "", **{"Transfer-Encoding": "chunked"})[0] == 413
    assert [client.ask("do/variants", body)[0] for body in ("{", "[]", "[" * 30_000, b"\xff")] == [400] * 4
    assert [client.ask(path)[0] for path in ("parts/base", "parts/..%2Fbase", "copies/1", "do/begin")] == [404] * 3 + [
        405
    ]
    for odd in (None, 1.5, True, "x", "9" * 5000, [], [[]], {"a": None}, [None, {}], 10**30):
        for action in ("variants", "remove", "begin", "move", "undo", "hint", "watch", "turn"):
            assert client.do(action, **dict.fromkeys(("changes", "variant", "seats", "number", "step", "turn"), odd))


def test_so_is_a_huge_number_or_half_a_character(client):
    assert client.ask("copies/" + "9" * 5000)[0] == 404
    for changes in ({"laps": "\ud800"}, {"\udfff": 1}, {"winnetou.traits": ["\ud800"]}):
        assert client.ask("do/variants", json.dumps({"changes": changes}))[0] == 400


def test_too_much_work_is_refused(client):
    assert "may change 24 values" in client.do("variants", changes={f"key{n}": 1 for n in range(25)})
    assert [client.do("variants", changes={"max_moves": n}) for n in range(1, 13)] == [""] * 12
    assert "12 variants are kept at most" in client.do("variants", changes={"max_moves": 13})
    assert "no strategy" in client.do("begin", seats=["human", "search@rollouts=1000000"], number=0)
    assert "it has 2 seats" in client.do("begin", seats=["human"] + ["thrower"] * 50, number=0)
    assert "take one seat yourself" in client.do("begin", seats=["human", "human"], number=0)


def test_no_request_names_a_file():
    Path("bot.py").write_text("open('ran', 'w').close()")
    with sim.serve("fudge", 1, no_browser=True) as page:
        client = Client(page.url)
        for action, first in (("begin", "human"), ("watch", "balanced")):
            assert "there is no strategy 'bot.py'" in client.do(action, seats=[first, "bot.py"], number=0)
        for key in ("scenario", "balanced@limit"):
            assert "cannot be changed here" in client.do("variants", changes={key: "bot.py"})
    assert not Path("ran").exists()


def test_what_cannot_be_served_is_refused_at_once():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "leave --port out" in complaint(sim.serve, "pillar", port=taken.getsockname()[1], no_browser=True)
    assert "--port" in complaint(sim.serve, "pillar", port=70_000)
    assert "never saved" in complaint(sim.serve, "pillar", cards=pd.DataFrame({"id": ["a"]}))
    sim.run("pillar", 10, out="saved")
    assert "never changes" in complaint(sim.serve, "saved")


@needs_signals
def test_the_command_prints_its_address_and_ctrl_c_stops_it_while_it_works():
    with started("-m", "sim", "serve", "pillar", "-n", "100M", "--no-browser", "--json") as process:
        try:
            (url,) = json.loads(process.stdout.readline()).values()
            Client(url).once("status", "…")
        finally:
            process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, output) == (130, "") and "Traceback" not in errors
