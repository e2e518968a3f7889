"""A small memoising parser, whose rules are patterns over tokens.

A pattern is a row of items with spaces between them:

    at|around   one of these words
    <clock>     a symbol, whose value goes to the rule's function; <NUMBER> and the other kinds give the token
    <_at>       a symbol whose value is of no interest
    <clock>+    a list, joined by commas or "and"; its value is a tuple
    ITEM?       optional; a symbol that is absent gives None
    !ITEM       matches nothing, and only where ITEM does not come next
    =<clock>    matches nothing, and only where the symbol does come next

A rule's function returns the value, or None to refuse the match. No rule may begin with its own symbol.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from app.when.grammar.tokens import Token

Action = TypeVar("Action", bound=Callable[..., Any])
MAX_LIST = 60
_JOINERS = frozenset({",", "and", "&", "/", "+"})
_WHOLE = "<whole>"
"""Stands among the tokens that can come second where the first is a match by itself."""


@dataclass(slots=True)
class _Item:
    words: frozenset[str]
    symbol: str
    optional: bool
    many: bool
    refused: bool
    peeks: bool = False

    @classmethod
    def of(cls, text: str) -> "_Item":
        if text.startswith("=<"):
            return cls(frozenset(), text.strip("=<>"), False, False, False, peeks=True)
        refused, optional = len(text) > 1 and text[0] == "!", len(text) > 1 and text[-1] == "?"
        text = text[refused : len(text) - optional]
        if text.startswith("<"):
            return cls(frozenset(), text.strip("<>+"), optional, text.endswith("+"), refused)
        return cls(frozenset(text.split("|")), "", optional, False, refused)


@dataclass(slots=True)
class _Rule:
    items: tuple[_Item, ...]
    action: Callable[..., Any]
    needs: frozenset[str] = frozenset()
    """A text that has none of these words or kinds cannot match, which spares trying most rules."""


class Rules:
    """The rules of one subject."""

    def __init__(self) -> None:
        self.all: list[tuple[str, str, Callable[..., Any]]] = []

    def rule(self, symbol: str, *patterns: str) -> Callable[[Action], Action]:
        def add(action: Action) -> Action:
            self.all += [(symbol, pattern, action) for pattern in patterns]
            return action

        return add

    def means(self, symbol: str, value: object, *patterns: str) -> None:
        self.rule(symbol, *patterns)(lambda *_: value)

    def table(self, symbol: str, values: Mapping[str, object]) -> None:
        for pattern, value in values.items():
            self.means(symbol, value, pattern)

    def same(self, symbol: str, *patterns: str) -> None:
        """Patterns whose value is that of their first symbol."""
        self.rule(symbol, *patterns)(lambda value=True, *_: value)


class Grammar:
    def __init__(self, *subjects: Rules) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        for rules in subjects:
            for symbol, pattern, action in rules.all:
                self._rules[symbol].append(_Rule(tuple(map(_Item.of, pattern.split())), action))
        self.openers: dict[str, dict[str, list[_Rule]]] = {}
        """For each symbol, its rules by the word or kind of token that can begin them."""
        self._starts: dict[tuple[str, str, str], list[tuple[_Rule, set[str]]]] = {}
        for symbol in self._rules:
            self._index(symbol)
        for rule in (rule for rules in self._rules.values() for rule in rules):
            required = [item for item in rule.items if not (item.optional or item.refused)]
            rule.needs = frozenset(self._first(tuple(required[-1:])))

    def vocabulary(self, *symbols: str) -> frozenset[str]:
        """The words and kinds of token of which these symbols are made."""
        reached, found = list(symbols), set[str]()
        for symbol in reached:
            for item in (item for rule in self._rules.get(symbol, ()) for item in rule.items):
                found |= item.words or ({item.symbol} if item.symbol.isupper() else set())
                if item.symbol not in reached:
                    reached.append(item.symbol)
        return frozenset(found)

    def starting(self, symbol: str, token: Token) -> list[tuple[_Rule, set[str]]]:
        """The rules that can begin with the token, each with the words and kinds of token that can come second."""
        openers = self.openers[symbol]
        key = (symbol, token.text if token.text in openers else "", token.kind)
        if (found := self._starts.get(key)) is None:
            rules = (*openers.get(token.text, ()), *openers.get(token.kind, ()))
            found = self._starts[key] = [(rule, self._second(rule.items, token)) for rule in rules]
        return found

    def _second(self, items: tuple[_Item, ...], first: Token) -> set[str]:
        found: set[str] = set()
        for place, item in enumerate(items):
            if item.refused or item.peeks:
                continue
            if item.symbol in self.openers:
                within = set().union(*(seconds for _, seconds in self.starting(item.symbol, first)))
            else:
                within = {_WHOLE} if first.text in item.words or first.kind == item.symbol else set()
            found |= within - {_WHOLE}
            if _WHOLE in within:
                rest = items[place + 1 :]
                found.update(self._first(rest), _JOINERS if item.many else ())
                if all(each.optional or each.refused for each in rest):
                    found.add(_WHOLE)
            if not item.optional:
                break
        return found

    def _index(self, symbol: str) -> dict[str, list[_Rule]]:
        if symbol not in self.openers:
            index = defaultdict(list)
            for rule in self._rules[symbol] if symbol in self._rules else _undefined(symbol):
                for key in set(self._first(rule.items)):
                    index[key].append(rule)
            self.openers[symbol] = dict(index)
        return self.openers[symbol]

    def _first(self, items: tuple[_Item, ...]) -> Iterator[str]:
        for item in items:
            if not item.refused:
                yield from item.words or ((item.symbol,) if item.symbol.isupper() else self._index(item.symbol))
                if not item.optional:
                    return


def _undefined(symbol: str) -> list[_Rule]:
    raise LookupError(f"No rule defines <{symbol}>.")


class Parser:
    """A grammar at work on one row of tokens."""

    def __init__(self, grammar: Grammar, tokens: Sequence[Token]) -> None:
        self._openers = grammar.openers
        self._starting = grammar.starting
        self._tokens = [*tokens, Token("END", "", 0, 0)]
        self._present = {token.text for token in tokens} | {token.kind for token in tokens}
        self._known: dict[tuple[str, int], dict[int, Any]] = {}

    def matches(self, symbol: str, at: int) -> Mapping[int, Any]:
        """Each place where `symbol`, begun at `at`, can end, with its value. The earlier rule wins a tie."""
        token = self._tokens[at]
        openers = self._openers.get(symbol)
        if openers is None:
            return {at + 1: token} if token.kind == symbol else {}
        if token.text not in openers and token.kind not in openers:
            return {}
        found = self._known.get((symbol, at))
        if found is None:
            found = self._known[symbol, at] = {}
            second = self._tokens[at + 1]
            ahead = (_WHOLE, second.text, second.kind)
            for rule, seconds in self._starting(symbol, token):
                if seconds.isdisjoint(ahead) or self._present.isdisjoint(rule.needs):
                    continue
                for end, values in self._follow(rule.items, at):
                    if end not in found and (value := rule.action(*values)) is not None:
                        found[end] = value
        return found

    def longest(self, symbol: str, at: int) -> tuple[int, Any] | None:
        found = self.matches(symbol, at)
        return (max(found), found[max(found)]) if found else None

    def _follow(self, items: tuple[_Item, ...], start: int) -> list[tuple[int, tuple[Any, ...]]]:
        paths: list[tuple[int, tuple[Any, ...]]] = [(start, ())]
        for item in items:
            longer = []
            for at, values in paths:
                if item.words:
                    if (self._tokens[at].text in item.words) != item.refused:
                        longer.append((at + (not item.refused), values))
                    if item.optional:
                        longer.append((at, values))
                elif self._can_begin(item.symbol, self._tokens[at]):
                    longer += self._through(item, at, values)
                elif item.refused or item.optional:
                    longer.append((at, values if item.refused or item.symbol[0] == "_" else (*values, None)))
            if not longer:
                return longer
            paths = longer
        return paths

    def _can_begin(self, symbol: str, token: Token) -> bool:
        openers = self._openers.get(symbol)
        return token.kind == symbol if openers is None else token.text in openers or token.kind in openers

    def _through(self, item: _Item, at: int, values: tuple[Any, ...]) -> list[tuple[int, tuple[Any, ...]]]:
        found = self._lists(item.symbol, at) if item.many else self.matches(item.symbol, at)
        if item.refused or item.peeks:
            return [(at, values)] if bool(found) == item.peeks else []
        if item.optional:
            found = {**found, at: None}
        if item.symbol[0] == "_":
            return [(end, values) for end in found]
        return [(end, (*values, value)) for end, value in found.items()]

    def _lists(self, symbol: str, start: int) -> dict[int, tuple[Any, ...]]:
        lists: dict[int, tuple[Any, ...]] = {end: (value,) for end, value in self.matches(symbol, start).items()}
        waiting = list(lists)
        for end in waiting:
            if self._tokens[end].text in _JOINERS and len(lists[end]) < MAX_LIST:
                at = end + 1 + (self._tokens[end + 1].text == "and")
                for further, value in self.matches(symbol, at).items():
                    if further not in lists:
                        lists[further] = (*lists[end], value)
                        waiting.append(further)
        return lists
