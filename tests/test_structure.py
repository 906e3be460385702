"""Rules of the package's shape that import-linter cannot state."""

import ast

import grimp

RULES_AND_VIEWS = ("rules", "commands", "render", "features", "widgets")


def test_no_module_imports_itself_by_way_of_others():
    """Imports inside functions and behind TYPE_CHECKING count too."""
    graph = grimp.build_graph("moollm_nb", cache_dir=None)
    circling = {
        module
        for module in graph.modules
        for imported in graph.find_modules_directly_imported_by(module)
        if graph.chain_exists(imported, module)
    }
    assert circling == {"moollm_nb.world.atlas", "moollm_nb.world.rooms"}


def reads_a_dialect(node):
    match node:
        case ast.Attribute(attr="fields" | "form"):
            return True
        case ast.Call(ast.Attribute(ast.Attribute(attr="path" | "target"), "startswith"), [start]):
            return getattr(start, "value", None) == "@"
    return False


def test_rules_ask_questions_and_leave_raw_fields_to_the_dialects(checkout):
    files = [
        file for each in RULES_AND_VIEWS for file in (checkout / "moollm_nb" / each).rglob("*.py")
    ]
    found = [
        f"{file.relative_to(checkout)}:{node.lineno}"
        for file in files
        if file.name != "dialect.py"
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if reads_a_dialect(node)
    ]
    assert len(files) > 100 and found == []
