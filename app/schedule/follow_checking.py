"""Whether what a task's follow-through names is known: gates, checks and context, and the one-offs of its pipeline."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from app.base.errors import BadInput
from app.base.validation import did_you_mean
from app.schedule import chains, checks, gates
from app.schedule.follow import Completion, Follow, Gate
from app.schedule.kinds import CONTEXTS, Kind

MAX_NESTING = 5
_Test = TypeVar("_Test", Gate, Completion)


def checked(follow: Follow) -> Follow:
    """With the parameters as they are to be kept."""
    for name in follow.context:
        _known(name, CONTEXTS, "context")
    if _nesting(follow.record()) > MAX_NESTING:
        raise BadInput(
            f'"pipeline" is nested more than {MAX_NESTING} deep.', "Add the tasks apart, and name them by id."
        )
    for step in follow.steps():
        if isinstance(step, dict):
            try:
                chains.read_step(step)
            except BadInput as error:
                raise BadInput(f'In "pipeline": {error.title}', error.remedy) from None
    changes: dict[str, object] = {}
    if follow.gates:
        known = tuple(_with_params(gate, gates.KINDS, "gate") for gate in follow.gates.gates)
        changes["gates"] = follow.gates.model_copy(update={"gates": known})
    if follow.completion:
        changes["completion"] = _with_params(follow.completion, checks.KINDS, "completion check")
    return follow.model_copy(update=changes)


def _nesting(value: object) -> int:
    if isinstance(value, dict):
        return ("pipeline" in value) + max(map(_nesting, value.values()), default=0)
    return max(map(_nesting, value), default=0) if isinstance(value, list) else 0


def _known(name: str, names: Collection[str], noun: str) -> None:
    if name not in names:
        remedy = did_you_mean(name, tuple(names)).strip() or f"There are: {', '.join(sorted(names))}."
        raise BadInput(f"There is no {noun} {name[:40]!r}.", remedy)


def _with_params(test: _Test, kinds: Mapping[str, Kind], noun: str) -> _Test:
    _known(test.kind, kinds, noun)
    wanted, params = kinds[test.kind].params, {}
    if stray := sorted(test.params.keys() - wanted.keys()):
        takes = f"It takes: {', '.join(wanted)}." if wanted else "It takes none."
        raise BadInput(f'The {noun} "{test.kind}" has no parameter {stray[0][:40]!r}.', takes)
    for name, check in wanted.items():
        try:
            params[name] = check(test.params.get(name))
        except ValueError as error:
            fault = f'"{name}": {error}' if name in test.params else f'"{name}" is missing.'
            raise BadInput(f'In the {noun} "{test.kind}", {fault}') from None
    return test.model_copy(update={"params": {name: value for name, value in params.items() if value is not None}})
