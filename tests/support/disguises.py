"""What a student does to a copy, so that it does not look like one."""

import ast
import itertools

_DEAD = [
    "{0} = 0",
    "{0} = [i * i for i in range(5)]",
    "{0} = []\nfor {1} in range(3):\n    {0}.append({1})",
    "if False:\n    print('debug', {0})",
    "{0} = {{'tries': 1}}\n{0}['tries'] += 1",
    "pass",
]
_SPARE = "def {0}(values):\n    return sorted(values)[len(values) // 2]"


def disguised(source, function, rng):
    """Always renamed and reformatted, and at random also padded, reordered and split up."""
    tree, names = ast.parse(source), (f"{rng.choice('abcdw')}_{n}" for n in itertools.count())
    _rename(tree, function, names)
    for block in [n.body for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.For)]:
        if ast.get_docstring(ast.Module(block, [])) and len(block) > 1:
            del block[0]
        for change in (_swap, _split, _pad, _pad):
            if rng.random() < 0.6:
                change(block, rng.randrange(len(block)), names, rng)
    tree.body += ast.parse(_SPARE.format(next(names))).body
    lines = ast.unparse(ast.fix_missing_locations(tree)).split("\n")
    return "\n".join(
        line + rng.choice(["", "", "\n", f"  # step {n}"]) for n, line in enumerate(lines)
    )


def _rename(tree, function, names):
    nodes = list(ast.walk(tree))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    own |= {n.name for n in tree.body if isinstance(n, ast.FunctionDef)}
    own |= {n.asname for n in nodes if isinstance(n, ast.alias) and n.asname}
    new = dict(zip(sorted(own - {function}), names, strict=False))
    fields = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name", ast.alias: "asname"}
    for node in nodes:
        if (field := fields.get(type(node))) and getattr(node, field) in new:
            setattr(node, field, new[getattr(node, field)])


def _pad(block, place, names, rng):
    block[place:place] = ast.parse(rng.choice(_DEAD).format(next(names), next(names))).body


def _swap(block, place, _names, _rng):
    pair = block[place : place + 2]
    if len(pair) == 2 and all(isinstance(each, ast.Assign) for each in pair):
        used = [{n.id for n in ast.walk(each) if isinstance(n, ast.Name)} for each in pair]
        set_by = [{n.id for n in ast.walk(s.targets[0]) if isinstance(n, ast.Name)} for s in pair]
        if not (used[0] & set_by[1] or used[1] & set_by[0]):
            block[place : place + 2] = pair[::-1]


def _split(block, place, names, _rng):
    """Gives a value a name of its own before it is used."""
    if isinstance(statement := block[place], ast.Assign | ast.Return) and statement.value:
        name = next(names)
        block.insert(place, ast.Assign([ast.Name(name, ast.Store())], statement.value))
        statement.value = ast.Name(name, ast.Load())
