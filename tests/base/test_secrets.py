import time

import pytest

from radar_hooks.base import secrets


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("key ", "AKIA" + "A1B2C3D4" * 2, " here"),
        ("", "ghp_" + "a1B2" * 9, ""),
        ("DB_PASSWORD=", "correcthorse", ""),
        ("**Passwort:** ", "Sommer2026!", ""),
        ("Das Passwort lautet ", "Sommer2026", ""),
        ('"api_key": "', "abcd efgh 1234", '",'),
        ("postgres://app:", "s3cr@t", "@db/x"),
        ("password: ", "$ecr3tP4ss!", ""),
        ("set a password ", "Xk9mP2qL77", " today"),
        ("aws_secret_access_key = ", "/JalrXUtnFEMI/K7MDENG/" + "bPxRfiCYEXAMPLEKEY", ""),
        ("password: ", "MyDog(2019)!", ""),
        ("password: ", "1234567890", ""),
        ("İİ Passwort für NAS: ", "Xk9mP2qL77", ""),
        ("the password for the admin account is ", "Sommer2026", ""),
        ("PW: ", "Xk9mP2qL77", ""),
        ("| password | ", "Xk9#mP2qL", " |"),
        ("| NAS | **Token** | `", "Xk9mP2qL77", "` |"),
        ("curl -s \\\n  -u admin:", "S3cr3tPw9", " https://x"),
        ("mysql -u root -p", "S3cr3tPw9", " db"),
        ("Authorization: Token ", "9944b091" * 5, ""),
        ("", "AGE-SECRET-KEY-1" + "QQPQZRFR7Z" * 5, ""),
        ("ENCRYPTION_KEY=", "9f86d081" * 4, ""),
        ('passphrase: "', "correct horse battery staple", '"'),
        ("Authorization: Bearer ", "abcDEF123456xyz", ""),
    ],
)
def test_secrets_are_masked(before, secret, after):
    assert secrets.mask(before + secret + after) == before + "[secret]" + after


def test_a_private_key_is_masked_and_keeps_its_lines():
    key = (
        "-----BEGIN OPENSSH PRIVATE KEY-----\n"
        + "b3BlbnNzaC1r" * 5
        + "\nQ==\n-----END OPENSSH PRIVATE KEY-----"
    )
    assert secrets.mask(f"a\n{key}\nb") == "a\n[secret]\n\n\n\nb"


@pytest.mark.parametrize(
    "text",
    [
        "The password is stored in the safe.",
        "Passwort: siehe Tresor",
        "token = $TOKEN",
        "password: <yours>",
        "token = os.environ['T']",
        "max_token: 200000",
        "password: 1Password",
        "Password: KeePassXC",
        'password: "see the vault"',
        'api_key="your-api-key-here"',
        "password=password",
        "token: Option<String>",
        "proxy_pass: backend:8080",
        "Token: OAuth2",
        "the password is SHA-256 hashed",
        "http://localhost:8080?user=a@b.de",
        "existingSecret: postgres-credentials",
        "password: $db_pass2",
        "password: /run/secrets/db1",
        "password = String(255)",
        "| Password | Description |",
        "cat token | sha256sum | head",
        "curl -u user:$PASS https://x",
        "docker run --name mysql -p3306:3306",
        "cache_key: 9f86d081884c7d659a2feaa0c55ad015",
        "Token: 2026-05-14T09:00",
        "reset the password on Office365",
        "commit " + "3fa9c0de" * 5,
        "task-management-for-everyone-here",
        "https://example.org:8080/a@b",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert secrets.mask(text) == text


@pytest.mark.parametrize(
    "piece",
    [
        "token: Zugangsberechtigungsnac@x\n",
        "password",
        "password for a ",
        "pw=",
        "curl -u ",
        "mysql ",
        "| token ",
        "://a:",
    ],
)
def test_masking_takes_linear_time(piece):
    start = time.process_time()
    secrets.mask(piece * (50_000 // len(piece)))
    assert time.process_time() - start < 2
