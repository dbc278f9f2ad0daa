"""Entry point of an isolated call where forking is unsafe or missing."""

import json
import os
import sys

from radar_hooks.runtime import isolate

if __name__ == "__main__":
    isolate.serve(json.load(sys.stdin.buffer), os.dup(1))
