"""One simulated game, as lines of plain text."""

from itertools import count, islice

from bot.games.effects.definition import EVOLUTION_AREAS, Area
from bot.games.play.magic_text import LAND_DROP_FLAG
from bot.games.play.model import Model
from bot.games.play.piles import list_cards
from bot.games.play.probability import SEED
from bot.games.play.program import Instruction, Opcode, Play
from bot.games.play.question import PlayQuestion
from bot.games.play.relevance import build_model
from bot.games.play.simulation import Simulator, align_decks
from bot.games.play.state import State
from bot.games.play.transitions import KEEP, Action, Outcome
from bot.games.play.validation import validate_deck, validate_question

_CANDIDATE_GAME_COUNT = 20
_PILOT_WORK = 50_000
_MOVE_FORMATS = {
    Area.HAND: "take {}",
    Area.LIBRARY: "shuffle {} into the deck",
    Area.REVEALED: "set {} aside",
    Area.TOP: "put {} on top",
    Area.BOTTOM: "put {} on the bottom",
    Area.DISCARD: "discard {}",
    Area.EXILE: "banish {}",
    Area.FIELD: "put {} into play",
    Area.FIELD_TAPPED: "put {} into play tapped",
    Area.ATTACHED: "attach {}",
    **dict.fromkeys(EVOLUTION_AREAS, "evolve into {}"),
}


def describe_game(question: PlayQuestion, game_index: int | None = None) -> list[str]:
    """Return one game, a line for each play. Card names are not escaped.

    Without `game_index`, it is the first of 20 that meets the goal with an effect, or else the first of all.
    """
    validate_question(question)
    validate_deck(question, question.deal.copies)
    model = build_model(question, merge=False)
    (cards,) = align_decks([question.deal.copies])
    simulator = Simulator(model, [[model.card_offsets[index] for index in cards]], SEED)
    simulator.choose_keep_thresholds(_PILOT_WORK)
    games = []
    for index in islice(count(game_index or 0), _CANDIDATE_GAME_COUNT if game_index is None else 1):
        narrator = _Narrator(model)
        is_met = simulator.play_game(index, narrator.record_step)
        games.append([*narrator.format_lines(), "The goal is met." if is_met else "The goal is missed."])
        if is_met and narrator.has_used_effect:
            return games[-1]
    return games[0]


class _Narrator:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._lines: list[tuple[str, list[str]]] = []
        self._phase = self._library_size = 0
        self._top: tuple[int, ...] = ()
        self.has_used_effect = False

    def format_lines(self) -> list[str]:
        return [f"{title}: {'; '.join(parts)}." if parts else f"{title}." for title, parts in self._lines]

    def record_step(self, state: State, action: Action, outcome: Outcome | None) -> None:
        turn = self._model.phases[state.phase].turn
        if state.phase != self._phase and not state.goal.is_decided:
            self._phase = state.phase
            self._lines.append((f"Turn {turn}" if turn else "Then", []))
        known_count = len(self._top) - len(state.top)
        if (
            known_count > 0
            and self._library_size - state.library_size >= known_count
            and self._top[known_count:] == state.top
        ):
            names = self._format_pile(sum(1 << offset for offset in self._top[:known_count]))
            self._lines[-1][1].append(f"{names} from the top")
        self._top, self._library_size = state.top, state.library_size
        if isinstance(action, tuple):
            self._record_play(action[0])
        elif state.program:
            self._record_instruction(state.program[0], action, outcome)

    def _format_pile(self, pile: int) -> str:
        return ", ".join(sorted(self._model.classes[offset].card.name for offset in list_cards(pile)))

    def _record_play(self, play: Play) -> None:
        is_land = LAND_DROP_FLAG in play.effect.sets_flags
        verb = "Cast" if play.effect.is_cast else "Use" if play.source is Area.FIELD else "Play"
        if play.evolves:
            verb = "Evolve into"
        elif play.mana_cost and verb == "Play" and not is_land:
            verb = "Cycle"
        self.has_used_effect |= bool(play.program) or (play.effect.is_cast and play.source is Area.HAND)
        hand_moves = [
            m for m in play.program if m.source is Area.HAND and m.opcode in (Opcode.MOVE_ALL, Opcode.REDRAW)
        ]
        parts = [_MOVE_FORMATS[move.destination].format("the hand") for move in hand_moves]
        self._lines.append((f"{verb} {self._format_pile(play.unit)}", parts))

    def _record_instruction(self, instruction: Instruction, action: Action, outcome: Outcome | None) -> None:
        first, second = outcome or (0, 0)
        if instruction.opcode is Opcode.DEAL or not self._lines:
            self._lines.append(("Opening hand", [self._format_pile(first)]))
            return
        parts = self._lines[-1][1]
        match instruction.opcode:
            case Opcode.DRAW:
                verb = "draw" if instruction.destination is Area.HAND else "look at"
                parts.append(f"{verb} {self._format_pile(first + second)}")
            case Opcode.MOVE | Opcode.MOVE_RANDOM if isinstance(offset := first if outcome else action, int):
                is_sacrifice = instruction.source is Area.FIELD and instruction.destination is Area.DISCARD
                text = "sacrifice {}" if is_sacrifice else _MOVE_FORMATS[instruction.destination]
                parts.append(text.format(self._format_pile(1 << offset)))
            case Opcode.FLIP:
                parts.append("tails" if first else "heads")
            case Opcode.HIDE if self._model.phases[self._phase].turn:
                parts.append(f"banish {instruction.count} face down")
            case Opcode.MULLIGAN:
                parts.append("keep" if action == KEEP else "mulligan")
