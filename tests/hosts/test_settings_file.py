import pytest

from radar_hooks.hosts.settings_file import SettingsFile


@pytest.mark.parametrize("ending", ["", "\n", "\n\n", "\r\n", "\n# mine\n"])
@pytest.mark.parametrize("start", ["a = 1", "[features]\na = 1", "[servers.mine]\na = 1"])
def test_a_toml_table_that_comes_and_goes_leaves_no_trace(tmp_path, start, ending):
    path = tmp_path / "config.toml"
    path.write_bytes(f"{start}{ending}".encode())
    settings = SettingsFile(path)
    settings.values.setdefault("servers", {})["radar"] = {"command": "python"}
    settings.changes()[0].apply()
    settings = SettingsFile(path)
    settings.drop("servers", "radar")
    settings.changes()[0].apply()
    assert path.read_bytes() == f"{start}{ending}".encode()
