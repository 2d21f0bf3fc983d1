"""Copied into a project's tools/. Each tool answers with what it was given, as in echo.ts."""

from datetime import date
from enum import Enum
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json

from ..schemas import OMITTED
from ..server import server


class Point(BaseModel):
    x: int
    label: str = OMITTED


class Tree(BaseModel):
    size: int
    children: list["Tree"] = OMITTED


class Open(BaseModel):
    model_config = ConfigDict(extra="allow")
    x: int


class Dot(BaseModel):
    kind: Literal["dot"]
    size: int


class Word(BaseModel):
    kind: Literal["word"]
    size: str
    bold: bool = OMITTED


class Color(Enum):
    RED = "red"
    GREEN = "green"


def echo(given: dict[str, Any]) -> str:
    return to_json({name: value for name, value in given.items() if value is not OMITTED}).decode()


@server.tool()
def scalars(
    count: int = OMITTED,
    ratio: float = OMITTED,
    flag: bool = OMITTED,
    text: str = OMITTED,
    anything: Any = OMITTED,
    note: str | None = OMITTED,
    limit: Literal["all"] | int = OMITTED,
    level: Literal[1, 2] = OMITTED,
) -> str:
    return echo(locals())


@server.tool()
def nested(
    point: Point = OMITTED,
    points: list[Point] = OMITTED,
    tree: Tree = OMITTED,
    pair: tuple[int, str] = OMITTED,
    names: str | list[str] = OMITTED,
    scores: dict[str, int] = OMITTED,
    open: Open = OMITTED,
    shape: Annotated[Dot | Word, Field(discriminator="kind")] = OMITTED,
) -> str:
    return echo(locals())


@server.tool()
def formats(
    day: date = OMITTED,
    id: UUID = OMITTED,
    color: Color = OMITTED,
    from_: Annotated[str, Field(validation_alias="from")] = OMITTED,
    times: int = 3,
) -> str:
    return echo({"day": day, "id": id, "color": color, "from": from_, "times": times})
