"""What each column is used as, and the Choice that changes it. Columns go by name, which the command shows."""

from dataclasses import replace

from perceptron_gui.core.data.encoding import Kind
from perceptron_gui.files.tables.choice import NO_GROUPS, Choice, Columns
from perceptron_gui.files.tables.meaning.kinds import Kinds
from perceptron_gui.files.tables.meaning.roles import Roles

TARGET, GROUPS, LEFT_OUT = "target", "groups", "left out"  # any other use is a feature's kind
MORE = "target too"  # a further quantity


def use_of(kinds: Kinds, roles: Roles, at: int) -> str:
    if at == roles.target or at in roles.one_hot:
        return TARGET
    if at in roles.more_targets:
        return MORE
    if at == roles.groups:
        return GROUPS
    return kinds.of_column[at] if at in roles.features else LEFT_OUT


def possible_uses(kinds: Kinds, roles: Roles, at: int, kind: Kind) -> list[str]:
    """`kind` is what the column is, unless the user or the file makes it a category."""
    if use_of(kinds, roles, at) == TARGET or kinds.table.columns[at].is_empty:
        return [use_of(kinds, roles, at)]
    are_numbers = kind == "number" and kinds.table.columns[roles.target].is_numeric and not roles.one_hot
    return [*dict.fromkeys([kind, "category"]), LEFT_OUT, GROUPS, TARGET, *[MORE] * are_numbers]


def with_use(kinds: Kinds, roles: Roles, choice: Choice, at: int, use: str) -> Choice:
    table, name = kinds.table, kinds.table.columns[at].name

    def listed(names: Columns | None, wanted: bool) -> list[str | int]:
        return [*(each for each in names or () if each != name), *([name] if wanted else [])]

    if use == GROUPS:
        choice, use = replace(choice, groups=name), LEFT_OUT
    elif at == roles.groups:
        choice = replace(choice, groups=NO_GROUPS)
    is_made_category = use == "category" and (kinds.of_column[at] != "category" or name in (choice.categorical or ()))
    choice = replace(
        choice,
        ignore=listed(choice.ignore, use == LEFT_OUT and choice.features is None) or None,
        categorical=listed(choice.categorical, is_made_category) or None,
        numeric=listed(choice.numeric, use == "number" and at in table.declared.categories) or None,
    )
    if use in (TARGET, MORE):
        choice = replace(choice, features=listed(choice.features, False) or None, classes=None, positive=None)
    if use == TARGET:
        return replace(choice, target=name, targets=None, quantity=None)
    if use == MORE or at in roles.more_targets:
        targets = listed([table.columns[each].name for each in (roles.target, *roles.more_targets)], use == MORE)
        choice = replace(choice, target=None, targets=targets, quantity=True)
    if use == MORE:
        return choice
    # Only a list of all the features brings back a column that would be left out by default.
    if choice.features is not None or (use != LEFT_OUT and (at in roles.left_out or at == roles.groups)):
        wanted = {*roles.features} - {at} if use == LEFT_OUT else {*roles.features, at}
        return replace(choice, features=[table.columns[each].name for each in sorted(wanted)], ignore=None)
    return choice
