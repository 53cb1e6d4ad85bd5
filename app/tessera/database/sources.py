"""The SQL that this program carries: in the wheel, or in the checkout under an editable install."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parents[1] / "sql"


@dataclass(frozen=True)
class Sources:
    folder: Path = SQL_FOLDER
    release: str = version("tessera-facts")

    def migration_checksums(self) -> dict[str, str]:
        return {path.stem: _checksum([path]) for path in sorted(self.folder.glob("migrations/*.sql"))}

    def function_files(self) -> list[Path]:
        """In loading order: _before, every topic's functions, every topic's views, _after."""
        root = self.folder / "functions"
        steps = ("_before/*.sql", "[!_]*/*.sql", "[!_]*/views/*.sql", "_after/*.sql")
        return [path for pattern in steps for path in sorted(root.glob(pattern))]

    def functions_checksum(self) -> str:
        return _checksum(self.function_files())


def _checksum(paths: list[Path]) -> str:
    # As text, so that a checkout with other line endings has the same checksum.
    return hashlib.sha256("\0".join(path.read_text("utf-8") for path in paths).encode()).hexdigest()
