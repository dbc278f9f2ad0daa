import random
import time

import pytest

from radar_hooks.core.secrets import secrets
from radar_hooks.core.secrets.formats import FORMATS

PASSWORD = "Xk9mP2qL77"
KEY = "Zq7" + "Lm4Np8Rs2Tv6" * 3
# The password or key stands at the §.
PLACES = [
    r'body="{\"user\":\"ada\",\"password\":\"§\"}"',
    r"{\\\"api_key\\\": \\\"§\\\"}",
    r'"run --env DB_PASSWORD=§\" failed',
    "{&quot;password&quot;:&quot;§&quot;}",
    "next=%2Flogin%3Fpassword%3D§%26a",
    "%7B%22token%22%3A%22§%22%7D",
    "db:\n  password: >-\n    §\n  user: ada",
    "token: |\r\n  §\r\nuser: ada",
    "password:\n  §\nuser: ada",
    "- name: DB_PASSWORD\n  value: §\n",
    '{"name": "API_TOKEN", "value": "§"}',
    "<password>§</password>",
    '<wsse:Password Type="text">§</wsse:Password>',
    "<secret><![CDATA[§]]></secret>",
    '<add key="ApiKey" value="§"/>',
    '<property name="db.password">§</property>',
    "<key>Password</key>\n<string>§</string>",
    "define('DB_PASSWORD', '§');",
    'source.setPassword("§");',
    'os.environ["API_KEY"] = "§"',
    'password: str = "§"',
    "auth: { user: 'ada', pass: '§' }",
    "`ingest --api-key § --verbose`",
    "app --client-secret '§'",
    "app --db-pass \\\n  §",
    '["app", "--token", "§"]',
    "keytool -storepass § -list",
    "ENV API_KEY §",
    "aws configure set aws_secret_access_key §",
    "curl -u 'ada:§' example.org",
    "curl --user ada@example.org:§ example.org",
    "docker login -u ada -p § example.org",
    "echo 'ada:§' | chpasswd",
    "htpasswd -nbB ada §",
    "machine example.org\n  login ada\n  password §\n",
    "ALTER ROLE ada WITH PASSWORD '§';",
    "Server=db;Uid=ada;Pwd=§;Initial Catalog=shop",
    "https://example.org/?access_token=§&page=2",
    "smtp://ada@example.org:§@mail.example.org",
    "Das Passwort ist jetzt §",
    "Das Kennwort wurde geändert auf §",
    "Das Passwort lautet „§“.",
    "Das Passwort fürs WLAN ist §",
    "WLAN-Schlüssel: §",
    "Der API-Schlüssel lautet §",
    "Passwort:\n\n```\n§\n```",
    "Passwort (Admin): §",
    "password: &shared §",
    'password = """§"""',
    "The token is § for now",
]
KEY_PLACES = [
    "curl -H 'Cookie: a=b; sessionid=§; csrf=§' example.org",
    "Set-Cookie: id=§; Expires=Wed, 21 Oct 2026 07:28:00 GMT; Path=/",
    "curl -b 'shop=§' example.org",
    "Authorization: §",
    "Proxy-Authorization: Basic §",
    r"{\"Authorization\": \"Token §\"}",
    "Ocp-Apim-Subscription-Key: §",
    "https://example.org/map?key=§&zoom=3",
    "https://discord.com/api/webhooks/123456789012345678/§",
    "https://§:x-oauth-basic@example.org/a.git",
    "Endpoint=sb://example.org/;SharedAccessKey=§",
    "client-key-data: §",
    "app --key §",
]
FILLED = [(place, PASSWORD) for place in PLACES] + [(place, KEY) for place in PLACES + KEY_PLACES]


@pytest.mark.parametrize(("place", "secret"), FILLED)
def test_a_secret_is_masked_wherever_it_stands(place, secret):
    assert secrets.mask(place.replace("§", secret)) == place.replace("§", "[secret]")


@pytest.mark.parametrize("place", PLACES + KEY_PLACES)
def test_a_placeholder_may_stand_there(place):
    for value in ("$DB_PASSWORD", "${TOKEN}", "<password>", "YOUR_API_KEY", "password", "x" * 32):
        assert list(secrets.find(place.replace("§", value))) == [], value


@pytest.mark.parametrize("known", FORMATS, ids=lambda known: known.example[:20])
def test_each_format_finds_its_example(known):
    assert known.pattern.search(known.example)
    assert known.kind in [secret.kind for secret in secrets.find(known.example)]


def test_masked_text_is_accepted_and_keeps_its_lines():
    texts = [place.replace("§", secret) for place, secret in FILLED]
    texts += [known.example for known in FORMATS]
    chance = random.Random(1)
    for _ in range(400):
        text = chance.choice([" ", "\n"]).join(chance.sample(texts, 3))
        masked = secrets.mask(text)
        assert list(secrets.find(masked)) == [], text
        assert masked.count("\n") == text.count("\n")


def test_every_line_of_a_yaml_block_is_masked():
    text = f"  token: |\n    {KEY}\n    {KEY}\n  user: ada"
    assert secrets.mask(text) == "  token: |\n    [secret]\n\n  user: ada"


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
        "arn:aws:secretsmanager:eu-west-1:111122223333:secret:shop/db-Ab12Cd",
        "DB_PASSWORD=arn:aws:ssm:eu-west-1:111122223333:parameter/db1",
        "password: !secret mqtt_login",
        "password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256",
        "password: ENC[AES256_GCM,data:Ab1Cd2Ef,type:str]",
        "secret: projects/123456/secrets/db/versions/2",
        "token: vault:kv/shop#token2",
        "api_key: env:S3_API_KEY",
        "secret: s3-backup-secret",
        "password: S3_PASSWORD",
        "secret = Rails.application.credentials.secret_key_base",
        "postgres://user:pass@localhost/shop",
        "amqp://USER:YOUR_PASSWORD@host",
        "mysql://benutzer:passwort@host",
        "OPENAI_API_KEY=sk-your-api-key-goes-HERE",
        "ghp_" + "x" * 36,
        "docker login --password-stdin example.org",
        "app --token-file /run/token1 --api-key --verbose2",
        "ssh-add --key ~/.ssh/id_ed25519",
        "docker run --name login -p 8080:8080",
        "password:\n  secretKeyRef:\n    name: db1",
        "password:\n  type: string",
        "Use <password> or <b>bold2</b>",
        'os.getenv("TOKEN", "fallback")',
        "Cookie: theme=dark; lang=de-DE",
        "after login run mkdir -p build/out2",
        "docker build --secret id=npm2,src=.npmrc .",
        "Secret: `prod/shop/db`",
        "STRIPE_PUBLISHABLE_KEY=" + KEY,
        "second pass: 1200ms",
        "GPIO pin: 1234",
        "the token is base64url encoded",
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
        "cookie: =a",
        "password: |\n ",
        "--token ",
        "password>",
        "echo sudo -S ",
        "machine login ",
        "password=" + "\\" * 300,
        "sk-",
    ],
)
def test_masking_takes_linear_time(piece):
    start = time.process_time()
    secrets.mask(piece * (50_000 // len(piece)))
    assert time.process_time() - start < 2
