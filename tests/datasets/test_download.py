import hashlib
import http.server
import os
import threading

import pooch
import pytest

from lecturekit import datasets
from lecturekit.datasets import download

CONTENT = b"R-1\tA pathway\tP1\tP2\n"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Stands in for the host; ``files`` is what it serves and ``asked`` what it was asked for."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            host.asked.append(self.path)
            content = host.files.get(self.path)
            self.send_response(host.refusal if content is None else 200)
            self.end_headers()
            self.wfile.write(content or b"")

        def log_message(self, *arguments):
            pass

    host = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    host.asked, host.files = [], {"/o/r/c/data/a.gmt": CONTENT, "/o/r/c/data/b.gmt": CONTENT}
    host.refusal = 404
    digest = hashlib.sha256(CONTENT).hexdigest()
    a, b = (download.RemoteFile("o/r", "c", f"data/{name}.gmt", digest) for name in "ab")
    monkeypatch.setattr(download, "FILES", {"reactome": [a], "other": [b]})
    monkeypatch.setattr(download, "_HOST", f"http://127.0.0.1:{host.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("LECTUREKIT_DATA", str(tmp_path / "data"))
    threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
    yield host
    host.shutdown()
    host.server_close()


def test_a_file_is_downloaded_once_and_quietly(server, capfd):
    for _ in range(2):
        assert datasets.reactome().sets == {"R-1": {"P1", "P2"}}
    assert server.asked == ["/o/r/c/data/a.gmt"]
    assert capfd.readouterr() == ("", "")


def test_a_damaged_copy_is_replaced(server):
    (path,) = datasets.require("reactome")
    path.write_bytes(CONTENT[:5])
    assert datasets.require("reactome")[0].read_bytes() == CONTENT


def test_a_wrong_download_is_not_kept(server, tmp_path):
    server.files["/o/r/c/data/a.gmt"] = b"<html>Please log in</html>"
    with pytest.raises(datasets.DataUnavailable, match="wrong SHA-256"):
        datasets.reactome()
    assert not list((tmp_path / "data").iterdir())


def test_with_no_copy_and_no_download_there_is_one_message(server, tmp_path):
    server.files.clear()
    with pytest.raises(datasets.DataUnavailable) as caught:
        datasets.reactome()
    (message,) = caught.value._render_traceback_()
    assert message.startswith("a.gmt") and str(tmp_path / "data") in message
    assert f"http://127.0.0.1:{server.server_port}/o/r/c/data/a.gmt" in message
    assert caught.value.__context__ is None


def test_a_folder_with_an_intact_copy_is_only_read(server, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "a.gmt").write_bytes(CONTENT)
    monkeypatch.delattr(pooch, "retrieve")
    assert datasets.require("reactome") == [tmp_path / "data" / "a.gmt"]


def test_a_folder_that_cannot_be_written_to_is_named(server, tmp_path):
    (tmp_path / "data").write_text("a file is in the way")
    with pytest.raises(datasets.DataUnavailable, match="cannot be written to"):
        datasets.reactome()


def test_download_all_gets_what_it_can_and_names_the_rest(server, tmp_path):
    del server.files["/o/r/c/data/a.gmt"]
    with pytest.raises(datasets.DataUnavailable, match="a.gmt"):
        datasets.download_all()
    assert (tmp_path / "data" / "b.gmt").exists()
    server.files["/o/r/c/data/a.gmt"] = CONTENT
    assert [path.name for path in datasets.download_all()] == ["a.gmt", "b.gmt"]


def test_the_default_folder_is_the_users_cache(monkeypatch):
    monkeypatch.delenv("LECTUREKIT_DATA", raising=False)
    assert datasets.data_folder() == pooch.os_cache("lecturekit")


def test_an_unknown_name_lists_the_known():
    with pytest.raises(ValueError, match="'yeast', 'hgdp'"):
        datasets.require("yaest")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_download_can_be_read_by_the_whole_class(server):
    (path,) = datasets.require("reactome")
    assert path.stat().st_mode & 0o777 == 0o644


def test_a_copy_that_may_not_be_read_is_not_called_absent(server, monkeypatch):
    def refuse(path):
        raise PermissionError(path)

    monkeypatch.setattr(pooch, "file_hash", refuse)
    with pytest.raises(datasets.DataUnavailable, match="a.gmt: you have no permission.*chmod"):
        datasets.reactome()
    assert server.asked == []


@pytest.mark.parametrize(
    ("status", "advice"), [(404, "ask for a copy"), (429, "Wait a few"), (503, "Wait a few")]
)
def test_a_servers_refusal_is_not_blamed_on_the_network(server, status, advice):
    server.files.clear()
    server.refusal = status
    with pytest.raises(datasets.DataUnavailable, match=f"answered {status}.*{advice}") as caught:
        datasets.reactome()
    assert "online" not in str(caught.value)


def test_no_connection_is_blamed_on_the_network(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(datasets.DataUnavailable, match="Try again when online"):
        datasets.reactome()


def test_several_studies_are_asked_for_in_one_message(server):
    server.files.clear()
    with pytest.raises(datasets.DataUnavailable, match="(?s)a.gmt.*b.gmt"):
        datasets.require("reactome", "other")
