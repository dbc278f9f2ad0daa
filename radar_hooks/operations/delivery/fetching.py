"""Bring this machine's copy of the vault up to date from the write service."""

import base64
import contextlib
import re
import time
from collections.abc import Iterator
from typing import Any

from radar_hooks.core.errors import BadConfig, RadarError, Unreachable
from radar_hooks.core.store import copy_status, kinds
from radar_hooks.operations.delivery import handshake, routing, service_client
from radar_hooks.operations.local_copy import folder, manifest
from radar_hooks.operations.local_copy.folder import Folder
from radar_hooks.operations.local_copy.manifest import Manifest
from radar_hooks.runtime import isolate
from radar_hooks.vault import marker
from radar_hooks.vault.files.listing import Listing

_SECONDS = 120  # for one request; the service's first look at a large vault reads all of it
_SIGN = kinds.REDACTIONS.path()
_LATEST_MTIME_NS = 2**63 - 1


def root_for(url: str) -> str:
    """Return where the copy of this service's vault belongs."""
    vault_id = routing.ask(url, service_client.stored_token())["id"]
    if not isinstance(vault_id, str) or not re.fullmatch(r"[\w-]{1,64}", vault_id, re.ASCII):
        raise BadConfig(
            f"the service at {url} gave no usable id for its vault",
            f"Delete {kinds.VAULT_ID.path()} in that vault.",
        )
    return kinds.COPY.path(vault_id)


def update(
    url: str, root: str, wait: float = _SECONDS, seconds: float = _SECONDS, pull: bool = False
) -> list[str]:
    """Return the paths that changed. `wait` is for another update, and `seconds` for a request.

    With `pull`, a service whose vault is shared by git syncs it first.
    """
    try:
        with folder.locked(root, wait):
            started = time.time()
            fetch = _Update(url, root, seconds)
            changed = fetch.run(pull)
            if fetch.is_service_behind:
                fix = "Run `radar-hooks doctor` on the serving machine."
                why = Unreachable("the service cannot pull its vault by git", fix)
                copy_status.note_failure(root, why)
            else:
                copy_status.note_success(root, started)
    except folder.Busy:
        raise
    except RadarError as error:
        copy_status.note_failure(root, error)
        raise
    return changed


class _Update:
    def __init__(self, url: str, root: str, seconds: float) -> None:
        self._url = routing.service_of_copy(url)
        self._token = service_client.stored_token()
        self._vault_id = copy_status.vault_id(root)
        self._seconds = seconds
        self._folder = Folder(root)
        self.is_service_behind = False

    def run(self, pull: bool) -> list[str]:
        copy = self._folder
        offered, unreadable = self._offered(pull)
        gone = Listing(unreadable=unreadable).missing(set(copy.files) - set(offered))
        news = {path: hashed for path, hashed in offered.items() if copy.files.get(path) != hashed}
        copy.left_out = {path: hashed for path, hashed in news.items() if not folder.can_hold(path)}
        wanted = {path: hashed for path, hashed in news.items() if path not in copy.left_out}
        copy.save(expected=wanted)
        try:
            for path in gone:  # first, so that what became private leaves even if the rest fails
                copy.remove(path)
            self._fetch(wanted)
            if not unreadable:
                copy.adopt_all()
        finally:
            copy.save(expected={})
        return [*gone, *(path for path in wanted if path in copy.files)]

    def _offered(self, pull: bool) -> tuple[Manifest, list[str]]:
        """Return all that the service has, and what it could not read."""
        parts = manifest.split({**self._folder.files, **self._folder.left_out})
        digests = [manifest.digest(part) for part in parts]
        unreadable: list[str] = []
        start = 0
        while start < manifest.PARTS:
            answer = self._ask("/copy/changes", digests=digests, start=start, pull=pull)
            with self._understanding():
                listed = manifest.split({path: str(one) for path, one in answer["files"].items()})
                for number in answer["parts"]:
                    parts[number] = listed[number]
                unreadable += map(str, answer["unreadable"])
                self.is_service_behind = bool(answer.get("behind"))
                start = max(start + 1, int(answer["next"]))
        offered = {path: hashed for part in parts for path, hashed in part.items()}
        if marker.MARKER not in offered:
            raise self._not_understood()
        return offered, unreadable

    def _fetch(self, wanted: Manifest) -> None:
        """The sign of a redaction comes last, since it has the index made anew from the notes."""
        paths = sorted(wanted, key=lambda path: (path != marker.MARKER, path))
        missed = self._fetch_each([path for path in paths if path != _SIGN], wanted)
        if not missed and _SIGN in wanted:
            missed = self._fetch_each([_SIGN], wanted)
        if missed:
            raise Unreachable(
                f"{missed[0]} changed or could not be read while it was being copied",
                "Run `radar-hooks sync`.",
            )

    def _fetch_each(self, paths: list[str], wanted: Manifest) -> list[str]:
        """Return those that the service could not give."""
        missed = []
        done = 0
        while done < len(paths):
            asked = paths[done : done + manifest.MOST_FILES]
            files = self._ask("/copy/files", paths=asked).get("files")
            if not files or not isinstance(files, list):
                raise self._not_understood()
            for path, file in zip(asked, files, strict=False):
                with self._understanding():
                    if file["path"] != path:
                        raise self._not_understood()
                    if file["data"] is None:
                        missed.append(path)
                        continue
                    data = base64.b64decode(file["data"], validate=True)
                    mtime_ns = min(max(0, int(file["mtime_ns"])), _LATEST_MTIME_NS)
                if not self._folder.put(path, data, mtime_ns):
                    self._folder.left_out[path] = wanted[path]
            done += min(len(files), len(asked))
            isolate.progress(done, len(paths))
        return missed

    def _ask(self, route: str, **body: object) -> dict[str, Any]:
        body["vault_id"] = self._vault_id
        answer = service_client.call(self._url, route, body, self._token, self._seconds)
        handshake.check_version(self._url, str(answer.get("version")))
        return answer

    @contextlib.contextmanager
    def _understanding(self) -> Iterator[None]:
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise self._not_understood() from error

    def _not_understood(self) -> Unreachable:
        return Unreachable(
            f"cannot use what the service at {self._url} sent for the copy",
            "Check the URL and any proxy.",
        )
