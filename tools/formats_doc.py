"""Writes the tables of fields in docs/formats.md from the file's schema: `python -m tools.formats_doc`."""

import re
from pathlib import Path

from transformer_lab.experiment.schema import FILE, STAGE

DOC = Path(__file__).parent.parent / "docs/formats.md"
HEADER = "| Field | Holds |\n|---|---|\n"


def with_tables(doc: str) -> str:
    records = iter((FILE, STAGE))

    def table(_old: re.Match[str]) -> str:
        fields = next(records).fields.items()
        return HEADER + "".join(f"| `{name}` | {getattr(field, 'about', '')} |\n" for name, field in fields)

    return re.sub(re.escape(HEADER) + r"(\|.*\n)*", table, doc)


if __name__ == "__main__":
    DOC.write_text(with_tables(DOC.read_text(encoding="utf-8")), encoding="utf-8")
