"""Prints an executed notebook as plain text."""

import json
import sys
import textwrap
from pathlib import Path
from typing import Any


def output_text(output: dict[str, Any]) -> str:
    return "".join(output["text"] if output["output_type"] == "stream" else output["data"]["text/plain"])


def main() -> None:
    for cell in json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))["cells"]:
        source = "".join(cell["source"])
        print(source if cell["cell_type"] == "markdown" else textwrap.indent(source, "  > "), end="\n\n")
        for output in cell.get("outputs", []):
            print(textwrap.indent(output_text(output).rstrip("\n"), "    "), end="\n\n")


if __name__ == "__main__":
    main()
