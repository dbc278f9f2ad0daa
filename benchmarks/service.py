"""16 clients make 2,000 writes through the service, which is killed twice."""

import re
import sys
import time
from pathlib import Path

import harness

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.machine import Machine
from support.service import Service, storm

if __name__ == "__main__":
    with harness.home() as home:
        machine, vault = Machine(home.folder / "home", "server"), home.folder / "vault"
        machine.install(vault, "--create")
        service = Service(machine, "--rate", "10000")
        try:
            started = time.monotonic()
            counts = storm(service, vault, clients=16, each=125)
            seconds = time.monotonic() - started
            peak = re.findall(
                r"VmHWM:\s*(\d+)", Path(f"/proc/{service.process.pid}/status").read_text()
            )[0]
        finally:
            service.kill()
    print(
        f"{counts[1]} of {counts.total()} exactly once; "
        f"{2000 / seconds:.0f} writes a second; {int(peak) // 1024} MB"
    )
