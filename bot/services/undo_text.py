"""Plain-text descriptions of undo steps, shared by Discord and the terminal."""

from bot.storage.history import Action, State, Step
from bot.text_format import format_count

_CHANGE_NOUNS: dict[str, str] = {
    Action.CREATE: "first save",
    Action.OVERWRITE: "overwrite",
    Action.EDIT: "edit",
    Action.DELETE: "deletion",
    Action.RENAME: "renaming",
    Action.SHARE: "sharing",
    Action.UNSHARE: "unsharing",
}


def describe_step(step: Step, *, applied: bool = False) -> str:
    """Return the change that `step` reverts or repeats, and its effect. `applied` selects the past tense."""
    verbs = ("Redo", "Redid") if step.state == State.REDO else ("Undo", "Undid")
    change = step.description or _CHANGE_NOUNS[step.action]
    return f"{verbs[applied]} the {change} of {step.deck_name}: {_describe_effect(step, applied)}"


def _describe_effect(step: Step, applied: bool) -> str:
    suffix = "d" if applied else "s"
    if step.deletes_deck:
        return f"delete{suffix} the deck"
    if step.restores_list:
        return f"restore{suffix} the list of {format_count(step.size, 'card')} with its tags and questions"
    if step.action == Action.RENAME:
        return f"restore{suffix} the name {step.name}"
    if step.adds_shares:
        return f"restore{suffix} access for servers that still have the bot"
    return f"remove{suffix} the server's access"
