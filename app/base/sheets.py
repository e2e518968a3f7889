"""A table's rows as readable records, for export, and the checks on their way back."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, Literal, get_origin

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
)
from sqlalchemy import Column, ColumnElement, Table, insert, select

from app.base.database import ID_LENGTH, Instant, Transaction
from app.base.errors import BadInput
from app.base.text import printable
from app.base.validation import first_problem

Record = dict[str, Any]
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LOOSE = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, protected_namespaces=())


def _plausible(moment: date) -> date:
    if not 1900 <= moment.year < 3000:
        raise ValueError("its year is out of range.")
    return moment


Time = Annotated[AwareDatetime, AfterValidator(_plausible)]
Day = Annotated[date, AfterValidator(_plausible)]
Count = Annotated[int, Field(ge=-(2**31), le=2**31)]
Share = Annotated[float, Field(ge=0, le=1)]
Text = Annotated[str, AfterValidator(lambda text: printable(text) if _CONTROLS.search(text) else text)]
Id = Annotated[str, Field(min_length=1, max_length=300, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]
_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
_KINDS: dict[type, Any] = {datetime: Time, date: Day, int: Count, float: float, str: Text, bool: bool}
_EMPTY: dict[type, object] = {int: 0, float: 0.0, str: "", bool: False}


@dataclass(frozen=True, eq=False)
class Sheet:
    """A field that has its usual value is not written, and so need not be typed."""

    table: Table
    kinds: Mapping[str, Any] = field(default_factory=dict)
    """The type of each column that allows less than its SQL type does."""
    usual: Mapping[str, object] = field(default_factory=dict)
    """Where that is not zero, empty or null."""
    required: tuple[str, ...] = ()
    """Besides the key, and the times that cannot be null."""
    shown: tuple[str, ...] = ()
    """Written even at their usual value."""
    nested: tuple[str, ...] = ()
    """Stored as JSON."""
    spaced: tuple[str, ...] = ()
    """Lists that are stored as words."""
    left_out: tuple[str, ...] = ()
    numbered: bool = False
    """Whether `seq` is written, because the rows are spread over several files."""
    keep: Callable[[Transaction, Sequence[Record]], object] | None = None
    """Stores checked rows, where that is more than an insert."""

    @cached_property
    def key(self) -> tuple[str, ...]:
        """Empty for a log, whose rows may repeat."""
        if "id" in self.table.c:
            return ("id",)
        return tuple(each.name for each in self.table.primary_key if each.name != "seq")

    def records(self, tx: Transaction, *where: ColumnElement[bool]) -> Iterator[Record]:
        """Oldest first."""
        query = select(*self._columns).where(*where).order_by(*self.table.primary_key)
        for row in tx.execute(query):
            values = {str(name): self._written(name, value) for name, value in row._asdict().items()}
            yield {
                name: each for name, each in values.items() if name in self.shown or each != self._usual.get(name, ...)
            }

    def checked(self, record: Record) -> Record:
        """With every column. One that was added by hand gets an id from its words, the same each time."""
        if self.key == ("id",) and not record.get("id"):
            words = json.dumps(record, sort_keys=True, default=str)
            record = record | {"id": sha256(words.encode()).hexdigest()[:ID_LENGTH]}
        try:
            return dict(self._model.model_validate(record))
        except ValidationError as error:
            raise BadInput(first_problem(error, known=tuple(self._model.model_fields))[1]) from None

    def keys(self, tx: Transaction) -> set[tuple[Any, ...]]:
        return {tuple(row) for row in tx.execute(select(*(self.table.c[name] for name in self.key)))}

    def key_of(self, row: Record) -> tuple[Any, ...]:
        return tuple(row[name] for name in self.key)

    def add(self, tx: Transaction, rows: Sequence[Record]) -> None:
        rows = [{name: value for name, value in row.items() if name != "seq"} for row in rows]
        if rows and self.keep:
            self.keep(tx, rows)
        else:
            stored = [row | {name: json.dumps(row[name]) for name in self.nested} for row in rows]
            tx.execute_many(insert(self.table), stored)

    @cached_property
    def _columns(self) -> list[Column[Any]]:
        """`seq` comes last."""
        columns = [each for each in self.table.c if each.name not in (*self.left_out, "seq")]
        return [*columns, self.table.c.seq] if self.numbered else columns

    @cached_property
    def _usual(self) -> dict[str, object]:
        found: dict[str, object] = {}
        for column in self._columns:
            if column.name in self.usual:
                found[column.name] = self.usual[column.name]
            elif column.nullable or column.name == "seq":
                found[column.name] = None
            elif column.name in self.spaced:
                found[column.name] = []
            elif column.name not in (*self.key, *self.required) and _type(column) in _EMPTY:
                found[column.name] = _EMPTY[_type(column)]
        return found

    @cached_property
    def _model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {}
        for column in self._columns:
            name, plain = column.name, Id if column.name == "id" else _KINDS[_type(column)]
            kind = self.kinds.get(name, tuple[Id, ...] if name in self.spaced else plain)
            if get_origin(kind) is Literal:
                kind = Annotated[kind, _ANY_CASE]
            given = Field(default=self._usual[name], validate_default=True) if name in self._usual else ...
            fields[name] = (kind | None if column.nullable or name == "seq" else kind, given)
        return create_model(self.table.name, __config__=_LOOSE, **fields)

    def _written(self, name: str, value: Any) -> object:
        if isinstance(value, date):
            return written(value)
        if name in self.nested:
            return value and json.loads(value)
        return value.split() if name in self.spaced else value


def written(moment: date) -> str:
    if isinstance(moment, datetime):
        return moment.isoformat(timespec="milliseconds" if moment.microsecond else "seconds").replace("+00:00", "Z")
    return moment.isoformat()


def _type(column: Column[Any]) -> type:
    return datetime if isinstance(column.type, Instant) else column.type.python_type
