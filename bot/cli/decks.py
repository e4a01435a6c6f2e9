"""`drawodds deck`: saved decks."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.output import print_report, print_result, write_files
from bot.cli.overwrite import DECK_EXPORT, add_force_option, check_outputs
from bot.cli.parser import Handler, Parser, parse_text
from bot.cli.resources import Resources
from bot.errors import Example, UserError
from bot.games.rules import GAMES

if TYPE_CHECKING:
    from bot.decks.deck import Deck
    from bot.services import SavedDeck

_SAVED_DECK_HELP = "The name of a saved deck"
_FILE_OR_DECK_HELP = "A decklist file, or the name of a saved deck"


def add_commands(root: Parser) -> None:
    group = root.add_command("deck", "Save, show and tag decks")

    save = group.add_command(
        "save", "Save a decklist; one with no tags keeps those of the deck it replaces", _save_deck
    )
    save.add_operand("name", "What to call the deck")
    source = save.add_mutually_exclusive_group(required=True)
    save.add_argument(
        "--file", type=parse_text, help="A decklist file, or - for standard input", group=source
    )
    save.add_argument("--list", type=parse_text, metavar="TEXT", help="The list itself", group=source)
    save.add_request_option("game", "Detected when left out")

    group.add_command("list", "List your decks", _list_decks)

    show = group.add_command("show", "Show a deck's cards, tags and open questions", _show_deck)
    show.add_operand("deck", _FILE_OR_DECK_HELP)
    show.add_request_option("game", "For a file that does not show its game")

    _add_edit_commands(group)

    rename = group.add_command("rename", "Rename a deck", _rename_deck)
    rename.add_operand("deck", _SAVED_DECK_HELP)
    rename.add_operand("name", "The new name")

    group.add_command("delete", "Delete a deck; undo brings it back", _delete_deck).add_operand(
        "deck", _SAVED_DECK_HELP
    )

    undo = group.add_command("undo", "Revert the latest change to a deck", _undo_change)
    undo.add_operand("deck", "Only for the deck of this name, or the change with this id", required=False)
    undo.add_flag("list", "List the changes with their ids; revert nothing")

    export = group.add_command(
        "export", "Print a deck as text that keeps its tags and questions", _export_deck
    )
    export.add_operand("deck", _FILE_OR_DECK_HELP)
    export.add_argument("--file", "--export", type=Path, help="Write it to this file")
    add_force_option(export)
    export.add_request_option("game", "For a file that does not show its game")

    for name in ("share", "unshare"):
        group.add_command(name, "Only in Discord", _reject_sharing).add_operand(
            "deck", _SAVED_DECK_HELP, required=False
        )


def _add_edit_commands(group: Parser) -> None:
    def add_edit_command(name: str, summary: str, handler: Handler) -> Parser:
        parser = group.add_command(name, summary, handler)
        parser.add_operand("deck", _SAVED_DECK_HELP)
        return parser

    tag = add_edit_command("tag", "Put a tag on cards; with no tag, suggest some", _tag_cards)
    tag.add_operand("tag", "The tag, such as: handtrap", required=False)
    tag.add_operand("cards", "Names or parts of names, such as: ash, imperm", required=False)
    tag.add_flag("remove", "Take it off these cards or, with none, off all")
    tag.add_flag("only", "Also take it off all other cards")

    question = add_edit_command("question", "Save a question under a name", _edit_question)
    question.add_operand("name", "What to call the question")
    question.add_operand("want", "The question, such as: starter and handtrap", required=False)
    question.add_flag("remove", "Remove the question")

    plan = add_edit_command("plan", "Save a siding plan under a name", _edit_plan)
    plan.add_operand("name", "What to call the plan")
    plan.add_request_option("swap", "Cards to take out and put in, such as: -2 ash, +2 droll")
    plan.add_request_option("going", "The seat that the plan is for")
    plan.add_flag("remove", "Remove the plan")

    effect = add_edit_command("effect", "Describe what a card does, so that it is played", _edit_effect)
    effect.add_operand("card", "The card's name, or a part of it")
    effect.add_operand("effect", "What it does, such as: search starter, once a turn", required=False)
    effect.add_flag("remove", "Remove the effect")

    answer = add_edit_command(
        "answer", "Set a deck's game, commander, shuffled cards or card types", _resolve_open_question
    )
    alternatives = answer.add_mutually_exclusive_group(required=True)
    answer.add_argument(
        "--game", type=str.lower, choices=GAMES, metavar="NAME", help=", ".join(GAMES), group=alternatives
    )
    answer.add_argument(
        "--commander",
        type=parse_text,
        metavar="CARDS",
        help="The commander, or two partners",
        group=alternatives,
    )
    answer.add_argument(
        "--choice",
        type=int,
        metavar="NUMBER",
        help="One of the choices that deck show lists",
        group=alternatives,
    )
    answer.add_argument(
        "--outside", type=parse_text, metavar="CARDS", help="Cards that are not shuffled", group=alternatives
    )
    answer.add_argument(
        "--cards", type=parse_text, help="Cards of unknown type, with commas between them", group=alternatives
    )
    answer.add_argument(
        "--type", type=parse_text, help="Their type, such as: land, spell, basic or supporter"
    )


def _print_deck(
    args: argparse.Namespace, deck: "Deck", change_summary: str = "", undo_id: str | None = None
) -> int:
    """Print `deck`. A `change_summary` becomes the headline and suppresses the card list."""
    from dataclasses import replace

    from bot.calculations.deck_report import build_deck_report
    from bot.models.report import Section

    report = build_deck_report(deck, cards=not change_summary)
    choices = (Section("Answer with --choice", notes=tuple(doubt.format_choices())) for doubt in deck.doubts)
    report = replace(report, sections=(*report.sections[:1], *choices, *report.sections[1:]))
    if change_summary:
        report = replace(report, headline=change_summary, data={**report.data, "undo": undo_id})
    return print_report(args, report)


def _save_deck(args: argparse.Namespace, resources: Resources) -> int:
    from bot.cli.context import read_file
    from bot.decks.read import read_decklist

    decklist = read_decklist(args.list or read_file(args.file), resources.catalog, args.game)
    saved = resources.run(resources.deck_service.save(resources.requester, args.name, decklist))
    overwrite_note = " over the old list, which `drawodds deck undo` brings back" if saved.overwritten else ""
    return _print_deck(args, saved.deck, f"Saved {saved.deck.name}{overwrite_note}", saved.undo_id)


def _list_decks(args: argparse.Namespace, resources: Resources) -> int:
    from bot.models.report import Row, Section
    from bot.render.text import format_table_lines

    decks = resources.run(resources.deck_service.list_decks(resources.requester))
    rows = (
        Row(deck.label, (f"{GAMES[deck.game].title if deck.game else 'No game'}, {deck.size:,} cards",))
        for deck in decks
    )
    table = "\n".join(format_table_lines(Section("", tuple(rows))))
    return print_result(
        args,
        table if decks else "No decks yet. Save one with: drawodds deck save NAME --file FILE",
        {"decks": [{"name": deck.label, "game": deck.game, "size": deck.size} for deck in decks]},
    )


def _load_deck(args: argparse.Namespace, resources: Resources) -> "Deck":
    from bot.cli.context import is_deck_file, load_deck_file, translate_missing_deck_error

    if is_deck_file(resources, args.deck):
        return load_deck_file(resources, args.deck, args.game)
    with translate_missing_deck_error():
        deck = resources.run(resources.deck_service.get(resources.requester, args.deck)).deck
    if args.game not in (None, deck.game):
        raise UserError("--game is for a file. Change a saved deck's game with drawodds deck answer.")
    return deck


def _show_deck(args: argparse.Namespace, resources: Resources) -> int:
    return _print_deck(args, _load_deck(args, resources))


def _export_deck(args: argparse.Namespace, resources: Resources) -> int:
    from bot.decks.export import export_text

    deck = _load_deck(args, resources)
    text = export_text(deck)
    data = {"name": deck.name, "list": text}
    if args.file:
        check_outputs(resources, {args.file: DECK_EXPORT}, [args.deck], force=args.force)
        write_files({args.file: text.encode()})
        return print_result(args, f"Wrote {deck.name} to {args.file}", data)
    return print_result(args, text.rstrip("\n"), data)


def _tag_cards(args: argparse.Namespace, resources: Resources) -> int:
    if args.remove and args.only:
        raise UserError("--only is not allowed with --remove. See drawodds deck tag --help.")
    if args.tag is None and not (args.cards or args.remove or args.only):
        return _suggest_tags(args, resources)
    if args.tag is None or not (args.cards or args.remove):
        raise UserError(
            "Give the tag and its cards.",
            Example("deck tag", deck="Branded", tag="handtrap", cards="ash, imperm"),
        )
    service, requester = resources.deck_service, resources.requester
    if args.cards is None:
        changed = resources.run(service.remove_tag(requester, args.deck, args.tag))
    else:
        add, remove = ((), args.cards) if args.remove else (args.cards, ())
        changed = resources.run(
            service.tag_cards(requester, args.deck, args.tag, add, remove, only=args.only)
        )
    return _print_deck(args, changed.deck, _describe_tag(changed, args.tag), changed.undo_id)


def _describe_tag(changed: "SavedDeck", tag_text: str) -> str:
    from bot.decks.tags import parse_tag

    deck, tag = changed.deck, parse_tag(tag_text, changed.deck)
    names = dict.fromkeys(card.name for card in deck.main + deck.side if tag in card.tags)
    return f"{tag} in {deck.name}: {'; '.join(names) or 'no cards'}"


def _suggest_tags(args: argparse.Namespace, resources: Resources) -> int:
    suggestions = resources.run(resources.deck_service.suggest_tags(resources.requester, args.deck))
    lines = [f"Suggested for {tag}: {', '.join(cards)}" for tag, cards in suggestions.items()]
    lines.append("Tag cards with: drawodds deck tag DECK TAG 'CARD, CARD'")
    return print_result(args, "\n".join(lines), {"suggestions": suggestions})


def _edit_question(args: argparse.Namespace, resources: Resources) -> int:
    if args.remove == (args.want is not None):
        raise UserError(
            "Give either the question or --remove.",
            Example("deck question", deck="Branded", name="good", want="starter and ash"),
        )
    service, requester = resources.deck_service, resources.requester
    if args.remove:
        changed = resources.run(service.remove_question(requester, args.deck, args.name))
    else:
        changed = resources.run(service.set_question(requester, args.deck, args.name, args.want))
    summary = f"{'Removed' if args.remove else 'Saved'} the question “{args.name}”"
    if not args.remove:
        from bot.calculations.scenario.readings import describe_other_readings, find_readings
        from bot.models.request import Context, Request

        readings = find_readings(Request("odds", want=args.want), Context(changed.deck))
        summary = ". ".join((summary, *describe_other_readings(readings)))
    return _print_deck(args, changed.deck, summary, changed.undo_id)


def _edit_plan(args: argparse.Namespace, resources: Resources) -> int:
    from bot.services.plans import parse_plan_options

    plan = parse_plan_options(args.swap, args.going, remove=args.remove)
    changed = resources.run(resources.deck_service.set_plan(resources.requester, args.deck, args.name, plan))
    summary = f"{'Saved' if plan else 'Removed'} the plan “{args.name}”"
    return _print_deck(args, changed.deck, summary, changed.undo_id)


def _edit_effect(args: argparse.Namespace, resources: Resources) -> int:
    from bot.services.effects import describe_effect_change, parse_effect_options

    text = parse_effect_options(args.effect, remove=args.remove)
    changed = resources.run(
        resources.deck_service.set_effect(resources.requester, args.deck, args.card, text)
    )
    return _print_deck(
        args, changed.deck, describe_effect_change(changed.deck, args.card, text), changed.undo_id
    )


def _resolve_open_question(args: argparse.Namespace, resources: Resources) -> int:
    if (args.cards is None) != (args.type is None):
        raise UserError("--cards and --type go together, as in: --cards 'Forest, Island' --type land")
    service, requester = resources.deck_service, resources.requester
    before = resources.run(service.get_own(requester, args.deck)).deck
    if args.game:
        edit = service.set_game(requester, args.deck, args.game)
    elif args.commander:
        edit = service.set_commanders(requester, args.deck, args.commander)
    elif args.choice is not None:
        edit = service.apply_choice(requester, args.deck, args.choice)
    elif args.outside:
        edit = service.leave_out_cards(requester, args.deck, args.outside)
    else:
        edit = service.set_type(requester, args.deck, args.cards, args.type)
    changed = resources.run(edit)
    if changed.deck == before and changed.deck.doubts == before.doubts:
        return _print_deck(args, before, f"Nothing changed: {before.name} already has that answer")
    return _print_deck(args, changed.deck, f"Updated {changed.deck.name}", changed.undo_id)


def _rename_deck(args: argparse.Namespace, resources: Resources) -> int:
    name = resources.run(
        resources.deck_service.rename_deck(resources.requester, args.deck, args.name)
    ).deck.name
    return print_result(args, f"Renamed {args.deck} to {name}", {"name": name})


def _delete_deck(args: argparse.Namespace, resources: Resources) -> int:
    deleted = resources.run(resources.deck_service.delete(resources.requester, args.deck))
    name = deleted.deck.name
    return print_result(
        args, f"Deleted {name}. `drawodds deck undo` brings it back.", {"name": name, "undo": deleted.undo_id}
    )


def _undo_change(args: argparse.Namespace, resources: Resources) -> int:
    from bot.services.undo_text import describe_step
    from bot.storage.history import find_step

    if args.list:
        return _list_undo_steps(args, resources)
    result = resources.run(resources.deck_service.undo_change(resources.requester, args.deck))
    step = result.applied_step
    assert step
    message = f"{describe_step(step, applied=True)}. `drawodds deck undo {result.undo_id}` reverses this."
    if next_step := find_step(resources.run(resources.deck_service.list_steps(resources.requester)), None):
        message += f" Next `drawodds deck undo`: {describe_step(next_step)}."
    if step.deletes_deck:
        return print_result(args, message, {"name": result.deck.name, "undo": result.undo_id})
    return _print_deck(args, result.deck, message, result.undo_id)


def _list_undo_steps(args: argparse.Namespace, resources: Resources) -> int:
    from bot.normalization import normalize_name
    from bot.services.undo_text import describe_step

    steps = [
        {"id": step.id, "name": step.deck_name, "description": describe_step(step)}
        for step in resources.run(resources.deck_service.list_steps(resources.requester))
        if args.deck is None or normalize_name(args.deck) == normalize_name(step.deck_name)
    ]
    lines = "\n".join(f"{step['id']}  {step['description']}" for step in steps)
    return print_result(args, lines or "There is nothing to undo.", {"steps": steps})


def _reject_sharing(_args: argparse.Namespace, _resources: Resources) -> int:
    raise UserError(
        "Decks are shared with a Discord server. From here, pass one on with drawodds deck export."
    )
