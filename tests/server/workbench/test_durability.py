"""Types, confirms, opens tabs, drops connections and kills the server, in a seeded order."""

import os
import random
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from jobs import ServedJob, learnt
from playwright.sync_api import expect

from sartor.jobs.store import JobStore, jobs_path

SERVER = """
import sys, time
from scripted import ScriptedEngine
from serving import serving

engine = ScriptedEngine(lambda request: time.sleep(0.05) or f"De: {request.text}")
with serving(sys.argv[1], engine=engine, port=int(sys.argv[2])) as client:
    print(client.base_url.port, flush=True)
    sys.stdin.read()
"""
WORDS = "red blue green black white small".split(), "pump valve pipe tank hose nut cap rod".split()
SOURCES = [f"Fit a {adjective} {noun}" for adjective in WORDS[0] for noun in WORDS[1]]
TYPED = """editor => {
    const copy = editor.cloneNode(true);
    copy.querySelector(".completion")?.remove();
    return copy.textContent;
}"""
USED = 4  # segments that are worked on, so that tabs meet
SEEDS = os.environ.get("SARTOR_TEST_SEEDS", "0").split()


class Server:
    def __init__(self, store):
        self._store, self.port = store, 0
        self.start()

    def start(self):
        self._process = subprocess.Popen(
            [sys.executable, "-c", SERVER, self._store, str(self.port)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[2],
        )
        self.port, self.is_running = int(self._process.stdout.readline()), True

    def close(self):
        self._process.kill()
        self._process.communicate()
        self.is_running = False


class Person:
    """Only ever adds words, each of them new, so that any loss shows."""

    def __init__(self, tab, job, random, record):
        self.tab, self.random, self.record = tab, random, record
        self.unsaved, self.failures = [], []
        tab.page.on("dialog", lambda dialog: dialog.accept())
        tab.page.route("**/edits", self._forward)
        tab.open(job, random.randint(1, USED))

    def look(self):
        if self.tab.page.locator("#saving").inner_text() == "Saved":
            self.record.saved += self.unsaved
            self.unsaved = []

    def type(self):
        word = "".join(self.random.choices("bcdfghjklm", k=6))
        self.tab.press("Control+End")
        self.tab.type(f" {word}")
        self.unsaved.append((self._number(), word))

    def confirm(self):
        self.type()
        text = self.tab.editor.evaluate(TYPED)
        self.record.confirmed.add((SOURCES[self._number() - 1], text))
        self.tab.press("Control+Enter")
        self.move()

    def move(self, number=None):
        self.tab.press("Control+G")
        self.tab.type(f"{number or self.random.randint(1, USED)}\n")
        self.yield_in_conflict()

    def yield_in_conflict(self):
        if self.tab.page.locator(".active.conflict").count():
            self.record.conflicts += 1
            self.unsaved = [each for each in self.unsaved if each[0] != self._number()]
            self.tab.press("Alt+0")

    def lose_a_request(self):
        self.failures.append(self.random.choice(["before", "after"]))
        self.type()

    def _number(self):
        return int(self.tab.page.locator(".row.active").get_attribute("data-number"))

    def _forward(self, route):
        failure = self.failures and self.failures.pop()
        if failure == "after":  # the server has it, and its answer is lost
            request = route.request
            try:
                httpx.post(request.url, json=request.post_data_json, trust_env=False)
            except httpx.TransportError:
                self.failures.append(failure)
        route.abort() if failure else route.continue_()


class Record:
    def __init__(self):
        self.saved, self.confirmed, self.conflicts = [], set(), 0

    def lost(self, store):
        with closing(JobStore(jobs_path(store))) as jobs:
            texts = [each.translation for each in jobs.segments(jobs.jobs()[0])]
        return [(number, word) for number, word in self.saved if word not in texts[number - 1]]


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_shown_as_saved_is_lost_and_nothing_unconfirmed_is_learnt(store, new_tab, seed):
    order, record = random.Random(seed), Record()
    with (
        closing(Server(store)) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{server.port}", trust_env=False) as client,
    ):
        job = ServedJob.of(client, "\n".join(SOURCES), waits=False)
        people = [Person(new_tab(client), job, order, record)]
        steps = [*[Person.type, Person.confirm, Person.move] * 10, *[Person.lose_a_request] * 4]
        steps += [*["wait"] * 12, *["open", "reload", "kill"] * 2]
        order.shuffle(steps)
        for step in ["kill", *steps]:  # first in mid-translation
            person = order.choice(people)
            if not server.is_running and (isinstance(step, str) or order.random() < 0.2):
                server.start()
            if step == "open":
                people.append(Person(new_tab(client), job, order, record))
            elif step == "reload":
                person.tab.page.reload()
                expect(person.tab.editor).to_be_focused()
            elif step == "wait":
                person.tab.page.wait_for_timeout(order.choice([30, 200, 700]))
            elif step == "kill":
                server.close()
            else:
                step(person)
            for each in people:
                each.look()
            assert not record.lost(store)

        server.is_running or server.start()
        for person in people:
            person.tab.page.wait_for_function(
                "() => !Object.values(sessionStorage).some((each) => each.startsWith('[[{'))"
            )
            for number in range(1, USED + 1):
                person.move(number)
            person.tab.is_saved()
            person.look()
        segments, pairs = job.settled().segments(), learnt(client)
    assert not record.lost(store)
    assert len(record.saved) > 5
    assert all(each["suggestion"] for each in segments[USED:])
    assert pairs
    assert set(pairs) <= record.confirmed
    assert sorted(pairs) == sorted((s["text"], s["confirmed"]) for s in segments if s["confirmed"])
