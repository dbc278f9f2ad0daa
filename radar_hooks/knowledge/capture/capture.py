"""Put an article into the inbox, once for each text and each address."""

import hashlib
import re

from radar_hooks.index.records import Facts
from radar_hooks.knowledge.capture import earlier
from radar_hooks.knowledge.catalog import setters
from radar_hooks.knowledge.notes import add, header_merge, own_header
from radar_hooks.vault import scope
from radar_hooks.vault.drive import lock
from radar_hooks.vault.markdown import dates
from radar_hooks.vault.marker import Vault
from radar_hooks.vault.names import names
from radar_hooks.vault.writing import write
from radar_hooks.vault.writing.operation import operation
from radar_hooks.vault.writing.writer import Writer, Written, body_of, line_of

_LOGIN = re.compile(r"(?<=://)[^/@]*@")
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid)=[^&#]*&?")
_EMPTY_QUERY = re.compile(r"[?&]+(?=#|$)")
# A fragment that starts with / or ! is the page's own address in a single-page site.
_PAGE = re.compile(r"https?://(?:www\.)?([^\s/?#]+)([^#]*)(#[/!].*)?", re.IGNORECASE)
# A stranger's article must not speak for one of the user's projects, or hold a command.
_PROJECT_KEYS = {*setters.STATED, *setters.SCOPE, "repo", "repository", "remote"} - {"scope"}


@operation("capture", only_adds=True, takes_text=True)
def capture(
    writer: Writer,
    title: str,
    text: str,
    url: str = "",
    date: str = "",
    project: str = "",
    is_next: bool = False,
) -> Written:
    """`is_next` says that it follows another of the same folder, which has listed the vault."""
    given = own_header.split(body_of(text))
    if url:
        url = _cleaned(line_of(url, "URL"))
    text_key = _key(" ".join(given.body.split()))
    keys = [text_key]
    address = _page_address(url)
    if address:
        keys.append(_key(address))
    with lock.hold(writer.vault, ".radar/capture"):
        known = earlier.with_keys(writer.vault, keys) if is_next else earlier.notes(writer.vault)
        for key in keys:
            for path, facts in known.facts.items():
                is_same = key in facts.get("_captured", ())
                if is_same and not _is_out_of_reach(writer, path, facts, project):
                    return _captured_before(writer.vault, path, same_text=key == text_key)
        values = {
            "type": "capture",
            "title": line_of(title, "title"),
            "kind": "dated",
            "as_of": date or dates.stamp(writer.now)[:10],
            "url": url,
            "radar_capture": keys,
            **add.belonging(project),
        }
        for key, value in given.values.items():
            if isinstance(value, str) and _PAGE.match(value):
                given.values[key] = _cleaned(value)
                given.block = given.block.replace(value, _cleaned(value))
        merged = header_merge.merge(given, values, closed=[*values, *_PROJECT_KEYS])
        written = add.create(writer, values | merged.values, merged.body)
        earlier.announce(writer)
        if merged.warnings:
            written["warnings"] = [*written.get("warnings", []), *merged.warnings]
        return written


def _is_out_of_reach(writer: Writer, path: str, facts: Facts, project: str) -> bool:
    """A copy that stays in another project is of no use here."""
    names = [project, *writer.vault.viewer.projects]
    return scope.keeps_from(writer.vault.settings, path, facts, names)


def _captured_before(vault: Vault, path: str, same_text: bool) -> Written:
    warnings = []
    if not same_text:
        warnings.append(
            f"{path} has the same URL but other text. This text was not saved; `add` can keep it"
        )
    sha256 = write.sha256(names.read_note(vault, path).data)
    return {"path": path, "sha256": sha256, "changed": False, "warnings": warnings}


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _cleaned(url: str) -> str:
    for unwanted in (_LOGIN, _TRACKING, _EMPTY_QUERY):
        url = unwanted.sub("", url)
    return url


def _page_address(url: str) -> str:
    """Return "" unless the URL names one page: many articles come from the same front page."""
    match = _PAGE.match(url)
    if not match:
        return ""
    host, path, fragment = match.groups(default="")
    page = path.rstrip("/") + fragment.rstrip("#!/")
    if not page:
        return ""
    return host.lower() + page
