"""What keeps a test one folder. The direction of imports between the packages is `lint-imports`' to check."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import cogdraw
from cogdraw import registry

PACKAGE = Path(cogdraw.__file__).parent
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imported_by(path):
    """Wherever the import stands: in a function, or only for the type checker."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield whole if (whole := f"{node.module}.{alias.name}") in MODULES else node.module


def test_no_imports_go_in_a_circle():
    graph = {name: set(imported_by(path)) & MODULES.keys() for name, path in MODULES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def words_of(path):
    """Its names and strings, without the comments and docstrings, in which a clock may be a timer."""
    text = path.read_text("utf-8")
    if path.suffix != ".py":
        return re.sub(r"/\*.*?\*/|(?<!:)//[^\n]*|--[^\n]*", "", text, flags=re.DOTALL)
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    # The simulated writing that every picture test uses is not the handwriting test.
    return ast.unparse(tree).replace("cogdraw.simulation.handwriting", "")


def test_at_most_four_files_outside_the_tests_name_a_test_or_a_scale():
    scales = {scale.column for test in registry.TESTS for scale in registry.declared(test).judged.values()}
    names = re.compile(rf"\b({'|'.join({*registry.TESTS, *scales})})\b", re.IGNORECASE)
    naming = [
        str(path.relative_to(PACKAGE))
        for path in PACKAGE.rglob("*")
        if path.suffix in (".py", ".js", ".html", ".sql")
        and path.relative_to(PACKAGE).parts[0] not in (*registry.TESTS, "packet")
        and names.search(words_of(path))
    ]
    assert len(naming) <= 4, naming
