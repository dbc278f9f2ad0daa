"""The stale set beside an oracle's, at 800 notes and 200 findings and at ten times that."""

import os
import sys
from pathlib import Path

import harness

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.simulation import simulate

if __name__ == "__main__":
    for scale in (1, 10):
        with harness.home() as home:
            os.environ.clear()
            os.environ.update(home.env)
            reported, expected, (first, again) = simulate(
                home.folder / "vault", 800 * scale, 200 * scale
            )
        wrong = f"{len(expected - reported)} missed, {len(reported - expected)} false"
        print(
            f"{800 * scale} notes: {len(expected)} stale, {wrong}; "
            f"{first:.2f} s after the edits, {again:.2f} s again"
        )
