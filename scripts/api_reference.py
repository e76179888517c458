"""Write docs/api.md from the docstrings of the public names. With --check, exit with 1 if it is out of date."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import posecls

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
HEAD = "# API reference\n\nMade from the docstrings by `scripts/api_reference.py`. [Python](python.md) has examples."


def prose(node: ast.ClassDef | ast.FunctionDef) -> str:
    """The docstring, with its sections as lists."""
    text = re.sub(r"\n {8}", " ", ast.get_docstring(node) or "")
    text = re.sub(r"^ {4}(\w+): ", r"- `\1`: ", text, flags=re.MULTILINE)
    text = re.sub(r"^(Args|Attributes):\n", "", text, flags=re.MULTILINE)
    return re.sub(r"^Returns:\n +", "Returns ", text, flags=re.MULTILINE)


def signature(name: str, node: ast.FunctionDef) -> str:
    if any(ast.unparse(decorator) == "property" for decorator in node.decorator_list):
        return f"{name}: {ast.unparse(node.returns)}"
    arguments = re.sub(r"^(self|cls),? ?", "", ast.unparse(node.args))
    returns = "" if node.name == "__init__" else f" -> {ast.unparse(node.returns)}"
    return f"{name}({arguments}){returns}"


def entry(name: str) -> Iterator[str]:
    node = ast.parse(textwrap.dedent(inspect.getsource(getattr(posecls, name)))).body[0]
    if not prose(node):
        sys.exit(f"{name} has no docstring")
    yield f"## {name}"
    if isinstance(node, ast.FunctionDef):
        unnamed = [one.arg for one in node.args.args + node.args.kwonlyargs if f"`{one.arg}`" not in prose(node)]
        if unnamed:
            sys.exit(f"the docstring of {name} does not give {', '.join(unnamed)}")
        yield from (f"`{signature(name, node)}`", prose(node))
        return
    methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
    fields = [ast.unparse(part.target) for part in node.body if isinstance(part, ast.AnnAssign)]
    yield from (f"`{signature(name, method)}`" for method in methods if method.name == "__init__")
    yield from [f"`{name}({', '.join(fields)})`"] * bool(fields)
    yield prose(node)
    for method in (method for method in methods if not method.name.startswith("_")):
        yield f"**`{signature(f'.{method.name}', method)}`** {prose(method)}".rstrip()


if __name__ == "__main__":
    names = sorted(posecls.__all__, key=lambda name: (name[0].isupper(), name))
    page = "\n\n".join([HEAD, *(part for name in names for part in entry(name))]) + "\n"
    if "--check" not in sys.argv:
        PAGE.write_text(page, "utf-8")
    elif PAGE.read_text("utf-8") != page:
        sys.exit(f"{PAGE.name} is out of date: run scripts/api_reference.py")
