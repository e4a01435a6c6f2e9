"""The enum members that run on every move, as module constants.

On Python 3.11, reading a member from its enum costs several times as much as reading a module's attribute.
"""

from bot.games.effects.definition import Area
from bot.games.play.program import Opcode

HAND_AREA = Area.HAND
LIBRARY_AREA = Area.LIBRARY
REVEALED_AREA = Area.REVEALED
TOP_AREA = Area.TOP
BOTTOM_AREA = Area.BOTTOM
DISCARD_AREA = Area.DISCARD
EXILE_AREA = Area.EXILE
COMMAND_AREA = Area.COMMAND
FIELD_AREA = Area.FIELD
FIELD_TAPPED_AREA = Area.FIELD_TAPPED
ATTACHED_AREA = Area.ATTACHED
EVOLUTION_FROM_BASIC_AREA = Area.EVOLUTION_FROM_BASIC
EVOLUTION_SAME_TURN_AREA = Area.EVOLUTION_SAME_TURN
EVOLUTION_CHAIN_AREA = Area.EVOLUTION_CHAIN

MOVE_OP = Opcode.MOVE
MOVE_ALL_OP = Opcode.MOVE_ALL
MOVE_RANDOM_OP = Opcode.MOVE_RANDOM
DRAW_OP = Opcode.DRAW
DRAW_UNTIL_OP = Opcode.DRAW_UNTIL
REDRAW_OP = Opcode.REDRAW
REVEAL_OP = Opcode.REVEAL
HIDE_OP = Opcode.HIDE
SHUFFLE_OP = Opcode.SHUFFLE
CHOOSE_OP = Opcode.CHOOSE
FLIP_OP = Opcode.FLIP
ADD_MANA_OP = Opcode.ADD_MANA
END_TURN_OP = Opcode.END_TURN
DEAL_OP = Opcode.DEAL
MULLIGAN_OP = Opcode.MULLIGAN
REQUIRE_OP = Opcode.REQUIRE
