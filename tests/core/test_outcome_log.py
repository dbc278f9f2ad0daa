from radar_hooks.core import outcomes


def test_the_log_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    for number in range(9000):
        outcomes.record("prompt", "hits", number, 1.0, {})
    assert (
        sum(path.stat().st_size for path in tmp_path.rglob("*.json*")) < 2.01 * outcomes.MAX_BYTES
    )
    assert outcomes.recent()[-1]["at"] == 8999
