"""What the server will not take, and its limits."""

from sartor.errors import SartorError

MAX_BODY = 2_000_000  # bytes, of a request's body or of its query string
MAX_UPLOAD = 100_000_000  # of the body of one that brings a file
TIMEOUT = 30  # seconds for a request's headers, and for each pause in its body
MAX_SEGMENTS, MAX_CHARACTERS = 1000, 100_000  # to translate, in one request
MAX_ALTERNATIVES = 10
QUEUE = 5  # times as much may be waiting


class RefusalError(SartorError):
    """Any other SartorError is answered with 400."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
