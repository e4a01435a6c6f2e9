"""Adjustment of a deck's copy counts that leaves every other quantity in a query constant."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property

from bot.calculations.scenario.list_names import is_nonland_name, is_other_name
from bot.calculations.scenario.pool import CardPool
from bot.cards.metadata import Starts, get_built_in_tags
from bot.engine.bits import list_set_bits, merge_masks
from bot.errors import Example, InvalidDealError, UserError
from bot.games.effects.spells import find_draw_spell
from bot.games.rules import BasicRule
from bot.games.setup import GameSetup
from bot.query.groups import BASIC, LAND
from bot.query.symbols import Symbol, SymbolKind, SymbolTable
from bot.query.words import build_key
from bot.text_format import format_list

OTHER_CARDS = Symbol("other cards", SymbolKind.TAG)


class CopyCountAdjuster:
    """`deal` holds the cards as listed, and `card_sets` are the card sets that the queries distinguish.

    `get_rule_sets` returns the further sets that matter when cards are played or costs are paid. It is
    costly, and is called only when cards must be removed.
    """

    def __init__(
        self,
        pool: CardPool,
        symbols: SymbolTable,
        deal: GameSetup,
        card_sets: Collection[int],
        get_rule_sets: Callable[[], Collection[int]],
    ) -> None:
        self._get_rule_sets = get_rule_sets
        self.pool, self.symbols, self.deal, self.card_sets = pool, symbols, deal, card_sets
        self._tiers: dict[tuple[int, tuple[int, ...]], list[list[int]]] = {}

    @cached_property
    def _starters(self) -> int:
        return self.deal.starters if self.deal.basic_rule is not BasicRule.NONE else 0

    @cached_property
    def _spells(self) -> int:
        return self.deal.select_cards(find_draw_spell) if self.deal.game.draw_spells else 0

    @cached_property
    def irrelevant_cards(self) -> list[int]:
        """The listed cards that do not affect the query, in removal order."""
        relevant = merge_masks((*self.card_sets, *self._get_rule_sets())) | self._starters
        irrelevant_cards = list_set_bits((1 << self.pool.other) - 1 & ~relevant)
        return sorted(irrelevant_cards, key=lambda card: self._spells >> card & 1)

    @cached_property
    def lands(self) -> int:
        """The set of lands. If both `land` and `lands` are tags, the one that the question counts."""
        tags = (self.symbols.by_tag.get(key) for key in ("land", "lands"))
        card_sets = [tag.cards for tag in tags if tag and tag.cards]
        return next((cards for cards in card_sets if cards in self.card_sets), next(iter(card_sets), 0))

    def needs_land_compensation(self, groups: Sequence[int]) -> bool:
        """Return whether `groups` vary only some of the lands, so that other lands must compensate."""
        if not self.lands or any(not self.lands & ~group for group in groups):
            return False
        adjusted = (self.list_adjusted_cards(group, groups) for group in groups)
        return any(cards and all(self.lands >> card & 1 for card in cards) for cards in adjusted)

    def fill_deck(
        self, counts: Mapping[int, int], size: int, reserved: int = 0, *, fixed_land_total: bool = True
    ) -> list[int]:
        """Return the copies in a deck of `size` in which each set in `counts` has that many cards.

        Cards in the set `reserved` are removed last. `fixed_land_total` keeps the total of lands constant.
        """
        pool, copies = self.pool, list(self.deal.copies)
        can_remove = pool.deck is not None or bool(counts)
        if counts and pool.basics is not None:
            counts = {self.symbols.by_tag[BASIC].cards: pool.basics, **counts}
        groups, varied = _sort_by_size(counts), 0
        for group in groups:
            is_land_total = group == self.lands and group & varied
            tiers = self.rank_cards(group, groups)[: None if is_land_total else 1]
            _distribute_over_tiers(
                copies, tiers, counts[group] - sum(copies[i] for i in list_set_bits(group))
            )
            varied |= group
        if fixed_land_total and counts and self.needs_land_compensation(groups):
            change = sum(pool.cards[card].copies - copies[card] for card in list_set_bits(self.lands))
            _distribute_over_tiers(copies, self.rank_replacement_lands(groups), change)
            varied |= self.lands
        if min(copies) < 0:
            raise InvalidDealError(
                "The groups tagged #basic are more than the total of Basics. That total, given as basics or "
                "as a group named “basic”, counts them too.",
                Example(basics=(pool.basics or 0) - min(copies)),
            )
        copies[pool.other] = size - sum(copies)
        if (excess := -copies[pool.other]) > 0:
            irrelevant_cards = (
                [card for card in self.irrelevant_cards if not varied >> card & 1] if can_remove else []
            )
            irrelevant_cards.sort(key=lambda card: reserved >> card & 1)
            if sum(copies[card] for card in irrelevant_cards) < excess:
                required_size = size + excess - sum(copies[card] for card in irrelevant_cards)
                raise InvalidDealError(
                    f"There are {required_size:,} cards to count, and the deck holds only {size:,}.",
                    Example(size=required_size),
                )
            copies[pool.other] = 0
            _remove_copies(copies, irrelevant_cards, excess)
        return copies

    def list_adjusted_cards(self, group: int, groups: Sequence[int]) -> list[int]:
        """Return the cards of `group` that gain and lose copies: those with the fewest other roles."""
        return next(iter(self.rank_cards(group, _sort_by_size(groups))), [])

    def rank_replacement_lands(self, groups: Sequence[int]) -> list[list[int]]:
        """Return the lands outside `groups`, in the tiers in which `fill_deck` removes them."""
        return self.rank_cards(self.lands, (*_sort_by_size(groups), self.lands))

    def rank_cards(self, group: int, groups: tuple[int, ...]) -> list[list[int]]:
        """Return the cards of `group` that no earlier one of `groups` fixes, in tiers by number of roles."""
        if (group, groups) not in self._tiers:
            fixed = 0
            for earlier in groups[: groups.index(group)]:
                fixed |= earlier
            free = list_set_bits(group & ~fixed)
            ranks = {card: self._compute_rank(card, group, groups) for card in free}
            self._tiers[group, groups] = [
                [card for card in free if ranks[card] == rank] for rank in sorted(set(ranks.values()))
            ]
        return self._tiers[group, groups]

    def _compute_rank(self, index: int, group: int, groups: tuple[int, ...]) -> tuple[int, ...]:
        card = self.pool.cards[index]
        tag = self.symbols.by_tag.get(build_key(card.name))
        represents_tag = self.pool.deck is None and tag is not None and tag.cards == group
        return (
            not represents_tag,
            sum(cards >> index & 1 for cards in (*self.card_sets, *groups)),
            card.starts is not Starts.IF_BASIC,
            (self._spells | self._starters) >> index & 1,
        )

    def remove_cards(self, copies: list[int], amounts: Sequence[tuple[int, Symbol]]) -> None:
        """Subtract `amounts` from `copies`, smallest card set first, so that no tag exhausts a named card."""
        for count, name in sorted(amounts, key=lambda amount: amount[1].cards.bit_count() or len(copies)):
            if name is OTHER_CARDS:
                candidates = [self.pool.other, *self.irrelevant_cards]
            else:
                candidates = [card for card in list_set_bits(name.cards) if copies[card]]
            available = sum(copies[card] for card in candidates)
            if count > available:
                raise InvalidDealError(
                    f"That takes {count:,} {name.label}, and the deck has only {available:,}."
                )
            if name is not OTHER_CARDS and 0 < count < available:
                candidates = self._select_plain_lands(name, candidates, copies, count)
                self._require_equivalent(name, candidates)
            _remove_copies(copies, candidates, count)

    def find_cards(self, text: str) -> Symbol:
        """Return the cards that `text` means in a list of amounts, where `other` is any irrelevant card."""
        if is_other_name(text):
            return OTHER_CARDS
        if is_nonland_name(text) and self.lands and not self.symbols.find_exact(build_key(text)):
            self.symbols.require_types(LAND)
            return Symbol("spell", SymbolKind.TAG, (1 << len(self.pool.cards)) - 1 & ~self.lands)
        metadata = None if self.pool.deck else self.pool.facts.find_metadata(text)
        if metadata and not (self.symbols.find_exact(build_key(text)) or self.symbols.find_matches(text)):
            # A real card that `cards` does not list is in the group of its type, if there is one.
            types = (tag for tag in get_built_in_tags(self.pool.game) if tag in metadata.types)
            return next(filter(None, map(self.symbols.by_name.get, types)), OTHER_CARDS)
        name = self.symbols.find_cards(text)
        group = self.symbols.by_name.get(build_key(name.label)) if self.pool.deck is None else None
        return group or name

    def _select_plain_lands(
        self, name: Symbol, candidates: list[int], copies: list[int], count: int
    ) -> list[int]:
        """For the name `land`, exclude spells with a land on the back if the other lands cover `count`."""
        plain = [card for card in candidates if not self.pool.cards[card].land_on_back]
        return plain if name.label == "land" and sum(copies[card] for card in plain) >= count else candidates

    def _require_equivalent(self, name: Symbol, candidates: list[int]) -> None:
        available = sum(1 << card for card in candidates)
        if any(
            cards & available not in (0, available)
            for cards in (*self.card_sets, self._starters, *self._get_rule_sets())
        ):
            names = format_list((self.pool.cards[card].name for card in candidates), "or")
            raise UserError(f"Which {name.label}? It changes the answer, so name the cards: {names}.")


def _sort_by_size(card_sets: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(card_sets, key=int.bit_count))


def _remove_copies(copies: list[int], candidates: list[int], count: int) -> None:
    """Subtract `count` from `copies`, exhausting each of `candidates` before the next."""
    for card in candidates:
        removed_count = min(count, copies[card])
        copies[card] -= removed_count
        count -= removed_count


def _distribute_over_tiers(copies: list[int], tiers: Sequence[list[int]], change: int) -> None:
    """Add `change` copies to the first of `tiers`. A negative `change` empties each tier before the next."""
    for tier in tiers:
        step = max(change, -sum(copies[card] for card in tier))
        _distribute_copies(copies, tier, step)
        change -= step
    if change:
        raise InvalidDealError("Those counts cannot all hold at once.")


def _distribute_copies(copies: list[int], cards: list[int], change: int) -> None:
    """Add `change` copies to `cards`, as evenly as possible."""
    if len(cards) == 1:
        copies[cards[0]] += change
        return
    pick, step = (min, 1) if change > 0 else (max, -1)
    for _ in range(abs(change)):
        copies[pick(cards, key=copies.__getitem__)] += step
