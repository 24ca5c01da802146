"""The server's guards, its limits and what it keeps. Every request goes to a server that the test has started."""

import http.client
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest
from served import PATIENCE_SECONDS, served

from goose_markov.workbench.drafts import Drafts
from goose_markov.workbench.guards import MAX_REQUEST_BYTES
from goose_markov.workbench.messages import Version
from goose_markov.workbench.opening import new_draft
from goose_markov.workbench.server import opened_in_browser

SMALL = "goal = 12\ndice = [4]\n"
SLOW = 'extends = "laurie"\n'
"""With four players."""


@contextmanager
def response(server, method, path, body=None, query=None, **headers):
    """As the page would send it. A header of None is left out."""
    headers = {name: value for name, value in ({"Origin": server.address} | headers).items() if value is not None}
    path += f"{'&' if '?' in path else '?'}{server.query if query is None else query}"
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE_SECONDS)) as connection:
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
        with connection.getresponse() as answer:
            yield answer


def status(server, *request, **headers):
    with response(server, *request, **headers) as answer:
        return answer.status


def ask(server, *request):
    with response(server, *request) as answer:
        assert answer.status == 200, answer.read()
        return json.load(answer)


def upload(server, text, name="board.toml"):
    return ask(server, "POST", f"/api/drafts?name={name}", text.encode())


def order(draft, text=None, **options):
    return {"draft": draft["id"], "version": {"text": text or draft["version"]["text"]}, "options": options}


def task(server, name, *arguments, **options):
    with response(server, "POST", f"/api/tasks/{name}", order(*arguments, **options)) as answer:
        return {key: value for line in answer for key, value in json.loads(line).items()}


def change(server, draft, **fields):
    return ask(server, "PATCH", f"/api/drafts/{draft['id']}", {"revision": draft["revision"], **fields})


