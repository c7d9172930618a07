"""What is refused as a segment."""

from sartor.errors import SartorError

MAX_SEGMENT = 1_000_000  # characters


def refuse_unfit(text: str) -> None:
    if len(text) > MAX_SEGMENT:
        raise SartorError(f"a segment is longer than {MAX_SEGMENT:,} characters")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise SartorError(f"a segment holds half of a surrogate pair, at {error.start}") from None
