import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "change",
    [
        "sys.modules['_json'] = None",
        "import json, _json; _json.make_scanner = lambda options: options.a_new_option",
    ],
)
def test_json_stands_in_when_the_private_module_changes(change):
    use = "from radar_hooks.core import fastjson as f; "
    use += "print(f.dumps(f.loads(f.dumps({'a': ['\\xe4', 1]}))))"
    done = subprocess.run(
        [sys.executable, "-c", f"import sys; {change}; {use}"], capture_output=True, text=True
    )
    assert done.stdout == '{"a":["\\u00e4",1]}\n', done.stderr
