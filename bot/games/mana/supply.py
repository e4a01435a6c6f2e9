"""The mana abilities of a deck's lands that matter to one cost on one turn."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bot.engine.cpu_limit import check_cpu_limit
from bot.games.mana.cost import GENERIC, RESTRICTED, Demand, ManaCost
from bot.games.mana.land import (
    MAKES_MANA,
    PAYS_ABILITIES,
    Condition,
    Face,
    ManaContext,
    build_granted_ability,
    resolve_ability,
)
from bot.games.mana.payment import Production, apply_production, can_match, can_pay_symbol, is_easier

EARLIER_PAYER = Condition(frozenset({PAYS_ABILITIES}))
"""What a land that must be paid for needs among the lands of earlier turns."""


class Use(NamedTuple):
    production: Production
    conditions: tuple[Condition, ...]
    entry_turn_only: bool


class Supply:
    """`faces` maps each face to the number of cards that can be played as it."""

    def __init__(self, cost: ManaCost, turn: int, context: ManaContext, faces: dict[Face, int]) -> None:
        self._turn, self._faces = turn, faces
        granted = sorted({build_granted_ability(face.granted_type) for face in faces if face.granted_type})
        self.uses = {
            face: [
                Use(production, ability.conditions, ability.entry_turn_only)
                for ability in (*face.abilities, *granted)
                if all(self.can_meet(condition, turn) for condition in ability.conditions)
                and (production := resolve_ability(ability, face, context))
            ]
            for face in faces
        }
        gains = {
            face: max([len(use.production.outputs) - len(use.production.inputs) for use in uses], default=0)
            for face, uses in self.uses.items()
        }
        self.bonus = sum(max(0, gain - 1 - face.returns_land) * faces[face] for face, gain in gains.items())
        """A bound on the mana that a plan makes beyond one for each land drop."""
        extra_mana = sum(max(0, gain - 1) * faces[face] for face, gain in gains.items())
        self.min_lands = min(map(len, cost.demands)) - extra_mana
        """A lower bound on the lands in any plan."""
        self._drop_certain_conditions()
        self._drop_redundant_uses({symbol for demand in cost.demands for symbol in demand})
        self.demands = self._expand_filters(cost)
        """Each demand left for the other lands, with the filter abilities that pay the rest of the cost."""
        filters = {production for _, used in self.demands for production in used}
        for face, uses in self.uses.items():
            self.uses[face] = [use for use in uses if not use.production.inputs or use.production in filters]
        self.condition_sets = self._list_condition_sets()
        """Each set of conditions that the abilities used in one plan can depend on."""

    def can_meet(self, condition: Condition, max_lands: int) -> bool:
        count = sum(copies for face, copies in self._faces.items() if condition.traits & face.traits)
        return condition.minimum <= min(count, max_lands)

    def _drop_certain_conditions(self) -> None:
        """Drop the conditions that any lands that pay the cost meet."""
        borrowing = sum(
            copies for face, copies in self._faces.items() if face.abilities and MAKES_MANA not in face.traits
        )
        certain = {frozenset({"land"}): self.min_lands, frozenset({MAKES_MANA}): self.min_lands - borrowing}
        for face, uses in self.uses.items():
            self.uses[face] = [
                use._replace(
                    conditions=tuple(
                        each for each in use.conditions if each.minimum > certain.get(each.traits, 0)
                    )
                )
                if use.conditions
                else use
                for use in uses
            ]

    def _drop_redundant_uses(self, symbols: set[int]) -> None:
        """Drop each filter or conditional ability that lets its land pay no more of `symbols`."""
        kept: dict[Face, list[Use]] = {}
        previous: set[int] | None = None
        while symbols != previous:
            previous = set(symbols)
            for face, uses in self.uses.items():
                plain = [
                    use
                    for use in uses
                    if not (use.conditions or use.entry_turn_only or use.production.inputs)
                ]
                # The condition that some land makes mana is implied by any other on the mana that lands make.
                weakest = [use for use in uses if use.conditions == (Condition(frozenset({MAKES_MANA})),)]
                units = [unit for use in plain + weakest for unit in use.production.outputs]
                unpaid = [
                    symbol for symbol in previous if not any(can_pay_symbol(unit, symbol) for unit in units)
                ]
                kept[face] = [
                    use for use in uses if use in plain + weakest or _is_useful(use, unpaid, previous)
                ]
                symbols.update(each | RESTRICTED for use in kept[face] for each in use.production.inputs)
        relevant = RESTRICTED
        for symbol in symbols:
            relevant |= symbol
        # Filters that differ only in colours that no symbol needs become equal.
        for face, uses in kept.items():
            self.uses[face] = [
                Use(
                    Production(tuple(sorted(unit & relevant for unit in outputs)), inputs),
                    conditions,
                    entry_turn_only,
                )
                for (outputs, inputs), conditions, entry_turn_only in uses
            ]

    def _expand_filters(self, cost: ManaCost) -> list[tuple[Demand, tuple[Production, ...]]]:
        card_counts: Counter[frozenset[Production]] = Counter()
        has_restricted = False
        for face, uses in self.uses.items():
            filters = frozenset(use.production for use in uses if use.production.inputs)
            card_counts[filters] += self._faces[face] * bool(filters)
            has_restricted |= any(unit & RESTRICTED for use in uses for unit in use.production.outputs)
        cards = list(card_counts.elements())
        productions = sorted(frozenset().union(*cards))
        found: list[tuple[Demand, tuple[Production, ...]]] = []
        level: dict[tuple[Production, ...], set[Demand]] = {(): set(cost.demands)}
        for filter_count in range(min(self._turn, len(cards)) + 1):
            following: dict[tuple[Production, ...], set[Demand]] = defaultdict(set)
            for used, demands in sorted(level.items()):
                check_cpu_limit()
                if not can_match(used, cards, lambda production, card: production in card):
                    continue
                if not has_restricted:
                    demands = {tuple(sorted(symbol & ~RESTRICTED for symbol in demand)) for demand in demands}
                for demand in _remove_harder(demands):
                    if len(demand) + filter_count <= self._turn + self.bonus:
                        found.append((demand, used))
                        for production in productions:
                            following[tuple(sorted((*used, production)))] |= apply_production(
                                demand, production
                            )
            level = following
        return found

    def _list_condition_sets(self) -> list[tuple[Condition, ...]]:
        sets: dict[frozenset[Condition], tuple[Condition, ...]] = {frozenset(): ()}
        for face, uses in self.uses.items():
            extra = (EARLIER_PAYER,) * face.needs_payment
            choices = [
                each for each in dict.fromkeys([extra, *(use.conditions + extra for use in uses)]) if each
            ]
            for _ in range(min(max(1, self._faces[face]), len(choices))):
                for conditions in [known + choice for known in sets.values() for choice in choices]:
                    sets.setdefault(frozenset(conditions), conditions)
        return list(sets.values())


def _remove_harder(demands: Iterable[Demand]) -> list[Demand]:
    ordered = sorted(demands)
    return [
        demand
        for demand in ordered
        if not any(other != demand and is_easier(other, demand) for other in ordered)
    ]


def _is_useful(use: Use, unpaid: Iterable[int], symbols: Iterable[int]) -> bool:
    """Whether `use` adds to a land whose unconditional abilities pay all `symbols` but those in `unpaid`."""
    outputs, inputs = use.production
    if len(outputs) - len(inputs) > 1:
        return True
    colored = [symbol for symbol in symbols if not symbol & GENERIC] if len(outputs) > 1 else []
    return any(can_pay_symbol(unit, symbol) for unit in outputs for symbol in (*unpaid, *colored))
