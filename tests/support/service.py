"""The real service as a process on loopback, and clients that keep writing while it is killed."""

import os
import re
import socket
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from radar_hooks.core.errors import Unreachable
from radar_hooks.operations.delivery import service_client
from support.machine import wait_for


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Service:
    def __init__(self, machine, *options):
        self.machine, self.port, self.options = machine, free_port(), options
        self.url = f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        argv = [self.machine.cli, "serve", "--port", str(self.port), *self.options]
        self.process = subprocess.Popen(argv, env=self.machine.env, cwd=self.machine.home)

        def listening():
            assert self.process.poll() is None
            with socket.socket() as probe:
                return not probe.connect_ex(("127.0.0.1", self.port))

        wait_for(listening, 60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def token(self, name):
        return self.machine.json("token", "add", name)["token"]


def storm(service, vault, clients, each):
    """Kill the service twice, and count how often each acknowledged write stands in the vault."""
    for number in range(4):
        (vault / f"log{number}.md").write_text("# Log\n")
    token, acknowledged = service.token("storm"), []

    def client(name):
        for number in range(each):
            text = f"entry-{name}-{number}."
            new, more = {"title": "T", "kind": "dated"}, {"note": f"log{name % 4}.md"}
            request = {"operation": "append" if number % 4 else "add", "id": os.urandom(8).hex()}
            request["arguments"] = {"text": text, **(more if number % 4 else new)}
            for _ in range(600):  # as the outbox does: the same request again
                try:
                    service_client.call(service.url, "/write", request, token)
                    acknowledged.append(text)
                    break
                except Unreachable:
                    time.sleep(0.1)

    with ThreadPoolExecutor(clients) as pool:
        jobs = [pool.submit(client, name) for name in range(clients)]
        for third in (1, 2):
            wait_for(lambda third=third: len(acknowledged) >= clients * each * third // 3, 600)
            service.kill()
            service.start()
        for job in jobs:
            job.result()
    found = Counter(
        re.findall(r"entry-\d+-\d+\.", "".join(path.read_text() for path in vault.rglob("*.md")))
    )
    return Counter(found[text] for text in acknowledged)
