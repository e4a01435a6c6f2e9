"""The parser of one part of a question: a subject with its amount, verbs and scopes.

    part    = {prefix} [amount] ["different"] ["of"] subject {suffix}
    subject = name {separator name} | "(" question ")" | land idiom | "mulligan" | cost | commander

`_parse_subject` is the extension point for a new kind of leaf.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot import limits
from bot.engine.bits import merge_masks
from bot.engine.goal import Zone
from bot.errors import Example, QuerySyntaxError, UserError
from bot.games.rules import GAMES
from bot.query import actions, anaphora, idioms, phrases
from bot.query.amounts import ARTICLES, Amount, read_amount
from bot.query.modifiers import (
    Modifiers,
    has_longer_name,
    read_prefixes,
    read_suffixes,
    reject_unsupported_phrase,
)
from bot.query.name_lists import read_name_list
from bot.query.phrases import Prefix
from bot.query.scanner import AND, END, ListedName, Scanner
from bot.query.scopes import can_start_scope, match_scope
from bot.query.symbols import Symbol, SymbolKind, SymbolTable, count_copies
from bot.query.tree import (
    IN_OPENING,
    Count,
    Join,
    Negation,
    Node,
    Saved,
    can_separate,
    iter_counts,
    rewrite_tree,
    unwrap_saved,
)
from bot.text_format import format_list, format_quoted

# Nested saved questions can expand exponentially. No question without them has this many counts.
_MAX_COUNTS = limits.QUESTION_CHARACTERS
_OPERATORS = frozenset((END, *AND, "+", ")", "given"))


class Reference(NamedTuple):
    """A name in a question, with its character offsets in the normalized text."""

    start: int
    end: int
    name: Symbol


@dataclass(slots=True)
class ScopeState:
    """The scopes that extend over the parts within one pair of parentheses."""

    undated_start: int = 0
    """Index of the first count that the next deadline applies to."""
    follows: int | None = None
    leading_deadline: int | None = None
    """A deadline typed before its part. It applies to later counts that get no other."""
    leading_zone: Zone | None = None


class PartParser(ABC):
    scanner: Scanner

    def __init__(self, symbols: SymbolTable, references: list[Reference] | None) -> None:
        self.symbols, self.references = symbols, references
        self.counts: list[Count] = []
        self.scopes = ScopeState()
        self.is_stored = False
        """The text is a saved question, in which `no a or b` is `(no a) or b`."""
        self.is_condition = False
        """The text follows `if` or a synonym other than `given`."""
        self.can_juxtapose = False
        """The last part ended unambiguously, so the next one needs no operator."""
        self.other_index: int | None = None
        """The index of the token `other` in `a and 2 other b`, once the operator is read as `+`."""

    @abstractmethod
    def parse_group(self, closing_token: str) -> Node:
        """Parse a nested question and consume `closing_token`."""

    @abstractmethod
    def expand_saved_question(self, name: str) -> Node: ...

    def parse_part(self) -> Node:
        scanner, first_count_index = self.scanner, len(self.counts)
        start = scanner.part_start = scanner.index
        if not (node := self._parse_plain_part(first_count_index)):
            scanner.index = start
            node = self._parse_modified_part(first_count_index)
        if len(self.counts) > _MAX_COUNTS:
            raise _build_size_error()
        return node

    def _parse_plain_part(self, first_count_index: int) -> Node | None:
        """The fast path: parse `[amount] name [deadline]` before an operator, or return None."""
        scanner, tokens = self.scanner, self.scanner.tokens
        if self.scopes.leading_zone or self.is_condition or scanner.has_floating_quantifier:
            return None
        name, amount, token = scanner.read_full_name(), None, tokens[scanner.index]
        if name and (token in _OPERATORS or token == "or"):
            return self._build_name_node(name)
        if not name and (token.isdecimal() or token in ("no", "exactly", "at")):
            amount = read_amount(scanner)
            name = scanner.read_full_name() if amount else None
        elif not name:
            name = scanner.read_partial_name()
        if not name:
            return None
        scope = match_scope(tokens, scanner.index)
        end = scope.end if scope else scanner.index
        if tokens[end] not in _OPERATORS and (tokens[end] != "or" or amount or scope):
            return None
        if isinstance(deadline := scope and scope.get_value(), Zone):
            return None
        node = self._build_name_node(name)
        if amount and isinstance(node, Count):
            node.minimum, node.maximum, node.is_bare = amount.minimum, amount.maximum, False
        elif amount:
            node = self._apply_amount(node, amount, False, first_count_index)
        if deadline is not None:
            self._apply_deadline(deadline)
            scanner.index, self.scopes.leading_deadline = end, None
        return node

    def _parse_modified_part(self, first_count_index: int) -> Node:
        scanner, modifiers = self.scanner, Modifiers()
        node = self._parse_subject(modifiers)
        if (
            Prefix.LONE not in modifiers.roles
            and isinstance(node, Count)
            and (modifiers.roles or modifiers.is_negated)
        ):
            node.is_bare = False
        self._check_annotation(node, modifiers)
        node = anaphora.split_group(node, modifiers, self.symbols)
        if amount := idioms.adjust_amount(node, modifiers, is_condition=self.is_condition):
            node = self._apply_amount(node, amount, modifiers.is_different, first_count_index)
        if modifiers.is_same:
            if isinstance(node, Count):
                self._split_distinct_names(node, "the same")
            node = anaphora.build_duplicates(node, self.symbols)
        if modifiers.roles:
            node = idioms.apply_quantifiers(node, modifiers, self.symbols)
        actions.apply_action(node, modifiers, self.symbols)
        counts = self.counts[first_count_index:] = list(iter_counts(node))
        self._apply_scopes(counts, modifiers, first_count_index)
        if modifiers.is_scope_negated:
            node = idioms.apply_scope_negation(node, modifiers, self.symbols)
        self.can_juxtapose = (
            (modifiers.leading_deadline, modifiers.deadline, modifiers.zone) != (None, None, None)
            or modifiers.default_deadline is not None
            or (modifiers.amount is not None and scanner.tokens[scanner.index].isdecimal())
            or scanner.tokens[scanner.index] in ("no", "zero", "0")
        )
        return Negation(node, is_verb=True) if modifiers.is_negated else node

    def _parse_subject(self, modifiers: Modifiers) -> Node:
        """Parse the whole part, and return its subject without `modifiers` applied."""
        scanner = self.scanner
        has_number = scanner.tokens[scanner.index].isdecimal()
        if scanner.tokens[scanner.index + has_number] == "(" and (node := self._parse_plain_group(modifiers)):
            return node
        if anaphora.accept_pronoun(scanner, self.counts):
            read_suffixes(scanner, modifiers)
            return self._repeat_subject()
        # A cost such as `U` is also a prefix, so it is tried on both sides of them.
        if not (payment := actions.read_payment(scanner)):
            read_prefixes(scanner, modifiers)
        if payment := payment or actions.read_payment(scanner):
            read_suffixes(scanner, modifiers)
            return payment
        if commander := actions.read_commander(scanner, modifiers):
            return commander
        partitive = None if Prefix.MULLIGAN in modifiers.roles else self._read_amount(modifiers)
        phrase = phrases.PREFIXES.match_phrase(scanner.tokens, scanner.index)
        if phrase and phrase[0] is Prefix.MULLIGAN and not has_longer_name(scanner, phrase[1]):
            if modifiers.amount != Amount(0, 0):
                raise QuerySyntaxError("Only the first mulligan can be counted.", Example(want="mulligan"))
            scanner.index, modifiers.amount, modifiers.is_negated = phrase[1], None, not modifiers.is_negated
            modifiers.roles.add(Prefix.MULLIGAN)
        land_noun = phrases.LAND_NOUNS.match_phrase(scanner.tokens, scanner.index)
        if Prefix.MULLIGAN in modifiers.roles:
            read_suffixes(scanner, modifiers)
            if modifiers.amount or modifiers.zone or modifiers.deadline or modifiers.leading_deadline:
                raise QuerySyntaxError("Only the first mulligan can be counted.", Example(want="mulligan"))
            return idioms.build_mulligan(self.symbols)
        if land_noun and not has_longer_name(scanner, land_noun[1]):
            scanner.index = land_noun[1]
            read_suffixes(scanner, modifiers)
            return idioms.build_land_idiom(land_noun[0], modifiers, self.symbols)
        if not scanner.has_full_name() and scanner.accept_tokens("("):
            node = self.parse_group(")")
        else:
            node = self._parse_names(modifiers, partitive)
        read_suffixes(scanner, modifiers)
        return node

    def _parse_plain_group(self, modifiers: Modifiers) -> Node | None:
        """The fast path of `[number] "(" question ")" {suffix}`. Return None if a name starts there."""
        scanner, start = self.scanner, self.scanner.index
        if not scanner.has_full_name():
            amount = None if scanner.tokens[start] == "(" else read_amount(scanner)
            if not scanner.has_full_name() and scanner.accept_tokens("("):
                modifiers.amount, node = amount, self.parse_group(")")
                read_suffixes(scanner, modifiers)
                return node
        scanner.index = start
        return None

    def _read_amount(self, modifiers: Modifiers) -> str | None:
        """Read the amount into `modifiers`, and return the value of the partitive phrase after it."""
        scanner, start = self.scanner, self.scanner.index
        if scanner.has_full_name():
            return None
        if scanner.tokens[start] == "first" and scanner.tokens[start + 1] != END:  # `first 4 land drops`
            scanner.index += bool(phrases.LAND_NOUNS.match_phrase(scanner.tokens, start + 2))
        modifiers.amount = read_amount(scanner)
        end = scanner.index
        if modifiers.amount and not scanner.has_full_name():
            scanner.index = start
            if self._is_name_before_amount(end):
                modifiers.amount = None
                return None
            scanner.index = end
        scanner.index += scanner.index == self.other_index
        modifiers.is_same = modifiers.amount is not None and anaphora.accept_adjective(scanner, phrases.SAME)
        distinct = phrases.DISTINCT.match_phrase(scanner.tokens, scanner.index)
        if (
            distinct
            and not scanner.has_full_name()
            and (scanner.tokens[scanner.index] == "different" or not has_longer_name(scanner, distinct[1]))
        ):
            if not modifiers.amount:
                raise QuerySyntaxError(
                    "“different” needs a number before it.", Example(want="2 different handtraps")
                )
            scanner.index, modifiers.is_different = distinct[1], True
        partitive = phrases.PARTITIVES.match_phrase(scanner.tokens, scanner.index)
        if not partitive or not (modifiers.amount or modifiers.roles) or scanner.has_full_name():
            return None
        if scanner.tokens[scanner.index] == "x" and has_longer_name(scanner, partitive[1]):
            return None
        # `2 of the one ring` keeps the article in the name.
        scanner.index = partitive[1] - 1
        scanner.index += scanner.tokens[scanner.index] not in ("the", "my") or not has_longer_name(
            scanner, partitive[1]
        )
        if partitive[0] == "copies":
            modifiers.roles.add(Prefix.EACH if Prefix.ALL in modifiers.roles else Prefix.FILLER)
        elif partitive[0] == "my" and scanner.tokens[scanner.index].isdecimal():
            self._read_stated_total()
        return partitive[0]

    def _is_name_before_amount(self, amount_end: int) -> bool:
        """Return whether the amount at the cursor begins a name, as in `1 drop` or `double turbo`."""
        scanner = self.scanner
        token, match = scanner.tokens[scanner.index], scanner.match_name()
        if match is None or match.end < amount_end:
            return False
        is_number = token.isdecimal() or token in (*phrases.CARDINALS, *ARTICLES, "no", "none")
        if match.end == amount_end:
            return not is_number and has_longer_name(scanner, amount_end)
        return match.symbol is not None or not is_number

    def _read_stated_total(self) -> None:
        """Skip the 3 of `2 of my 3 ash`, which must be the number of copies."""
        scanner, start = self.scanner, self.scanner.index
        if scanner.match_name():
            return
        scanner.index += 1
        name = scanner.read_name()
        is_total = (
            name is not None and str(count_copies(self.symbols.cards, name.cards)) == scanner.tokens[start]
        )
        scanner.index = start + is_total

    def _parse_names(self, modifiers: Modifiers, partitive: str | None) -> Node:
        scanner = self.scanner
        if self.symbols.implied and self._accept_implied_name(modifiers):
            return self._build_name_node(Symbol("copy", SymbolKind.CARD, self.symbols.implied))
        if self.counts and not self.counts[-1].action and anaphora.is_name_omitted(scanner, modifiers):
            return self._repeat_subject()
        anaphora.accept_adjective(scanner, phrases.INTENSIFIERS)
        if not scanner.has_full_name():
            if scanner.tokens[scanner.index] == "not" and not scanner.match_name():
                raise QuerySyntaxError(
                    "“not” goes before a whole part, and cannot be inside “+”.",
                    Example(want="a + b and not c"),
                )
            if not (
                (match := scanner.match_name())
                and (match.symbol or scanner.is_name_end(match.end) or match.end > scanner.index + 1)
            ):
                reject_unsupported_phrase(scanner)
        is_quantified = anaphora.has_quantifier(modifiers, partitive)
        if not (name := anaphora.read_quantified_name(scanner, is_quantified=is_quantified)):
            before = scanner.get_text(max(scanner.index - 4, 0), scanner.index)
            location = f"after {format_quoted(before)}" if before else "at the start of the question"
            raise QuerySyntaxError(
                f"A card or tag is missing {location}.", Example(want="starter and 2-3 searchers")
            )
        if name.kind is SymbolKind.QUESTION and scanner.accept_tokens("["):
            return Saved(name.label, self.parse_group("]"))
        first = ListedName(name, scanner.name_start, scanner.index)
        names, word, has_comma = read_name_list(
            scanner, first, modifiers, partitive, is_stored=self.is_stored
        )
        end, nodes = scanner.index, []
        for name, scanner.name_start, scanner.index in names:
            nodes.append(self._build_name_node(name))
        scanner.index = end
        if len(nodes) > 1:
            return Join(
                word,
                tuple(nodes),
                is_grouped=True,
                is_comma_list=has_comma
                and not modifiers.amount
                and word == "or"
                and Prefix.EITHER not in modifiers.roles,
            )
        return nodes[0]

    def _repeat_subject(self) -> Count:
        previous = self.counts[-1]
        count = Count(1, None, previous.names, previous.cards, self.scopes.follows)
        count.is_hand_trap = previous.is_hand_trap
        self.counts.append(count)
        return count

    def _accept_implied_name(self, modifiers: Modifiers) -> bool:
        """With the option `copies`, read `3 copies` or `it`, and return whether the part has no name."""
        scanner = self.scanner
        copies = str(count_copies(self.symbols.cards, self.symbols.implied))
        if scanner.tokens[scanner.index + (scanner.tokens[scanner.index] != END)] in ("copy", "copies"):
            scanner.accept_tokens(copies)
        scanner.accept_tokens("them")
        has_modifier = scanner.index > scanner.part_start or can_start_scope(scanner.tokens[scanner.index])
        return has_modifier and scanner.is_boundary(scanner.index)

    def _check_annotation(self, node: Node, modifiers: Modifiers) -> None:
        copies = modifiers.annotated_copies
        if copies is None or modifiers.amount or modifiers.roles or not isinstance(node, Count):
            return
        if copies != count_copies(self.symbols.cards, node.cards):
            raise QuerySyntaxError(
                "A number in brackets is the copies in the deck. Put your count before the name.",
                Example(want=f"{copies} {node.names[0].label}"),
            )

    def _apply_scopes(self, counts: list[Count], modifiers: Modifiers, first_count_index: int) -> None:
        scopes, roles = self.scopes, modifiers.roles
        is_opening = Prefix.OPEN in roles or Prefix.KEEP in roles
        is_dated = (modifiers.leading_deadline, modifiers.deadline) != (None, None)
        if Prefix.PRIZE in roles:
            scopes.leading_zone = Zone.PRIZES
        elif is_dated or is_opening or modifiers.zone or Prefix.DRAW in roles:
            scopes.leading_zone = None
        zone = modifiers.zone or scopes.leading_zone
        for count in counts:
            if zone and count.zone not in (Zone.SEEN, zone):
                raise QuerySyntaxError("One part cannot be both prized and in the deck.")
            count.zone = zone or count.zone
            count.is_condition |= Prefix.KEEP in roles
            if count.follows is None:
                count.follows = scopes.follows
        if modifiers.deadline is not None:
            if is_opening:
                self.close_leading_deadline(first_count_index)
            self._apply_deadline(modifiers.deadline)
            scopes.leading_deadline = None
        elif modifiers.leading_deadline is not None or is_opening:
            self.close_leading_deadline(first_count_index)
            deadline = modifiers.leading_deadline
            # In Yu-Gi-Oh!, the second player "opens" six cards, which is the command's default deadline.
            game = GAMES.get(self.symbols.game or "")
            if deadline is None and game and not game.draw_spells:
                deadline = IN_OPENING
            if deadline is None:
                scopes.undated_start, scopes.follows = len(self.counts), None
                for count in counts:
                    count.follows = None
            else:
                self._apply_deadline(deadline)
            scopes.leading_deadline = deadline
        elif modifiers.default_deadline is not None:
            for count in counts:
                count.deadline = modifiers.default_deadline if count.deadline is None else count.deadline
                count.is_condition |= modifiers.default_deadline == IN_OPENING and count.is_exact

    def close_leading_deadline(self, end: int) -> None:
        """Apply the leading deadline, if any, to the undated counts before index `end`."""
        scopes = self.scopes
        if scopes.leading_deadline is not None:
            for count in self.counts[scopes.undated_start : end]:
                count.deadline = scopes.leading_deadline if count.deadline is None else count.deadline
        scopes.undated_start = end

    def _apply_deadline(self, deadline: int) -> None:
        for count in self.counts[self.scopes.undated_start :]:
            if count.deadline is None:
                count.deadline = deadline
        self.scopes.undated_start, self.scopes.follows = len(self.counts), deadline

    def _build_name_node(self, name: Symbol) -> Node:
        self.can_juxtapose = False
        if self.references is not None and not self.symbols.implied:
            self.references.append(Reference(*self.scanner.get_name_offsets(), name))
        if name.kind is SymbolKind.QUESTION:
            return self.expand_saved_question(name.label)
        count = Count(1, None, (name,), name.cards, self.scopes.follows, is_bare=True)
        count.is_hand_trap = self.symbols.is_hand_trap(name)
        self.counts.append(count)
        return count

    def _apply_amount(self, node: Node, amount: Amount, different: bool, first_count_index: int) -> Node:
        """Apply `amount` to `node`: count a name or a disjunction of names, and repeat any other node."""
        minimum, maximum = amount.minimum, amount.maximum
        if names := _get_alternative_names(node):
            cards = merge_masks(name.cards for name in names)
            count = Count(minimum, maximum, names, cards, self.scopes.follows)
            count.is_hand_trap = all(part.is_hand_trap for part in iter_counts(node))
            count.different = self._split_distinct_names(count, "different") if different else None
            if amount.can_be_exact:
                count.variant = dict.fromkeys(("minimum", "maximum"), maximum or minimum)
            elif amount.can_be_distinct and self.symbols.deck and not different:
                count.variant = {"different": self.symbols.split_names(cards)}
            self.counts[first_count_index:] = [count]
            return count
        if not different and (minimum, maximum) in ((0, 0), (1, None)):
            return node if minimum else Negation(node)
        if different or maximum is not None or not minimum or not can_separate(node):
            raise QuerySyntaxError(
                "That count needs names or tags joined by “or”.", Example(want="exactly 2 (ash or droll)")
            )
        if minimum * (len(self.counts) - first_count_index) > _MAX_COUNTS:
            raise _build_size_error()
        repeats = tuple(rewrite_tree(node, replace) for _ in range(minimum))
        self.counts[first_count_index:] = [count for repeat in repeats for count in iter_counts(repeat)]
        return Join("+", repeats)

    def _split_distinct_names(self, count: Count, keyword: str) -> tuple[int, ...]:
        names = self.symbols.split_names(count.cards)
        if self.symbols.deck is None and (len(names) < 2 or count.cards & self.symbols.unnamed):
            label = format_list((name.label for name in count.names), "or")
            raise UserError(
                f"“{keyword}” counts card names, and I do not know the names within {label}. "
                "List each name as its own group, with a tag in common.",
                Example(
                    cards="3 ash #handtrap, 3 droll #handtrap, 2 veiler #handtrap",
                    want="2 different handtraps",
                ),
            )
        return names


def _build_size_error() -> UserError:
    return UserError(f"Written out, that question has over {_MAX_COUNTS:,} parts. Use fewer.")


def _get_alternative_names(node: Node) -> tuple[Symbol, ...]:
    """Return the names in `a` or `a or b or c`, or an empty tuple for any other `node`."""
    node = unwrap_saved(node)
    if isinstance(node, Count):
        is_bare_name = (node.minimum, node.maximum, node.deadline, node.zone) == (1, None, None, Zone.SEEN)
        return node.names if is_bare_name and not (node.is_all or node.action) else ()
    if isinstance(node, Join) and node.word == "or":
        choices = [_get_alternative_names(part) for part in node.parts]
        if all(choices):
            return tuple(dict.fromkeys(name for names in choices for name in names))
    return ()
