"""The recursive descent parser of questions.

    question = list [("given" | "if") list] | ["if"] list interrogative list
    list     = any {"," any}
    any      = all {"or" all}
    all      = negated {["and" | "with" | "without"] negated}
    negated  = {"not"} separate
    separate = part {("+" | "plus") part}

`bot.query.parts` parses a part, and `bot.query.phrases` lists the synonyms of each keyword. Card names
contain keywords, numbers and symbols, so tokens cannot be classified without the symbol table. That rules
out a parser generator.
"""

from dataclasses import replace

from bot import limits
from bot.engine.bits import merge_masks
from bot.errors import Example, IncompleteDeckError, QuerySyntaxError, SavedQuestionError, UserError
from bot.query import anaphora, idioms, phrases
from bot.query.amounts import read_amount
from bot.query.hand_traps import is_hand_trap_name
from bot.query.modifiers import has_longer_name, reject_unsupported_phrase
from bot.query.parts import PartParser, Reference, ScopeState
from bot.query.phrases import Connective
from bot.query.scanner import AND, END, Scanner
from bot.query.symbols import SymbolTable
from bot.query.tree import (
    IN_OPENING,
    Count,
    Join,
    Negation,
    Node,
    Saved,
    can_separate,
    iter_counts,
    unwrap_saved,
)
from bot.query.words import PUNCTUATION
from bot.text_format import truncate_text

__all__ = ["Reference", "parse_question"]

_CONJUNCTIONS = (Connective.AND, Connective.WITH, Connective.PLUS)
_CLOSING_TOKENS = frozenset((END, ")", "]"))


def parse_question(
    text: str,
    symbols: SymbolTable,
    saved_as: str | None = None,
    references: list[Reference] | None = None,
) -> Node:
    """Return the tree of a question, or raise a UserError. `saved_as` is its name, if it is stored.

    Each name in `text` itself, not in a saved question that it uses, is appended to `references`.
    An error's span names the option if `text` is a SourceText.
    """
    return _Parser(symbols, [] if saved_as is None else [saved_as], references).parse(text)


