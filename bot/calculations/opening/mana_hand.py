"""The verdict on a Magic `hand` with no query: expected mana spent, land drops and spells on curve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from bot.calculations.scenario import description
from bot.calculations.scenario.copy_counts import OTHER_CARDS
from bot.calculations.scenario.model import Scenario
from bot.decks.deck import Card
from bot.engine.bits import list_set_bits, merge_masks
from bot.engine.goal import AtLeast, CountScope, Zone
from bot.errors import Example, InvalidDealError, UserError
from bot.games.mana.base import ManaBase
from bot.games.mana.deck import list_spells, read_land
from bot.games.mana.known_hand import compute_on_curve_probability
from bot.games.mulligan.card_kinds import ASSUMED_CURVE, DeckKinds, read_deck_kinds
from bot.games.mulligan.curve_model import TURN_COUNT
from bot.games.mulligan.mana_verdict import GAME_COUNT, HandEvaluator, ManaVerdict
from bot.games.sampling.known_cards import compute_keep_probabilities
from bot.models.number_format import format_mean, round_mean_margin
from bot.models.report import Bars, Report, Row, Section, Series
from bot.query.card_lists import CountedName
from bot.query.groups import LAND
from bot.query.symbols import count_copies
from bot.text_format import format_count, format_list, format_quoted

_MAX_ON_CURVE_TURN = 8
_MAX_SUMMARY_SPELLS = 5
_METHOD = (
    f"Mana spent is estimated from {GAME_COUNT} seeded games each way; ± is a 95% margin. Each turn plays a "
    "land and the best spells it can pay for, with mana rocks, mana creatures and your commander.",
    "A card lost also matters after turn 5, so each is charged at a tenth of an average hand's mana.",
    "Spells count at their printed cost, with X as 1. Card draw, land search spells and the opponent are "
    "left out.",
    "Land drops and spells on curve are exact, from lands alone, each spell by itself.",
)


@dataclass(frozen=True)
class ManaHand:
    """The hand `amounts` in the deck of `scenario`. `mulligans` is the limit that the user gave, if any."""

    scenario: Scenario
    amounts: Sequence[CountedName]
    mulligans: int | None

    @cached_property
    def commanders(self) -> tuple[Card, ...]:
        deck = self.scenario.deck
        return deck.commanders if deck and self.scenario.game.command_zone_size else ()

    @cached_property
    def kinds(self) -> DeckKinds:
        return read_deck_kinds(self.scenario.deal, self.commanders)

    @cached_property
    def lands(self) -> int:
        """The mask of the lands. Raises a UserError if they are unknown."""
        self.scenario.symbols.require_types(LAND)
        if not (lands := self.scenario.deal.select_cards(lambda card: card.copies and read_land(card))):
            raise UserError(
                "I see no land among those cards. Give lands, or say what the hand has to do with want.",
                Example(lands=24, hand="2 land, 5 other"),
            )
        return lands

    @cached_property
    def groups(self) -> list[tuple[int, str, int]]:
        """The count, label and card mask of each item of the hand. `other` is any nonland not listed."""
        symbols = [(count, self.scenario.adjuster.find_cards(name)) for count, name in self.amounts if count]
        dealt = self.scenario.deal.select_cards(lambda card: card.copies)
        listed = merge_masks(symbol.cards for _, symbol in symbols if symbol is not OTHER_CARDS)
        groups = []
        for count, symbol in symbols:
            cards = dealt & (~listed & ~self.lands if symbol is OTHER_CARDS else symbol.cards)
            label = "other" if symbol is OTHER_CARDS else symbol.label
            if cards & self.lands and cards & ~self.lands:
                raise UserError(f"{format_quoted(label)} has both lands and spells. Name the cards in hand.")
            if count > (available := count_copies(self.scenario.deal.cards, cards)):
                raise InvalidDealError(f"That takes {count:,} {label}, and the deck has only {available:,}.")
            groups.append((count, label, cards))
        return groups

    @cached_property
    def slots(self) -> list[int]:
        return [cards for count, _, cards in self.groups for _ in range(count)]

    @cached_property
    def land_count(self) -> int:
        return sum(bool(cards & self.lands) for cards in self.slots)

    @cached_property
    def estimates(self) -> ManaVerdict:
        slots = self.slots  # An invalid hand is reported before the deck is read.
        return HandEvaluator(self.scenario.deal, self.kinds, self.mulligans).evaluate_hand(slots)

    @property
    def verdict(self) -> str:
        return "keep" if self.estimates.gap.mean >= 0 else "mulligan"

    @property
    def is_close(self) -> bool:
        return abs(self.estimates.gap.mean) <= round_mean_margin(self.estimates.gap.margin)

    def format_comparison(self) -> str:
        keep, mulligan = (format_mean(*estimate) for estimate in self.estimates[:2])
        charge = f", less ≈{self.estimates.charge:.1f} for lost cards" * (round(self.estimates.charge, 1) > 0)
        return f"{keep} if you keep; {mulligan} if you mulligan{charge}"

    def iter_assumptions(self) -> Iterator[str]:
        """Yield a sentence for each input that the verdict assumes instead of knowing."""
        kinds, cards = self.kinds, self.scenario.deal.cards
        if kinds.assumed_spells:
            mean = sum(mana * count for mana, count in ASSUMED_CURVE.items()) / sum(ASSUMED_CURVE.values())
            count = format_count(count_copies(cards, kinds.assumed_spells), "card")
            yield f"No cost is known for {count}, so I assume 1 to 5 mana, {mean:.1f} on average."
        if kinds.assumed_lands:
            count = format_count(count_copies(cards, kinds.assumed_lands), "land")
            yield f"I assume {count} untapped and of any colour."
        if unknown := [card.name for card in self.commanders if list_spells(card) is None]:
            yield f"No cost is known for {format_list(unknown)}, so it is never cast."
        held = merge_masks(mask for mask in self.slots if mask.bit_count() == 1) & ~kinds.assumed_lands
        held_lands = (read_land(cards[index]) for index in list_set_bits(held))
        if unread := [land.name for land in held_lands if land and land.unread]:
            yield f"I cannot read all of {format_list(unread)}, so only its certain mana counts."
        if unnamed := [
            f"{count} {label}" + " (no lands)" * (label == "other")
            for count, label, mask in self.groups
            if mask.bit_count() > 1 and mask & ~kinds.assumed_spells & ~kinds.assumed_lands
        ]:
            yield f"Averaged over the deck for {format_list(unnamed)}. Name the cards for a better verdict."

    def compute_land_drops(self) -> list[Fraction]:
        """Return, for turns 1 to 5, the probability of having made every land drop."""
        deal = self.scenario.deal
        land_total = count_copies(deal.cards, self.lands)
        setup = replace(deal, cards=(Card("", land_total), Card("", deal.size - land_total)), seen=deal.hand)
        hand = [0] * self.land_count + [1] * (deal.hand - self.land_count)
        seen_counts = (deal.game.count_seen_cards(turn + 1, second=deal.second) for turn in range(TURN_COUNT))
        return [
            compute_keep_probabilities(setup, AtLeast(turn, 1, CountScope(Zone.SEEN, seen)), hand, [()])[0]
            for turn, seen in enumerate(seen_counts, 1)
        ]

    def compute_on_curve(self) -> dict[str, tuple[int, Fraction]]:
        """Return the turn and probability of each named spell and commander, if the lands are known."""
        deal = self.scenario.deal
        if self.kinds.assumed_lands or any(m & self.lands and m.bit_count() > 1 for m in self.slots):
            return {}
        named = [deal.cards[mask.bit_length() - 1] for mask in self.slots if mask.bit_count() == 1]
        base = ManaBase(deal.game, deal.cards, self.commanders, second=deal.second)
        hand_lands = [land for card in named if (land := read_land(card))]
        spells = {spell: read_land(card) for card in named for spell in list_spells(card) or ()}
        spells |= {s: None for card in self.commanders for s in list_spells(card, is_commander=True) or ()}
        return {
            spell.name: (turn, compute_on_curve_probability(base, spell, hand_lands, spells[spell]))
            for spell in sorted(spells, key=lambda spell: (spell.cost.curve_turn, spell.name))
            if (turn := spell.cost.curve_turn) <= _MAX_ON_CURVE_TURN
            and deal.game.count_seen_cards(turn, second=deal.second) <= deal.size
        }


def build_report(hand: ManaHand) -> Report:
    scenario, (keep, mulligan, charge, gap) = hand.scenario, hand.estimates
    drops, on_curve = hand.compute_land_drops(), hand.compute_on_curve()
    spell_rows = tuple(Row(f"T{turn} {name}", (value,)) for name, (turn, value) in on_curve.items())
    by_probability = sorted(range(len(spell_rows)), key=lambda index: spell_rows[index].values)
    spell_section = Section(
        "Cast on curve", spell_rows, summary_rows=sorted(by_probability[:_MAX_SUMMARY_SPELLS])
    )
    drop_rows = tuple(Row(f"by turn {turn}", (value,)) for turn, value in enumerate(drops, 1))
    # Discord shows these in the chart.
    drop_section = Section("Every land drop made", drop_rows, summary_rows=())
    sections = tuple(section for section in (spell_section, drop_section) if section.rows)
    omit = ("moment", "when", "extra", "mulligans", "keep", "method")
    seat = f"going {scenario.moment.going or 'first'}"
    limit = f", up to {format_count(hand.mulligans, 'mulligan')}" if hand.mulligans else ""
    reading = (
        f"{description.format_rules_line(scenario, omit=omit)}, {seat}{limit} · "
        f"{format_count(hand.land_count, 'land')} in hand"
    )
    holding = Section("Your hand", tuple(Row(f"{count}× {label}") for count, label, _ in hand.groups))
    ignored = [name for name in ("turn", "drawn", "extra") if getattr(scenario.request, name)]
    difference = format_mean(abs(gap.mean), gap.margin)
    return Report(
        headline=f"{hand.verdict.capitalize()}, but it is close"
        if hand.is_close
        else f"{hand.verdict.capitalize()}: {difference} mana better",
        caption=f"Mana spent by turn {TURN_COUNT}: {hand.format_comparison()}",
        reading=reading,
        notes=(
            *hand.iter_assumptions(),
            *[f"Without want, {format_list(ignored)} changes nothing."] * bool(ignored),
            *description.build_notes(scenario),
        ),
        sections=sections,
        chart=Bars(
            "Every land drop made",
            "Turn",
            tuple(str(turn) for turn in range(1, TURN_COUNT + 1)),
            (Series("", tuple(drops)),),
        ),
        details=(
            holding,
            *sections,
            Section("How it is judged", notes=_METHOD),
        ),
        assumptions=(
            *description.list_assumptions(scenario, omit=omit),
            ("Seat", seat),
            ("Method", _METHOD[0]),
        ),
        data={
            "verdict": hand.verdict,
            "close": hand.is_close,
            "mana": {
                name: {"mean": round(estimate.mean, 3), "margin": round(estimate.margin, 3)}
                for name, estimate in (("keep", keep), ("mulligan", mulligan), ("gap", gap))
            },
            "lost_card_charge": round(charge, 3),
            "land_drops": drops,
            "on_curve": {name: probability for name, (_, probability) in on_curve.items()},
            "assumed": list(hand.iter_assumptions()),
            "reading": reading,
        },
    )
