"""Clients that leave or stall, and a server that is stopped."""

import asyncio
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from http.client import HTTPResponse

import httpx
import pytest
from serving import EN_DE, serving, translated

from sartor.server.refusals import MAX_UPLOAD
from sartor.server.service import Service

BODY = json.dumps({"q": "Check the seal.", **EN_DE}).encode()


def head(length, path="/translate"):
    return (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\n"
        f"Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n"
    ).encode()


def connect(url, sent=b""):
    connection = socket.create_connection((url.host, url.port), timeout=60)
    connection.sendall(sent)
    return connection


def answer(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, json.loads(response.read())


@pytest.fixture
def impatient(store, monkeypatch):
    for module in ("app", "guard"):
        monkeypatch.setattr(f"sartor.server.{module}.TIMEOUT", 1)
    with serving(store) as client:
        yield client


@pytest.fixture
def endless(monkeypatch):
    """Translation never ends. Gives events for its start and its cancellation."""
    begun, cancelled = threading.Event(), threading.Event()

    async def translate(*_):
        begun.set()
        try:
            await asyncio.sleep(600)
        except asyncio.CancelledError:
            cancelled.set()
            raise

    monkeypatch.setattr(Service, "translate", translate)
    return begun, cancelled


def test_the_route_is_cancelled_when_its_client_leaves(store, endless, capfd, caplog):
    begun, cancelled = endless
    with serving(store) as client:
        connect(client.base_url, head(len(BODY)) + BODY[:5]).close()
        with connect(client.base_url, head(len(BODY)) + BODY):
            assert begun.wait(30)
            assert not cancelled.wait(0.2)
        assert cancelled.wait(30)
        assert client.get("/health").is_success
    assert capfd.readouterr().err + caplog.text == ""


def test_work_that_outlasts_the_timeout_goes_on_until_the_server_stops(
    store, endless, monkeypatch, capfd, caplog
):
    monkeypatch.setattr("sartor.server.app.TIMEOUT", 0.5)
    monkeypatch.setattr("sartor.server.app.GRACE", 0.1)
    begun, cancelled = endless
    with serving(store) as client:
        connection = connect(client.base_url, head(len(BODY)) + BODY)
        assert begun.wait(30)
        assert not cancelled.wait(1)
    with connection:
        assert answer(connection) == (503, {"error": "the server is stopping"})
    assert cancelled.is_set()
    assert capfd.readouterr().err + caplog.text == ""


def test_requests_that_are_sent_back_to_back_cancel_nothing(client):
    with connect(client.base_url, (head(len(BODY)) + BODY) * 2) as connection:
        received = b""
        while received.count(b"translatedText") < 2:
            more = connection.recv(10_000)
            assert more
            received += more
    assert received.count(b"200 OK") == 2


def test_a_body_that_stalls(impatient):
    with connect(impatient.base_url, head(len(BODY)) + BODY[:5]) as connection:
        assert answer(connection)[0] == 408
        assert connection.recv(1) == b""


def test_headers_that_never_come_or_never_end(impatient):
    with connect(impatient.base_url) as silent, connect(impatient.base_url) as endless:
        with pytest.raises(ConnectionError):
            endless.sendall(head(0)[:-2])
            for _ in range(300):
                endless.sendall(b"More: yes\r\n")
                time.sleep(0.1)
        assert silent.recv(1) == b""
    assert translated(impatient, "Check the seal.") == "Dichtung prüfen."


def test_the_largest_upload_may_take_longer_than_the_timeout(impatient):
    upload = json.dumps({"name": "a.txt", "content": "SGVsbG8=", **EN_DE}).encode()
    body, step = upload.ljust(MAX_UPLOAD), MAX_UPLOAD // 20
    with connect(impatient.base_url, head(len(body), "/api/files/segments")) as connection:
        for start in range(0, len(body), step):
            connection.sendall(body[start : start + step])
            time.sleep(0.1)
        status, segments = answer(connection)
    assert (status, segments[0]["text"]) == (200, "Hello")


@pytest.mark.skipif(os.name == "nt", reason="stops with a signal")
@pytest.mark.parametrize("signals", [[signal.SIGTERM], [signal.SIGINT] * 2], ids=str)
def test_the_command_stops_quietly_with_work_in_flight(store, tiny_models, signals):
    command = "serve", "-m", store, "--port", "0", "--model", tiny_models["marian"][0]
    with ExitStack() as stack:
        server = stack.enter_context(
            subprocess.Popen(
                [sys.executable, "-m", "sartor", *command], stderr=subprocess.PIPE, text=True
            )
        )
        stack.callback(server.kill)
        url = next(found[0] for line in server.stderr if (found := re.search(r"http\S+", line)))
        texts = [f"Check the seal of pump {number} again." for number in range(1000)]
        body = json.dumps({"q": texts, **EN_DE}).encode()
        busy, stalled = (
            stack.enter_context(connect(httpx.URL(url), head(len(body)) + sent))
            for sent in (body, body[:5])
        )
        assert httpx.get(f"{url}languages", timeout=60).is_success
        for each in signals:
            server.send_signal(each)
            time.sleep(0.3)
        assert answer(stalled)[0] == 503
        assert answer(busy)[0] in (200, 503)  # a quick machine may finish in time
        assert server.communicate(timeout=60)[1] == ""
