"""Scenario: a request in parsed form, its variants, and their probabilities."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from bot.calculations.effects import PlayableEffect, build_playable_effects
from bot.calculations.scenario.copy_counts import OTHER_CARDS, CopyCountAdjuster
from bot.calculations.scenario.list_names import is_list_name
from bot.calculations.scenario.mid_game import check_mid_game_question
from bot.calculations.scenario.moment import Moment
from bot.calculations.scenario.options import (
    PLAYABLE_GAMES,
    build_game_required_error,
    check_options,
    choose_game,
)
from bot.calculations.scenario.pool import CardPool, build_card_pool, select_deck
from bot.calculations.scenario.queries import infer_query_text, mark_mulligan, parse_keep_rule, rebind_tree
from bot.cards.ban_list import BanList
from bot.cards.metadata import MAGIC, POKEMON
from bot.decks.deck import Card, Deck
from bot.decks.effects import EFFECT_HINT
from bot.engine.bits import list_set_bits, merge_masks, partition_masks
from bot.engine.cpu_limit import limit_cpu_time
from bot.engine.goal import CountScope, Goal, Zone
from bot.errors import Example, InvalidDealError, UserError
from bot.games import solver
from bot.games.effects.spells import SPELLS, find_draw_spell
from bot.games.rules import BasicRule, Game, build_generic_game
from bot.games.setup import GameSetup
from bot.models.request import Context, Request
from bot.query.card_lists import CountedName, parse_amounts
from bot.query.corrections import parse_with_corrections
from bot.query.deadlines import DeadlineResolver
from bot.query.groups import BASIC
from bot.query.parser import parse_question
from bot.query.question import Question
from bot.query.relative_counts import has_relative_counts, resolve_relative_counts
from bot.query.segmentation import split_amount
from bot.query.source import SourceText
from bot.query.symbols import Symbol, SymbolTable
from bot.query.tree import Node, iter_counts
from bot.text_format import format_list

if TYPE_CHECKING:
    from bot.games.mulligan.advice import MulliganPlan, Verdict


def build_scenario(request: Request, context: Context) -> "Scenario":
    """Parse `request`, or raise a UserError that names the invalid option."""
    check_options(request)
    deck = select_deck(request, context)
    if deck is None and request.deck is not None:
        raise UserError("That deck is no longer saved.")
    has_cards = (deck, request.cards, request.copies, request.basics) != (None,) * 4
    if not has_cards and (request.want is not None or request.command == "odds"):
        raise UserError(
            "I do not know your cards yet. Give copies or cards, or save a deck and name it.",
            Example(cards="12 starter, 3 ash", want="starter and ash"),
        )
    game = choose_game(request, context, deck)
    pool = build_card_pool(request, game, deck, context.typed_facts)
    scenario = Scenario(
        request,
        game,
        pool,
        pool.build_symbol_table(),
        Moment.from_request(request),
        mulligans=request.mulligans or 0,
        effects_option=request.effects or False
        if request.command == "draw" or request.hand
        else request.effects,
        last_deck=context.last_deck and bool(deck),
        ban_list=context.ban_list,
    )
    scenario.require_basic_types()
    scenario = scenario.with_parsed_queries(request.want, request.keep)
    if request.gone is not None:
        scenario = replace(scenario, gone_amounts=scenario.parse_amounts("gone", request.gone))
    return scenario


def compute_headline_probability(request: Request, context: Context) -> Fraction:
    """Return the probability that `/odds` reports for `request`, without the rest of the report."""
    with limit_cpu_time():
        scenario = build_scenario(request, context).with_implied_query()
        return scenario.compute_probability(scenario.get_query())


@dataclass(frozen=True, eq=False)
class Scenario:
    """A card pool, a game, a moment, the play options and the parsed queries.

    The `with_` methods return variants that share the syntax trees. Commands get every probability from the
    `compute_` methods. Bit i of a card set, and item i of a list of copies, stands for `pool.cards[i]`.
    """

    request: Request
    """The source, for buttons, examples and exports. A variant does not update it."""
    game: Game
    pool: CardPool
    symbols: SymbolTable
    moment: Moment
    mulligans: int = 0
    effects_option: bool | None = None
    """Whether cards are played. With None, `plays_cards` applies the default."""
    query_tree: Node | None = None
    keep_tree: Node | None = None
    gone_amounts: tuple[CountedName, ...] = ()
    applies_basic_rule: bool = True
    last_deck: bool = False
    ban_list: BanList = BanList.TCG
    budget_share: float = 1
    """The play engine's budget for one `compute_` call, as a multiple of its default."""

    # Parsing

    def with_parsed_queries(self, want: str | None, keep: str | None) -> Self:
        """Parse the options `want` and `keep`. With the option `copies`, `want` defaults to `1`."""
        keep_tree = None if keep is None else parse_keep_rule(keep, self.symbols)
        text = "1" if want is None and self.pool.is_anonymous else want
        query_tree = None if text is None else self._parse_want(text)
        request = replace(self.request, want=want, keep=keep)
        scenario = replace(self, request=request, query_tree=query_tree, keep_tree=keep_tree)
        return scenario.with_any_hand() if query_tree and self._counts_mulligan(query_tree) else scenario

    def with_implied_query(self) -> Self:
        """Return the scenario with its query, else with its only typed group, else raise a UserError."""
        if self.query_tree is not None:
            return self
        return replace(self, query_tree=self.parse_query(infer_query_text(self.pool)).tree)

    def _parse_want(self, text: str) -> Node:
        source = SourceText.from_option("want", text)
        scenario = self.with_any_hand() if self._can_count_mulligan else self
        tree = parse_with_corrections(source, self.symbols, lambda each: scenario.parse_query(each).tree)
        return mark_mulligan(tree) if self._can_count_mulligan else tree

    @property
    def _can_count_mulligan(self) -> bool:
        """Whether `want` may ask about the hand before Pokémon's redraw, which changes the whole deal."""
        is_redrawn = self.game.basic_rule is BasicRule.REDRAW and not self.moment.is_mid_game
        return is_redrawn and self.request.command not in ("opening", "draw")

    def _counts_mulligan(self, tree: Node) -> bool:
        return self._can_count_mulligan and any(count.is_mulligan for count in iter_counts(tree))

    def parse_query(self, text: str) -> Question:
        question = self.bind_query(parse_question(SourceText.from_option("want", text), self.symbols))
        self.check_query(question)
        return question

    def parse_amounts(self, option: str, text: str) -> tuple[CountedName, ...]:
        """Parse `text`, a list such as `1 land, 6 other`, as the value of `option`."""
        amounts = parse_amounts(text, self.symbols, option)
        if not amounts or not (self.pool.is_anonymous or all(name for _, name in amounts)):
            raise UserError(
                "List each count with a name; “other” is any card that does not matter: 2 land, 5 other."
            )
        is_name = partial(is_list_name, self.pool, self.symbols)
        return tuple(part for amount in amounts for part in split_amount(amount, self.symbols, is_name))

    def bind_query(self, tree: Node) -> Question:
        """Return `tree`, which was parsed for this card pool, as a question at this scenario's moment."""
        if self.moment.is_mid_game:
            check_mid_game_question(tree, self.game)
        question = Question(tree, self.symbols, self.resolver)
        if not question.has_actions:
            return question
        from bot.calculations.scenario.actions import bind_actions

        return Question(bind_actions(self, tree), self.symbols, self.resolver)

    def resolve_actions(self, question: Question) -> Question:
        """Return `question` with a `goal` in which `cast`, `mana` and `in play` are by draws alone."""
        if not question.has_actions:
            return question
        from bot.calculations.scenario import draws_alone

        return question.with_goals(*draws_alone.build_goals(self, question, self.deal))

    # Variants

    def with_moment(self, **changes: Any) -> Self:
        """Return the variant with `changes` to the fields of `moment`."""
        moment, game = replace(self.moment, **changes), self.game
        if not game.key and moment.drawn:  # The generic game's hand size is `drawn`.
            game = build_generic_game(game.size, moment.drawn)
        return replace(self, game=game, moment=moment)

    def with_opening_hand(self) -> Self:
        """Return the variant evaluated before any draw, in the same seat."""
        return self.with_moment(turn=None, drawn=self.deal.hand, extra=None)

    def with_mulligans(self, mulligans: int) -> Self:
        """Return the variant with a limit of `mulligans`. A limit of 0 also removes the keep rule."""
        return replace(self, mulligans=mulligans, keep_tree=self.keep_tree if mulligans else None)

    def with_keep_rule(self, tree: Node) -> Self:
        return replace(self, keep_tree=tree)

    def with_effects(self, effects: bool) -> Self:
        return replace(self, effects_option=effects)

    def with_budget_share(self, budget_share: float) -> Self:
        return replace(self, budget_share=budget_share)

    def with_draws_only(self) -> Self:
        """Return the variant without mulligans and effects."""
        return replace(self, mulligans=0, keep_tree=None, effects_option=False)

    def with_any_hand(self) -> Self:
        """Return the variant that keeps an opening hand whether or not it has a Basic."""
        return replace(self, applies_basic_rule=False)

    def with_no_query(self) -> Self:
        return replace(self, query_tree=None)

    def with_pool(self, pool: CardPool) -> Self:
        """Return the variant over `pool`, which must define every name in the queries."""
        symbols = pool.build_symbol_table()
        query_tree, keep_tree = (
            tree and rebind_tree(tree, symbols) for tree in (self.query_tree, self.keep_tree)
        )
        variant = replace(self, pool=pool, symbols=symbols, query_tree=query_tree, keep_tree=keep_tree)
        variant.require_basic_types()
        return variant

    def with_cards(self, cards: Sequence[Card]) -> Self:
        """Return the variant whose listed cards are `cards`, which excludes `other`."""
        return self.with_pool(self.pool.with_cards(cards, self.request.size))

    # Probabilities

    def compute_probability(self, question: Question) -> Fraction:
        """Return the probability of `question`, as an Estimate if it is simulated."""
        if question.has_relative_counts:
            question = question.with_copies(self.deal.copies)
        if self.plays_cards(question):
            from bot.calculations.scenario import playing

            return playing.compute_probability(self, question)
        if question.has_actions:
            from bot.calculations.scenario import draws_alone

            return draws_alone.compute_probability(self, question)
        return solver.compute_probability(self.deal, question.goal, question.given)

    def compute_goal_probability(self, goal: Goal) -> Fraction:
        """Return the probability of `goal` with no card played."""
        return solver.compute_probability(self.deal, self._resolve_goal(goal))

    def compute_goal_probabilities(self, goal: Goal, decks: Iterable[Sequence[int]]) -> list[Fraction | None]:
        """Return `compute_goal_probability` for each of `decks`, or None where it cannot be dealt."""
        if has_relative_counts(goal):
            return [
                solver.compute_probabilities(self.listed_deal, resolve_relative_counts(goal, deck), [deck])[0]
                for deck in decks
            ]
        return solver.compute_probabilities(self.listed_deal, goal, decks)

    def _resolve_goal(self, goal: Goal) -> Goal:
        return resolve_relative_counts(goal, self.deal.copies) if has_relative_counts(goal) else goal

    def compute_probabilities(
        self, question: Question, decks: Iterable[Sequence[int]], baseline: Fraction | None = None
    ) -> list[Fraction | None]:
        """Return the probability for each list of copies in `decks`, or None where it cannot be dealt.

        `baseline` is the result of `compute_probability`. With it, estimates are PairedEstimates.
        """
        if not question.has_relative_counts:
            return self._compute_fixed_probabilities(question, decks, baseline)
        decks, base_bounds = list(decks), question.with_copies(self.listed_deal.copies).bounds
        groups: dict[object, tuple[Question, list[int]]] = {}
        for index, deck in enumerate(decks):
            resolved = question.with_copies(deck)
            groups.setdefault(resolved.bounds, (resolved, []))[1].append(index)
        results: dict[int, Fraction | None] = {}
        for resolved, indices in groups.values():
            probabilities = self._compute_fixed_probabilities(
                resolved,
                [decks[index] for index in indices],
                baseline if resolved.bounds == base_bounds else None,
            )
            results.update(zip(indices, probabilities, strict=True))
        return [results[index] for index in range(len(decks))]

    def _compute_fixed_probabilities(
        self, question: Question, decks: Iterable[Sequence[int]], baseline: Fraction | None
    ) -> list[Fraction | None]:
        if self.plays_cards(question):
            from bot.calculations.scenario import playing

            if baseline is None:
                return playing.compute_probabilities(self, question, list(decks))
            return playing.compute_paired_probabilities(self, question, baseline, list(decks))
        if question.has_actions:
            from bot.calculations.scenario import draws_alone

            return draws_alone.compute_probabilities(self, question, list(decks))
        return solver.compute_probabilities(self.listed_deal, question.goal, decks, question.given)

    def compute_distribution(
        self, cards: int, scope: CountScope, names: tuple[int, ...] = (), given: Goal | None = None
    ) -> list[Fraction]:
        """Return the probability of exactly 0, 1, 2… of `cards` in `scope`."""
        return solver.compute_distribution(
            self.deal, cards, scope, names, given and self._resolve_goal(given)
        )

    def compute_mulligan_plan(self, goal: Goal) -> "MulliganPlan":
        from bot.games.mulligan.advice import plan_mulligans  # Deferred, since it imports NumPy.

        return plan_mulligans(self.deal, self._resolve_goal(goal))

    def compute_hand_verdict(self, goal: Goal, hand: Sequence[int]) -> "Verdict":
        from bot.games.mulligan.advice import evaluate_hand  # Deferred, since it imports NumPy.

        if self.effects_option:
            raise UserError("A hand is judged by draws alone. Leave out effects.")
        return evaluate_hand(self.deal, goal, hand)

    # Playing cards

    def plays_cards(self, question: Question) -> bool:
        """Return whether the deck's search, draw and mana cards are played for `question`."""
        if self.effects_option is False or question.given or question.has_inner_negated_payment:
            return False
        if self.effects_option is None:
            is_default = question.has_actions or self.is_comparison or self.game.key in POKEMON
            if not is_default or self.moment.is_mid_game or not self.looks_at_turn(question):
                return False
        # Even with nothing to play, two spells must be paid for from the same lands.
        return bool(self.played_names) or (self.game.key in MAGIC and question.has_competing_costs)

    def looks_at_turn(self, question: Question) -> bool:
        """Return whether `question` counts cards at a moment by which one can have been played."""
        has_default_turn = self.game.draw_spells or self.moment.effective_turn is not None
        deadlines = (question.clock.get_deadline(each) for each in question.counts if each.zone is Zone.SEEN)
        return any(
            has_default_turn if deadline is None else deadline > 0 or (deadline < 0 and self.game.draw_spells)
            for deadline in deadlines
        )

    @property
    def is_comparison(self) -> bool:
        return self.request.command in ("compare", "tune")

    @cached_property
    def effects(self) -> bool:
        """Whether cards are played for `want`."""
        return bool(self.effects_option) if self.want is None else self.plays_cards(self.want)

    @property
    def played_names(self) -> tuple[str, ...]:
        """The names of the pool's cards that are played when any are."""
        return self._partition_played_names[0]

    @property
    def unplayed_names(self) -> tuple[str, ...]:
        """The names of the pool's other search, draw and mana cards."""
        return self._partition_played_names[1]

    @cached_property
    def user_effects(self) -> dict[str, PlayableEffect]:
        """The effects that the deck's owner described for the pool's cards, by card name."""
        return build_playable_effects(self.deck, self.symbols) if self.deck else {}

    @cached_property
    def _partition_played_names(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        has_spells = self.game.draw_spells and any(map(find_draw_spell, self.pool.cards))
        has_details = any(card.details for card in self.pool.cards)
        if not (self.user_effects or (self.game.key in PLAYABLE_GAMES and (has_spells or has_details))):
            return (), ()
        from bot.calculations.scenario import playing

        return playing.partition_played_names(self)

    @property
    def played_noun(self) -> str:
        """What a reply calls the cards that are played."""
        if self.user_effects:
            return "cards"
        names = set(self.played_names)
        cards = (card for card in self.pool.cards if card.name in names)
        return "draw spells" if self.game.draw_spells and all(map(find_draw_spell, cards)) else "cards"

    @cached_property
    def rule_sets(self) -> list[int]:
        """The sets of cards that `want` does not name, and that the rules of play distinguish."""
        sets: list[int] = []
        if self.want and self.want.has_actions:
            from bot.calculations.scenario import draws_alone

            sets += draws_alone.list_rule_sets(self, self.want)
        if self.want and self.effects:
            from bot.calculations.scenario import playing

            sets += playing.list_class_sets(self, self.want)
        return sets

    # Derived values

    @cached_property
    def resolver(self) -> DeadlineResolver:
        return self.moment.build_resolver(self.game, has_mulligans=bool(self.mulligans))

    @cached_property
    def want(self) -> Question | None:
        return None if self.query_tree is None else self.bind_query(self.query_tree)

    @cached_property
    def keep(self) -> Question | None:
        return None if self.keep_tree is None else Question(self.keep_tree, self.symbols, self.resolver)

    def get_query(self) -> Question:
        """Return `want`, which `with_implied_query` guarantees."""
        if self.want is None:
            raise ValueError("query_tree is None; call with_implied_query first")
        return self.want

    @property
    def deck(self) -> Deck | None:
        return self.pool.deck

    @property
    def commanders(self) -> tuple[Card, ...]:
        return self.deck.commanders if self.deck else ()

    @property
    def has_choices(self) -> bool:
        """Whether the probability of `want` assumes optimal play of mulligans or effects."""
        return bool(self.mulligans or self.effects)

    @cached_property
    def listed_deal(self) -> GameSetup:
        """The rules and the cards before `size` and `gone` are applied. It may be impossible to deal."""
        seen = self.resolver.seen
        return GameSetup(
            self.game.with_plain_draw(seen) if self.moment.is_mid_game else self.game,
            self.pool.cards,
            seen,
            second=self.moment.is_second,
            mulligans=self.mulligans,
            keep=self.keep.goal if self.keep else None,
            needs_basic=self.applies_basic_rule and (self.deck is not None or self.pool.basics is not None),
        )

    @cached_property
    def deal(self) -> GameSetup:
        """The rules and the shuffled cards. Raises InvalidDealError if the cards exceed the deck size."""
        pairs = zip(self.pool.cards, self._compute_copies({}, self.pool.size), strict=True)
        cards = [card if card.copies == copies else replace(card, copies=copies) for card, copies in pairs]
        return replace(self.listed_deal, cards=tuple(cards))

    @cached_property
    def gone(self) -> list[tuple[int, Symbol]]:
        return self._resolve_amounts(self.gone_amounts)

    @property
    def assumes_non_basic(self) -> bool:
        """Whether the result depends on treating the card that `copies` counts as not a Basic."""
        return self.pool.is_anonymous and self.listed_deal.basic_rule is not BasicRule.NONE

    @cached_property
    def card_classes(self) -> list[list[int]]:
        """The cards in equivalence classes that the queries and the rules cannot distinguish.

        The last class holds `other` and every card that does not affect the probability.
        """
        deal = self.listed_deal
        card_sets = [*self.get_query().sets, *(self.keep.sets if self.keep else ())]
        if deal.basic_rule is not BasicRule.NONE:
            card_sets.append(deal.starters)
        card_sets += self.rule_sets
        return sorted(map(list_set_bits, partition_masks([(1 << len(deal.cards)) - 1, *card_sets])), key=max)

    # Validation

    def check_query(self, question: Question) -> None:
        """Raise a UserError if `question` conflicts with the play options, or needs a game."""
        if question.given and (self.mulligans or self.effects_option):
            raise UserError(
                "“given” cannot be used with mulligans or effects, as best play changes the condition."
            )
        if self.applies_basic_rule and any(count.is_mulligan for count in question.counts):
            raise UserError("Ask about a mulligan in the want of /odds or /table. /opening shows its rate.")
        if self.effects_option and question.has_inner_negated_payment:
            raise UserError(
                "“not cast” beside other parts is by draws alone, as best play would just not cast it. "
                "Leave out effects."
            )
        if not self.game.key and any(count.zone is Zone.PRIZES for count in question.counts):
            raise build_game_required_error()

    def can_deal(self) -> bool:
        """Return whether the query is valid here, and the deck lasts until its last deadline."""
        try:
            question, deal = self.get_query(), self.deal
            self.check_query(question)
            deal.check_deck(deal.copies, deal.get_last_moment(question.scopes))
        except UserError:
            return False
        return self.pool.basics != 0

    def require_basic_types(self) -> None:
        """Raise IncompleteDeckError if the Basic rule applies to a deck with cards of unknown type."""
        if self.deck and self.game.has_basic_rule and not self.moment.is_mid_game:
            self.symbols.require_types(BASIC)

    def require_played_cards(self) -> None:
        """Raise a UserError if the option `effects` is set and no card of the pool can be played."""
        if not self.effects_option or self.played_names or (self.want and self.want.has_actions):
            return
        if self.game.draw_spells:
            names = (spell.name if self.deck else spell.short for spell in SPELLS)
            raise UserError(
                f"effects needs a draw spell in the deck, such as {format_list(names, 'or', 5)}, "
                f"or a Spell that searches. {EFFECT_HINT}",
                Example(cards="12 starter, 3 prosperity", want="starter", effects=True),
            )
        if not any(card.details for card in self.pool.cards):
            raise UserError(
                "effects plays cards from their rules text, and I have that for none of these. Name real "
                "cards or a saved deck, with the card facts loaded. "
                f"{EFFECT_HINT} Use extra for bonus draws.",
                Example(extra=2),
            )

    # Copy counts

    @cached_property
    def adjuster(self) -> CopyCountAdjuster:
        if self.want is None and self.deck is None:
            card_sets = frozenset(1 << card for card in range(self.pool.other))
        else:
            card_sets = frozenset().union(*(question.sets for question in (self.want, self.keep) if question))
        return CopyCountAdjuster(self.pool, self.symbols, self.listed_deal, card_sets, lambda: self.rule_sets)

    def count_listed_cards(self, amounts: Sequence[CountedName]) -> list[int]:
        """Return the copies of each card in `amounts`, which must be a subset of `deal`."""
        remaining = list(self.deal.copies)
        self.adjuster.remove_cards(remaining, self._resolve_amounts(amounts))
        return [before - after for before, after in zip(self.deal.copies, remaining, strict=True)]

    def adjust_copies(
        self, counts: Mapping[int, int], size: int | None = None, *, fixed_land_total: bool = True
    ) -> tuple[int, ...] | None:
        """Return a deck for `compute_probabilities` in which each card set in `counts` has that many copies.

        Cards that the queries do not mention compensate, so the size is constant, as is a typed total of
        Basics and, with `fixed_land_total`, the total of lands when only some of them vary. `gone` is removed
        afterwards. Returns None if no such deck exists.
        """
        try:
            return tuple(
                self._compute_copies(counts, size or self.pool.size, fixed_land_total=fixed_land_total)
            )
        except InvalidDealError:
            return None

    def _resolve_amounts(self, amounts: Sequence[CountedName]) -> list[tuple[int, Symbol]]:
        return [(count, self.adjuster.find_cards(name) if name else OTHER_CARDS) for count, name in amounts]

    def _compute_copies(
        self, counts: Mapping[int, int], size: int, *, fixed_land_total: bool = True
    ) -> list[int]:
        reserved = merge_masks(name.cards for _, name in self.gone)
        copies = self.adjuster.fill_deck(counts, size, reserved, fixed_land_total=fixed_land_total)
        self.adjuster.remove_cards(copies, self.gone)
        return copies
