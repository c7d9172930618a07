"""What a route needs of the application that it runs in."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, ValidationError

from sartor.errors import SartorError
from sartor.server.service import Desk

Model = TypeVar("Model", bound=BaseModel)


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(_desk)]


def refuse_without_key(request: Request, given: object) -> None:
    request.app.state.access.refuse_without_key(request.headers, given)


def parsed(model: type[Model], parameters: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(parameters)
    except ValidationError as error:
        raise invalid(error.errors()) from None


def invalid(faults: Iterable[Mapping[str, Any]]) -> SartorError:
    first = next(iter(faults))
    return SartorError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