def given(server):
    return ask(server, "GET", f"/api/drafts/{ask(server, 'GET', '/api/start')['given']}")


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_gone(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    (folder / "parent.toml").write_text(SMALL)
    (folder / "child.toml").write_text('extends = "parent.toml"\nante = 1\n')
    (folder / "private.toml").write_text(SMALL + 'title = "Private words"\n')
    return folder


@pytest.fixture(scope="module")
def server(home):
    with served(home / "work", "child.toml", cwd=home) as running:
        yield running


def test_it_listens_on_the_loopback_address_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize("query", ["", "token=", "token=guess", "token=%C3%A9"])
def test_without_the_token_nothing_is_read_or_changed(server, query):
    before = ask(server, "GET", "/api/drafts")
    draft = f"/api/drafts/{before[0]['id']}"
    product = task(server, "ruleset", given(server))["file"]["address"].partition("?")[0]
    for request in (
        *(("GET", path) for path in ("/api/start", "/api/drafts", "/api/catalogue", draft, product)),
        *(("POST", path, b"") for path in ("/api/drafts", "/api/catalogue/kata", f"{draft}/recovery")),
        ("POST", "/api/tasks/view", order(given(server))),
        ("POST", "/api/tasks/new", {}),
        ("POST", f"{draft}/copy", {"title": "Copy"}),
        ("PATCH", draft, {"revision": 0, "text": ""}),
        ("DELETE", draft),
    ):
        assert status(server, *request, query=query) == 401, request
    assert ask(server, "GET", "/api/drafts") == before


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_drafts_are_private_even_in_an_open_folder(tmp_path):
    tmp_path.chmod(0o755)
    with served(tmp_path, "kata"):
        assert [file.stat().st_mode & 0o077 for file in tmp_path.iterdir()] == [0]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_the_browser_gets_the_token_from_a_private_file_and_not_from_its_command_line(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    with opened_in_browser("http://127.0.0.1:1/?token=secret"):
        eventually(lambda: opened)
        page = Path(opened[0].removeprefix("file://"))
        assert "secret" not in opened[0] and "url=http://127.0.0.1:1/?token=secret" in page.read_text()
        assert page.parent.stat().st_mode & 0o077 == 0
    assert not page.exists()


def test_a_change_whose_answer_was_lost_is_made_once(server):
    draft = upload(server, SMALL + "squares.3.wait = 1\n")
    first, again = (change(server, draft, id="a", edit={"action": "exchange", "square": 3, "other": 4}) for _ in "12")
    assert first == again and "squares.4.wait" in again["version"]["text"]


def test_what_is_left_of_a_draft_is_recovered_wherever_it_is_cut(tmp_path):
    drafts, first = Drafts(tmp_path), Version(text='title = "Gęś \\"x\\""\n' + SMALL)
    draft = new_draft("pond", first, None)
    draft.advance(last := Version(text=first.text + "ante = 2\n", readings={"a": "b"}), None)
    file = tmp_path / f"{drafts.save(draft).id}.json"
    content = file.read_bytes()
    for length in range(len(content)):
        file.write_bytes(content[:length])
        whole, (remains,) = drafts.listed()
        assert not whole and (remains.versions or length < content.index(b"goal"))
        if length >= content.index(b'"past"'):
            assert (drafts.recovered(draft.id).version, drafts.recovered(draft.id).past) == (last, [first])


def test_another_host_is_refused(server):
    assert status(server, "GET", "/api/drafts", Host=f"localhost:{server.port}", Origin=None) == 200
    for path in ("/", "/api/drafts"):
        assert status(server, "GET", path, Host="site.example", Origin="http://site.example") == 400


@pytest.mark.parametrize("origin", ["http://site.example", "http://127.0.0.1:1", "null", None])
def test_another_origin_changes_nothing(server, origin):
    before = ask(server, "GET", "/api/drafts")
    address = f"/api/drafts/{before[0]['id']}"
    for request in (("POST", "/api/drafts", b""), ("DELETE", address), ("PATCH", address, {"revision": 0, "text": ""})):
        assert status(server, *request, Origin=origin) == 403
    assert ask(server, "GET", "/api/drafts") == before


def test_the_page_cannot_be_framed_and_a_product_has_no_origin(server):
    with response(server, "GET", "/") as answer:
        assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]
    with response(server, "GET", task(server, "ruleset", given(server))["file"]["address"]) as answer:
        assert answer.headers["Content-Security-Policy"].startswith("sandbox allow-scripts allow-forms;")


def test_requests_have_a_size_limit(server):
    assert status(server, "POST", "/api/drafts", None, **{"Content-Length": str(MAX_REQUEST_BYTES + 1)}) == 413
    assert status(server, "POST", "/api/drafts", b"#" * (2**20 + 1)) == 400
    too_long = SMALL + "#" * 2**20
    assert "limit of 1 MB" in task(server, "view", given(server), too_long)["view"]["faults"][0]["words"]
    assert "limit of 1 MB" in task(server, "figures", given(server), too_long)["error"]


def test_a_malformed_request_is_refused_in_words(server):
    draft = given(server)
    for body in (b"{", b'{"revision": 0, "text": "\\ud800"}', {"revision": 0, "players": 0}):
        assert status(server, "PATCH", f"/api/drafts/{draft['id']}", body) == 400
    assert status(server, "POST", "/api/tasks/view", order(draft) | {"allowed": ["private.toml"]}) == 400
    assert "no such task" in task(server, "dance", draft)["error"]


@pytest.mark.parametrize("parent", ["laurie", "parent.toml", "./child.toml", "{home}/parent.toml"])
def test_a_ruleset_may_extend_a_shipped_board_or_a_given_file(server, home, parent):
    assert task(server, "view", upload(server, f'extends = "{parent.format(home=home)}"'))["view"]["faults"] == []


@pytest.mark.parametrize("parent", ["private.toml", "{home}/private.toml", "work/../private.toml", "missing.toml"])
def test_and_no_other_file(server, home, parent):
    draft = upload(server, f'extends = "{parent.format(home=home)}"')
    assert "reads only shipped boards" in task(server, "view", draft)["view"]["faults"][0]["words"]
    assert "reads only shipped boards" in task(server, "picture", draft)["error"]
    assert draft["title"] == "board"
    for name in ("figures", "impact", "compare", "printed", "game", "report"):
        assert "reads only shipped boards" in task(server, name, draft)["error"], name


def test_no_other_name_is_taken_for_a_path(server, home):
    for name in (str(home / "private.toml"), "private.toml", "../private"):
        assert status(server, "POST", "/api/tasks/compare", order(given(server)) | {"other": name}) == 400
    assert status(server, "POST", "/api/catalogue/private.toml") == 400
    assert upload(server, SMALL, name="../up.toml")["name"] == "up.toml"
    assert {path.name for path in home.iterdir()} == {"work", "parent.toml", "child.toml", "private.toml"}


def test_an_edited_board_does_not_pass_for_the_shipped_one(server):
    draft = ask(server, "POST", "/api/catalogue/kata")
    assert "Variant of" not in task(server, "impact", draft, players=1)["html"]
    edited = change(server, draft, edit={"action": "enter", "path": ["ante"], "text": "2"})
    assert "Variant of" in task(server, "impact", edited, players=1)["html"]
    assert ask(server, "POST", "/api/catalogue/kata")["version"] == draft["version"]


def test_typing_is_undone_in_one_step(server):
    draft = upload(server, "a")
    for text, gesture in (("ab", "first"), ("abc", "first"), ("abcd", "second")):
        draft = change(server, draft, text=text, gesture=gesture)
    for step, text in (("undo", "abc"), ("undo", "a"), ("undo", "a"), ("redo", "abc")):
        draft = change(server, draft, step=step)
        assert draft["version"]["text"] == text


def test_two_windows_do_not_write_over_each_other(server):
    draft = upload(server, SMALL)
    first, second = (change(server, draft, text=f"{SMALL}# {which}") for which in ("first", "second"))
    assert second["id"] != first["id"]
    assert "kept as a copy" in second["notice"]
    assert change(server, draft, step="undo")["version"] == first["version"]


def test_a_copy_is_a_board_of_its_own_without_the_game_in_play(server):
    draft = upload(server, f'title = "Pond"  # for now\n{SMALL}')
    assert draft["title"] == "Pond"
    ask(server, "PUT", f"/api/drafts/{draft['id']}/kept/play", {"turn": 3})
    copy = ask(server, "POST", f"/api/drafts/{draft['id']}/copy", {"title": "Lake"})
    assert (copy["name"], copy["version"]["text"]) == ("Lake.toml", f'title = "Lake"  # for now\n{SMALL}')
    assert ask(server, "GET", f"/api/drafts/{copy['id']}/kept/play") is None
    assert ask(server, "GET", f"/api/drafts/{draft['id']}") == draft
    broken = upload(server, "goal = ")
    assert ask(server, "POST", f"/api/drafts/{broken['id']}/copy", {"title": "Lake"})["version"] == broken["version"]


def test_a_listed_board_needs_no_worker_again_and_a_discarded_one_leaves_nothing(tmp_path):
    drafts = Drafts(tmp_path)
    for number in range(100):
        drafts.save(new_draft("board", Version(text=f'title = "Number {number}."\n{SMALL}'), None))
    with served(tmp_path) as server:
        first, *others = ask(server, "GET", "/api/drafts")
        ask(server, "DELETE", f"/api/drafts/{first['id']}")
        assert ask(server, "GET", "/api/drafts") == others
    assert {each["title"] for each in (first, *others)} == {f"Number {number}." for number in range(100)}
    assert not any(first["title"] in file.read_text() for file in tmp_path.iterdir())
    with served(tmp_path) as server:
        workers = server.workers()
        for worker in workers:
            worker.suspend()
        try:
            assert ask(server, "GET", "/api/drafts") == others
        finally:
            for worker in workers:
                worker.resume()


def test_a_task_stops_when_the_page_drops_it(server):
    def time_spent():
        return sum(sum(worker.cpu_times()[:2]) for worker in server.workers())

    def is_idle():
        try:
            before = time_spent()
            time.sleep(1)
            return time_spent() == before
        except psutil.NoSuchProcess:
            return False

    # Left to itself, this search would outlast the test's patience.
    brief = {"wants": ["turns<=1.5"], "seconds": 10 * PATIENCE_SECONDS}
    with response(server, "POST", "/api/tasks/design", order(upload(server, SLOW), brief=brief)) as answer:
        assert json.loads(answer.readline()).keys() & {"progress", "so_far"}
    eventually(is_idle)
    assert "view" in task(server, "view", given(server))


def test_a_worker_that_is_killed_gives_a_message_and_is_replaced(server):
    brief = {"wants": ["turns<=1.5"], "seconds": 10 * PATIENCE_SECONDS}
    with response(server, "POST", "/api/tasks/design", order(upload(server, SLOW), brief=brief)) as answer:
        assert json.loads(answer.readline()).keys() & {"progress", "so_far"}
        workers = server.workers()
        for worker in workers:  # the idle ones too
            worker.kill()
        assert "stopped from outside" in json.loads(answer.readlines()[-1])["error"]
    eventually(lambda: all(map(is_gone, workers)))
    assert "view" in task(server, "view", given(server))


def test_the_limit_on_time(tmp_path):
    with served(tmp_path, "--max-seconds", 1) as server:
        assert "limit of 1 second" in task(server, "figures", upload(server, SLOW), players=4)["error"]


def test_the_limit_on_memory(tmp_path):
    with served(tmp_path, "--max-memory", 10) as server:
        assert "needs more memory" in task(server, "figures", upload(server, SLOW), players=4)["error"]


def test_workers_leave_with_a_server_that_is_killed(tmp_path):
    with served(tmp_path) as server:
        ask(server, "GET", "/api/drafts")
        workers = server.workers()
        server.process.kill()
        eventually(lambda: all(map(is_gone, workers)))
    assert workers


def test_ctrl_c_just_as_the_event_loop_is_made_stops_it_quietly(tmp_path):
    program = """
import asyncio, signal
from goose_markov.cli.app import app
enter = asyncio.Runner.__enter__
def interrupted(runner):
    signal.raise_signal(signal.SIGINT)
    return enter(runner)
signal.signal(signal.SIGINT, signal.default_int_handler)
asyncio.Runner.__enter__ = interrupted
app(["serve", "--port", "0", "--no-browser"])
"""
    environment = os.environ | {"GOOSE_MARKOV_WORKBENCH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.stderr.splitlines()[1:] == ["Interrupted."]


def test_a_restart_goes_on_with_the_draft_unless_the_file_has_changed(tmp_path, write):
    board = write(SMALL)
    with served(tmp_path / "work", board) as server:
        edited = change(server, given(server), text=SMALL + "ante = 2\n")
    assert board.read_text() == SMALL
    with served(tmp_path / "work", board) as server:
        assert given(server) == edited | {"saved": given(server)["saved"]}
    board.write_text(SMALL + "ante = 3\n")
    with served(tmp_path / "work", board) as server:
        assert given(server)["version"]["text"] == board.read_text()
        assert ask(server, "GET", f"/api/drafts/{edited['id']}")["version"] == edited["version"]


def test_a_busy_port_gets_a_plain_message(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("GOOSE_MARKOV_WORKBENCH", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("serve", "--port", port, "--no-browser")
    assert result.exit_code == 2
    assert result.stderr.startswith(f"error: port {port} is in use")


@pytest.mark.parametrize(("name", "words"), [("lauri", "Did you mean 'laurie'?"), ("missing.toml", "cannot read")])
def test_a_ruleset_that_is_not_there_is_refused_before_it_starts(cli, tmp_path, monkeypatch, name, words):
    monkeypatch.setenv("GOOSE_MARKOV_WORKBENCH", str(tmp_path))
    result = cli("serve", name, "--port", 0, "--no-browser")
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_other_commands_do_not_import_the_web_framework():
    program = "import sys, goose_markov.cli.app; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"starlette", "uvicorn", "pydantic", "tomlkit", "goose_markov.workbench"} & set(modules)
