"""The untapped mana sources of a turn. Lands and payment follow `bot.games.mana`."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, combinations, product
from typing import TypeAlias

from bot.decks.deck import Card
from bot.engine.bits import merge_masks
from bot.games.mana.cost import ANY_COLOR, parse_cost, to_mask
from bot.games.mana.deck import build_context, list_spells
from bot.games.mana.land import (
    Ability,
    Condition,
    Face,
    build_granted_ability,
    build_source,
    resolve_entry,
    resolve_traits,
)
from bot.games.mana.payment import Source, list_payments
from bot.games.play.magic_text import ManaSource, read_magic_card
from bot.games.play.piles import build_mask, list_cards, list_classes
from bot.games.setup import GameSetup

Pool: TypeAlias = tuple[int, ...]
"""Sorted indexes of `ManaRules.entries`, one for each untapped source or floating mana."""
EMPTY_POOL: Pool = ()
_STATIC = -1
"""In place of an entry's class, if no other permanent can change its abilities."""

get_cost = lru_cache(maxsize=1024)(parse_cost)


class ManaRules:
    def __init__(
        self,
        cards: Mapping[int, Card],
        deal: GameSetup,
        cast_commanders: Sequence[Card],
        commanders: Sequence[Card],
        flag_bits: Mapping[str, int],
    ) -> None:
        self._context = build_context(
            deal.game, deal.cards, [*commanders, *cast_commanders], second=deal.second
        )
        self._spell_traits = {
            offset: spells[0].traits
            for offset, card in cards.items()
            if (spells := list_spells(card, is_commander=card in cast_commanders))
        }
        self._sources = {
            offset: [
                (
                    flag_bits.get(flag, 0) if flag else -1,
                    source._replace(face=resolve_traits(source.face, self._context)),
                )
                for flag, source in sources
            ]
            for offset, card in cards.items()
            if (sources := read_magic_card(card).sources)
        }
        self.source_mask = build_mask(self._sources)
        self._face_flags = sum({bit for sources in self._sources.values() for bit, _ in sources if bit > 0})
        every_source = [source for sources in self._sources.values() for _, source in sources]
        abilities = [ability for source in every_source for ability in source.face.abilities]
        conditions = [c for ability in abilities for c in ability.conditions]
        conditions += [
            source.face.entry for source in every_source if isinstance(source.face.entry, Condition)
        ]
        self.has_entry_conditions = any(isinstance(source.face.entry, Condition) for source in every_source)
        self._read_traits = frozenset({"snow", "land"}).union(
            *(condition.traits for condition in conditions), *(source.granted_to for source in every_source)
        )
        self._has_restrictions = any(ability.restriction for ability in abilities)
        self._granting_mask = build_mask(
            c
            for c, sources in self._sources.items()
            if any(s.granted or s.face.granted_type for _, s in sources)
        )
        self._conditional_mask = build_mask(
            c
            for c, sources in self._sources.items()
            if any(a.conditions for _, s in sources for a in s.face.abilities)
        )
        self.entries: list[tuple[int, Face]] = []
        """Each source's class or _STATIC, and a face with only the abilities that it has now."""
        self._entry_indexes: dict[tuple[int, Face], int] = {}
        self._face_indexes: list[int] = []
        """For each entry, the first entry with the same abilities."""
        self._flexibilities: list[int] = []
        self._amounts: list[int] = []
        """For each entry, an upper bound of the mana that it makes."""
        self.work_count = 0
        """The work of listing payments, in the units of `Simulator.work_count`."""
        self._resolved: dict[tuple[int, int, int, bool], Pool] = {}
        self._pools: dict[tuple[int, int], Pool] = {}
        self._payments: dict[tuple[Pool, str, int | None], tuple[Pool, ...]] = {}
        self._built_sources: dict[tuple[int, int | None], Source] = {}

    def get_signature(self, offset: int) -> object:
        """Return a value that is equal for classes that make mana alike."""
        return tuple(
            source._replace(face=source.face._replace(traits=source.face.traits & self._read_traits))
            for _, source in self._sources.get(offset, ())
        )

    def list_faces(self, offset: int) -> list[Face]:
        return [source.face for _, source in self._sources.get(offset, ())]

    def build_turn_pool(self, field: int, flags: int) -> Pool:
        key = (field & self.source_mask, flags & self._face_flags)
        if (pool := self._pools.get(key)) is None:
            entries = [e for offset in list_cards(key[0]) for e in self._resolve_entries(offset, *key, False)]
            pool = self._pools[key] = tuple(sorted(entries))
        return pool

    def add_permanent(
        self, pool: Pool, field: int, hand: int, flags: int, turn: int, offset: int, tapped: bool
    ) -> Pool:
        """Return `pool` after a card of class `offset` joins `field`."""
        flags &= self._face_flags
        if (source := self._get_source(offset, flags)) is None:
            return pool
        untapped = not tapped and resolve_entry(source.face.entry, self._context, turn)
        if isinstance(untapped, Condition):
            # A spell with a land on its back is no land in the hand, and has no default face.
            untapped = untapped.is_met(
                self._list_faces(hand, 0) if untapped.in_hand else self._list_faces(field, flags)
            )
        field = (field & self.source_mask) + (1 << offset)
        if field & (self._granting_mask | self._conditional_mask):
            classes = [(index, self.entries[index][0]) for index in pool]
            pool = tuple(
                e
                for index, c in classes
                for e in ((index,) if c < 0 else self._resolve_entries(c, field, flags, False))
            )
        return tuple(sorted(pool + self._resolve_entries(offset, field, flags, True) if untapped else pool))

    def add_mana(self, pool: Pool, units: Sequence[str]) -> Pool:
        floating = [
            self._get_entry(_STATIC, Face(frozenset(), (Ability((to_mask(unit),)),))) for unit in units
        ]
        return tuple(sorted((*pool, *floating)))

    def list_payments(self, pool: Pool, cost: str, spell: int | None) -> tuple[Pool, ...]:
        """Return what can remain of `pool` after paying `cost` for class `spell`, or for an ability."""
        key = (pool, cost, spell if self._has_restrictions else None)
        if (pools := self._payments.get(key)) is None:
            if sum([self._amounts[index] for index in pool]) < min(map(len, get_cost(cost).demands)):
                self._payments[key] = ()
                return ()
            groups: dict[Source, list[int]] = {}
            for index in pool:
                groups.setdefault(self.get_source(index, key[2]), []).append(index)
            # A fixed order lets more payments be found in their cache.
            sources = tuple([source for source in sorted(groups, key=hash) for _ in groups[source]])
            has_only_units = all(isinstance(source, int) for source in groups)
            self.work_count += 2 ** min(len(pool), 8) * (1 if has_only_units else 3)
            remainders: list[Pool] = []
            for payment in list_payments(get_cost(cost), sources):
                spent = [sources[position] for position in payment]
                options = [self._list_unspent(group, spent.count(source)) for source, group in groups.items()]
                remainders += [tuple(sorted(chain(*choice))) for choice in product(*options)]
            pools = self._payments[key] = tuple(remainders)
        return pools

    def _list_unspent(self, group: list[int], spent_count: int) -> list[Pool]:
        """Return what can remain of `group`, whose entries pay this cost alike but may differ for another."""
        if not spent_count or spent_count == len(group) or group[0] == group[-1]:
            return [tuple(group[spent_count:])]
        choices = combinations(group, len(group) - spent_count)
        return list(
            {tuple(sorted(self._face_indexes[i] for i in choice)): choice for choice in choices}.values()
        )

    def get_source(self, index: int, spell: int | None) -> Source:
        """Return entry `index` as a source for a spell of class `spell`, or for an ability."""
        if (source := self._built_sources.get((index, spell))) is None:
            source = self._built_sources[index, spell] = self.build_face_source(self.entries[index][1], spell)
        return source

    def score_flexibility(self, pool: Pool) -> int:
        """Return a score that grows with the sources in `pool` and the colours that they make."""
        return sum([self._flexibilities[index] for index in pool])

    def build_face_source(self, face: Face, spell: int | None) -> Source:
        traits = frozenset() if spell is None else self._spell_traits.get(spell, frozenset())
        return build_source(face, [face], self._context._replace(spell_traits=traits), entered_this_turn=True)

    def is_always_tapped(self, face: Face) -> bool:
        """Return whether `face` enters tapped in the first turns even if its condition is met."""
        return not resolve_entry(face.entry, self._context, 3)

    def _get_source(self, offset: int, flags: int) -> ManaSource | None:
        for bit, source in self._sources.get(offset, ()):
            if bit < 0 or bit & flags:
                return source
        return None

    def _list_faces(self, pile: int, flags: int) -> list[Face]:
        return [source.face for offset in list_cards(pile) if (source := self._get_source(offset, flags))]

    def _get_entry(self, offset: int, face: Face) -> int:
        if (offset, face) not in self._entry_indexes:
            self._entry_indexes[offset, face] = len(self.entries)
            self._face_indexes.append(
                next((i for i, each in enumerate(self.entries) if each[1] == face), len(self.entries))
            )
            self._flexibilities.append(
                6 + (merge_masks(u for a in face.abilities for u in a.outputs) & ANY_COLOR).bit_count()
            )
            self._amounts.append(max([1, *(len(ability.outputs) for ability in face.abilities)]))
            self.entries.append((offset, face))
        return self._entry_indexes[offset, face]

    def _resolve_entries(self, offset: int, field: int, flags: int, is_new: bool) -> Pool:
        """Return the entries of an untapped card of class `offset` on `field`, which includes it."""
        if not (field & self._granting_mask or self._conditional_mask >> offset & 1):
            field = 0
        key = (offset, field, flags, is_new)
        if (entries := self._resolved.get(key)) is None:
            entries = self._resolved[key] = self._build_entries(*key)
        return entries

    def _build_entries(self, offset: int, field: int, flags: int, is_new: bool) -> Pool:
        if (source := self._get_source(offset, flags)) is None:
            return ()
        faces = self._list_faces(field, flags)
        candidates = list(source.face.abilities)
        for other in filter(
            None, (self._get_source(c, flags) for c in list_classes(field & self._granting_mask))
        ):
            if other.granted_to & source.face.traits:
                candidates += other.granted
            if other.face.granted_type and "land" in source.face.traits:
                candidates.append(build_granted_ability(other.face.granted_type))
        abilities = tuple(
            dict.fromkeys(
                ability._replace(conditions=())
                for ability in candidates
                if (is_new or not ability.entry_turn_only)
                and all(c.is_met(faces) for c in ability.conditions)
            )
        )
        traits = source.face.traits & {"snow"}
        if len(abilities) == 1 and not abilities[0].inputs and len(abilities[0].outputs) > 1:
            # Separate units, so that what one payment leaves floats for the next.
            units = (abilities[0]._replace(outputs=(unit,)) for unit in abilities[0].outputs)
            return tuple(self._get_entry(_STATIC, Face(traits, (unit,))) for unit in units)
        is_dynamic = self._granting_mask or self._conditional_mask >> offset & 1
        return (self._get_entry(offset if is_dynamic else _STATIC, Face(traits, abilities)),)
