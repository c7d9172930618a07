"""Requests to the Hugging Face hub, which say no more than the names of a model and its files."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import HfApi, constants, hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled

from sartor.errors import SartorError

_HEADERS = {"user-agent": "sartor"}  # in place of the versions of Python and its libraries
_ABSENT = HTTPStatus.NOT_FOUND, HTTPStatus.UNAUTHORIZED  # the second hides which names are private
_SETTINGS_LOCK = threading.Lock()


class NoAnswerError(SartorError):
    """The hub was out of reach, busy or failing, which says nothing of the model."""


class RefusedError(SartorError):
    """The hub, or a proxy before it, will not give the model."""


class AbsentError(RefusedError):
    """The hub has said that it has no such model."""


class Repository:
    def __init__(self, name: str, signed_in: bool = False) -> None:
        self.name = name
        self._token = None if signed_in else False  # None sends the user's, if there is one

    def list_files(self, patience: float) -> set[str]:
        with self._request():
            api = HfApi(token=self._token, headers=_HEADERS)
            files = api.model_info(self.name, timeout=patience).siblings
        return {file.rfilename for file in files or ()}

    def fetch(self, file: str) -> Path:
        with self._request():
            return Path(hf_hub_download(self.name, file, token=self._token, headers=_HEADERS))

    @contextmanager
    def _request(self) -> Iterator[None]:
        try:
            with _without_telemetry():
                yield
        except Exception as error:  # the hub's client lets its HTTP library's own errors through
            raise self._explain(error) from error

    def _explain(self, error: Exception) -> SartorError:
        status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
        if status in _ABSENT or isinstance(error, HFValidationError):
            return AbsentError(
                f"{self.name}: not a folder, and the hub does not offer a model of that name"
            )
        cause = f"HTTP {status}" if status else str(error).partition("\n")[0] or repr(error)
        cause = "HF_HUB_OFFLINE is set" if isinstance(error, OfflineModeIsEnabled) else cause
        kind = RefusedError if status == HTTPStatus.FORBIDDEN else NoAnswerError
        return kind(f"{self.name}: not in the cache, and the download failed ({cause})")


@contextmanager
def _without_telemetry() -> Iterator[None]:
    """The client has no such option for one call, so a host program's settings are put back.

    Xet has telemetry of its own, in a session that the host program may have opened already.
    """
    with _SETTINGS_LOCK:
        before = constants.HF_HUB_DISABLE_TELEMETRY, constants.HF_HUB_DISABLE_XET
        constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_XET = True
        try:
            yield
        finally:
            constants.HF_HUB_DISABLE_TELEMETRY, constants.HF_HUB_DISABLE_XET = before
