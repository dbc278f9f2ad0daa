import pytest

from radar_hooks.index.language import analysis


@pytest.mark.parametrize(
    ("one", "other", "meet"),
    [
        ("1.9.7", "9.7.1", False),
        ("1.9.7", "1.9.8", False),
        ("1.9.7-rc1", "1.8.7-rc2", False),
        ("v1.9.7,", "nginx-1.9.7.tar.gz", True),
        ("10.0.0.5:8080", "10.0.0.5", True),
        ("10.0.0.5/24", "10.0.0.5", True),
        ("/etc/fstab", "fstab", True),
        (r"C:\Users\hosts.ini", "hosts.ini", True),
        ("caching", "cached", True),
        ("Häuser", "Haus", True),
        ("Straße", "STRASSE", True),
    ],
)
def test_which_spellings_meet(one, other, meet):
    assert bool(set(analysis.terms(one)) & set(analysis.terms(other))) == meet


def test_camel_and_snake_case_are_one_identifier():
    assert (
        analysis.split("getUserId()")
        == analysis.split("get_user_id")
        == (["get", "user", "id"], ["getuserid"])
    )


@pytest.mark.parametrize(
    ("chunk", "addresses"),
    [
        ("[2001:DB8::17]:443", ["2001:db8::17"]),
        ("addr:fe80::1%eth0", ["fe80::1"]),
        ("aa:bb:cc:11:22:33:", ["aa:bb:cc:11:22:33"]),
        ("09:00:30", []),
        ("Face::add", []),
    ],
)
def test_addresses_with_colons_stay_whole(chunk, addresses):
    assert [name for name in analysis.split(chunk)[1] if ":" in name] == addresses