class _Parser(PartParser):
    def __init__(
        self, symbols: SymbolTable, expansion_stack: list[str], references: list[Reference] | None
    ) -> None:
        super().__init__(symbols, references)
        self.expansion_stack = expansion_stack
        self.is_stored = bool(expansion_stack)
        self.depth = -1
        self.given_count = 0

    def parse(self, text: str) -> Node:
        node = self._parse_text(text)
        root = unwrap_saved(node)
        if self.given_count > (isinstance(root, Join) and root.word == "given"):
            raise QuerySyntaxError(
                "“given” can be used once, between the whole question and the whole condition.",
                Example(want="starter by turn 3 given no starter in opening and no brick"),
                span=self.scanner.get_span(0),
            )
        return node

    def _parse_text(self, text: str) -> Node:
        self.scanner = Scanner(text, self.symbols)
        try:
            # A single full name needs none of the operator levels.
            name = self.scanner.read_full_name() if len(self.scanner.tokens) == 2 else None
            node = self._build_name_node(name) if name else self._parse_conditional()
        except UserError as error:
            # Without a narrower span, the error is in the part that was being parsed.
            end = max(self.scanner.index, self.scanner.part_start + 1)
            error.span = error.span or self.scanner.get_span(self.scanner.part_start, end)
            raise
        if self.scanner.tokens[self.scanner.index] != END:
            raise self._build_unexpected_token_error()
        return node

    def parse_group(self, closing_token: str) -> Node:
        node = self._parse_conditional()
        if not self.scanner.accept_tokens(closing_token):
            raise self._build_unexpected_token_error()
        if isinstance(node, Count | Join):
            node.is_grouped = True
        elif isinstance(node, Negation):
            node.is_verb = False
        return node

    def _parse_conditional(self) -> Node:
        """Read up to a closing parenthesis or the end. Deadlines inside apply only to counts inside."""
        self.depth += 1
        if self.depth > limits.QUESTION_DEPTH:
            raise UserError(f"That question is nested more than {limits.QUESTION_DEPTH} deep. Flatten it.")
        scanner, outer_state = self.scanner, (self.scopes, self.is_condition)
        phrase = phrases.CONNECTIVES.match_phrase(scanner.tokens, scanner.index)
        if phrase and phrase[0] is Connective.GIVEN and not has_longer_name(scanner, phrase[1]):
            node = self._parse_leading_condition()
        else:
            node = self._parse_clause(self.scopes.follows, is_condition=self.is_condition)
            if scanner.tokens[scanner.index] not in _CLOSING_TOKENS and self._is_at_interrogative():
                self.given_count += 1
                for count in iter_counts(node):
                    if count.maximum is None and not (count.is_bare or count.is_all):
                        count.variant = {"maximum": count.minimum}
                node = Join("given", (self._parse_clause(), node))
        while scanner.tokens[scanner.index] not in _CLOSING_TOKENS and (
            word := self._accept_condition_keyword()
        ):
            self.given_count += 1
            node = Join("given", (node, self._parse_clause(is_condition=word != "given")))
        self.scopes, self.is_condition = outer_state
        self.depth -= 1
        return node

    def _parse_leading_condition(self) -> Node:
        """Parse `if a, b`, in which the first comma ends the condition unless an interrogative does."""
        scanner, start = self.scanner, self.scanner.index
        word = self._accept_condition_keyword()
        has_interrogative = any(
            phrases.INTERROGATIVES.match_phrase(scanner.tokens, index)
            for index in range(scanner.index, len(scanner.tokens))
        )
        condition = self._parse_clause(is_condition=word != "given", has_commas=has_interrogative)
        if not (self._is_at_interrogative() or scanner.accept_tokens(",")):
            raise QuerySyntaxError(
                "A condition needs a question to go with it.",
                Example(want="starter by turn 3 given no starter in opening"),
                span=scanner.get_span(start, scanner.index),
            )
        self.given_count += 1
        return Join("given", (self._parse_clause(), condition))

    def _skip_punctuation(self) -> int:
        """Return the index of the next token that is not punctuation, without moving the cursor."""
        index = self.scanner.index
        while self.scanner.tokens[index] in PUNCTUATION:
            index += 1
        return index

    def _is_at_interrogative(self) -> bool:
        """Return whether a phrase such as `what are the odds` is next, and if so move the cursor to it."""
        scanner, index = self.scanner, self._skip_punctuation()
        if scanner.tokens[index] == END or not phrases.INTERROGATIVES.match_phrase(scanner.tokens, index):
            return False
        scanner.index = index
        return True

    def _accept_condition_keyword(self) -> str | None:
        scanner, index = self.scanner, self._skip_punctuation()
        token = scanner.tokens[index]
        phrase = None if token == END else phrases.CONNECTIVES.match_phrase(scanner.tokens, index)
        if phrase and phrase[0] is Connective.GIVEN:
            scanner.index = phrase[1] - (scanner.tokens[phrase[1] - 1] in ("a", "an"))
        elif token == "keeping":
            scanner.index = index
        else:
            return None
        return token

    def _parse_clause(
        self, follows: int | None = None, *, is_condition: bool = False, has_commas: bool = True
    ) -> Node:
        scanner = self.scanner
        self.scopes, self.is_condition = ScopeState(len(self.counts), follows), is_condition
        parts = [self._parse_disjunction()]
        while scanner.index in scanner.implied_commas or (
            has_commas and scanner.tokens[scanner.index] in (",", ";")
        ):
            index = self._skip_punctuation()
            phrase = phrases.CONNECTIVES.match_phrase(scanner.tokens, index)
            if (
                (phrase and phrase[0] is Connective.GIVEN)
                or scanner.tokens[index] == "keeping"
                or self._is_at_interrogative()
            ):
                break
            scanner.index = phrase[1] if phrase and phrase[0] in _CONJUNCTIONS else index
            parts.append(self._parse_disjunction())
        self.close_leading_deadline(len(self.counts))
        return Join("and", tuple(parts)) if len(parts) > 1 else parts[0]

    def _parse_disjunction(self) -> Node:
        scanner, parts = self.scanner, [self._parse_conjunction()]
        while (token := scanner.tokens[scanner.index]) in ("or", "/") or (
            token == "and" and scanner.accept_tokens("and", "/")
        ):
            scanner.index += token != "and"
            if token == "and":
                scanner.accept_tokens("or")
            parts.append(self._parse_conjunction())
        return Join("or", tuple(parts)) if len(parts) > 1 else parts[0]

    def _parse_conjunction(self) -> Node:
        scanner, parts = self.scanner, [self._parse_negation()]
        while (token := scanner.tokens[scanner.index]) not in _CLOSING_TOKENS and token != "or":
            if token in AND and scanner.tokens[scanner.index + 1] != "/":
                scanner.index += 1
                scanner.accept_tokens("&")
                parts.append(self._parse_negation())
            elif (part := self._parse_other_conjunct()) is not None:
                parts.append(part)
            else:
                break
        return idioms.join_conjuncts(parts) if len(parts) > 1 else parts[0]

    def _parse_other_conjunct(self) -> Node | None:
        """Parse a conjunct after a synonym of `and`, or with no operator."""
        scanner = self.scanner
        token = scanner.tokens[scanner.index]
        if token == ";":
            return None
        phrase = phrases.CONNECTIVES.match_phrase(scanner.tokens, scanner.index)
        if phrase is None:
            if not self.can_juxtapose or not token.isalnum() or token in ("keeping", "nor"):
                return None
            if phrases.INTERROGATIVES.match_phrase(scanner.tokens, scanner.index):
                return None
            reject_unsupported_phrase(scanner)
            return self._parse_negation()
        if phrase[0] in (Connective.OR, Connective.GIVEN):
            return None
        if phrase[0] is not Connective.WITHOUT:  # `without` is also a prefix of the part.
            scanner.index = phrase[1]
        part = self._parse_negation()
        if phrase[0] is Connective.WITH:
            for count in iter_counts(part):
                count.is_condition |= count.deadline == IN_OPENING
        return part

    def _parse_negation(self) -> Node:
        scanner, negated = self.scanner, False
        while scanner.tokens[start := scanner.index] == "not":
            is_phrase = any(
                table.match_phrase(scanner.tokens, index)
                for table, index in (
                    (phrases.PREFIXES, start + 1),
                    (phrases.QUANTITIES, start),
                    (phrases.BOUNDS, start),
                )
            )
            if scanner.has_full_name() or (
                (match := scanner.match_name())
                and match.symbol
                and match.end > start + 1
                and match.symbol.label.lower().startswith("not")
            ):
                break
            scanner.index += 1
            if is_phrase and not has_longer_name(scanner, start + 2):
                scanner.index = start
                break
            negated = not negated
        parts = [self.parse_part()]
        while scanner.tokens[scanner.index] in phrases.SEPARATORS.max_lengths and self._accept_addition():
            is_other = self.other_index is not None or scanner.tokens[scanner.index - 1] in (
                "another",
                "other",
            )
            parts.append(self.parse_part())
            self.other_index = None
            if is_other and not self.is_stored:
                anaphora.add_other_names_variant(parts[-1], parts[-2], self.symbols)
        scanner.part_start = start
        node = _join_disjoint(parts) if len(parts) > 1 else parts[0]
        return Negation(node) if negated else node

    def _accept_addition(self) -> bool:
        """Consume `+` or a synonym, unless its last word begins a name, as in `and other`."""
        scanner, start = self.scanner, self.scanner.index
        if not scanner.has_addition_word:
            return scanner.tokens[start] == "+" and scanner.accept_plus()
        has_synonym = scanner.tokens[start] == "plus" or scanner.tokens[start + 1] in ("another", "1", "one")
        if has_synonym and (phrase := phrases.ADDITIONS.match_phrase(scanner.tokens, start)):
            scanner.index = phrase[1] - 1
            is_name = phrase[1] > start + 1 and (
                has_longer_name(scanner, phrase[1]) or scanner.is_name_end(phrase[1])
            )
            scanner.index = start if is_name else phrase[1]
            if not is_name:
                return True
        return self._accept_other() or scanner.accept_plus()

    def _accept_other(self) -> bool:
        """Consume the operator of `a and 2 other b`, which means `+`, and set `other_index`."""
        scanner, start = self.scanner, self.scanner.index
        if scanner.read_phrase(phrases.SEPARATORS) and not scanner.has_full_name():
            part_start = scanner.index
            has_amount = scanner.accept_tokens("any") or read_amount(scanner) is not None
            other_index = scanner.index
            if has_amount and anaphora.accept_adjective(scanner, phrases.OTHERS):
                scanner.index, self.other_index = part_start, other_index
                return True
        scanner.index = start
        return False

    def expand_saved_question(self, name: str) -> Node:
        if name in self.expansion_stack:
            cycle = " → ".join((*self.expansion_stack[self.expansion_stack.index(name) :], name))
            raise UserError(f"A saved question cannot use itself: {truncate_text(cycle, 200)}.")
        outer = self.scanner, self.references, self.is_stored, self.is_condition
        self.references, self.is_stored, self.is_condition = None, True, False
        self.expansion_stack.append(name)
        try:
            node = self._parse_text(self.symbols.questions[name])
        except UserError as error:
            self.scanner, self.references, self.is_stored, self.is_condition = outer
            span = self.scanner.get_name_span()
            if isinstance(error, IncompleteDeckError | SavedQuestionError):
                raise replace(error, span=span) from None
            message = f"In the saved question “{name}”: {error}"
            raise SavedQuestionError(message, error.example, span=span) from None
        self.expansion_stack.pop()
        self.scanner, self.references, self.is_stored, self.is_condition = outer
        if is_hand_trap_name(name):
            for count in iter_counts(node):
                count.is_hand_trap = True
        return Saved(name, node)

    def _build_unexpected_token_error(self) -> UserError:
        token, span = self.scanner.tokens[self.scanner.index], self.scanner.get_span(self.scanner.index)
        if token in (END, ")"):
            message = "A “(” is never closed." if token == END else "A “)” has no “(” before it."
            return QuerySyntaxError(message, Example(want="(ash or droll) and starter"), span=span)
        reject_unsupported_phrase(self.scanner)
        rest = truncate_text(self.scanner.get_text(self.scanner.index), 40)
        return QuerySyntaxError(
            f"I expected “and”, “or” or “+” before “{rest}”.",
            Example(want="starter and 2 searchers"),
            span=span,
        )


def _join_disjoint(parts: list[Node]) -> Node:
    """Return `+` of `parts`. A part with a maximum is joined by `and` if that cannot change the meaning."""
    if all(map(can_separate, parts)):
        return Join("+", tuple(parts))
    masks = [merge_masks(count.cards for count in iter_counts(part)) for part in parts]
    separable, rest = [], []
    for index, part in enumerate(parts):
        is_absence = isinstance(part, Count) and part.maximum == 0
        if can_separate(part):
            separable.append(part)
        elif is_absence or not masks[index] & merge_masks(masks[:index] + masks[index + 1 :]):
            rest.append(part)
        else:
            raise QuerySyntaxError(
                "“+” joins “at least” counts, or “or” and “+” of them. "
                "Join “no”, “exactly”, “at most” and ranges with “and” instead.",
                Example(want="dark + tuner and no brick"),
            )
    return Join("and", (*([Join("+", tuple(separable))] if len(separable) > 1 else separable), *rest))
