"""A visitor's files, and all that they chose about how those are read."""

from dataclasses import dataclass, field, replace

from kmeot_core import Problem, Table, read_pair, read_points
from kmeot_core.basics.advice import Options, Remedy
from kmeot_core.reading.files import File

# The keywords of `read_pair` that `read_points` lacks.
_OF_THE_PAIR = ("scale", "skip_source_rows", "skip_target_rows")


def merged(options: Options, more: Options) -> Options:
    """Add `more` to `options`. Lists, such as of rows to leave out, are joined and not replaced."""
    added = {
        name: [*options[name], *value] if isinstance(value, list) and name in options else value
        for name, value in more.items()
    }
    return {**options, **added}


@dataclass(frozen=True)
class ChosenFile:
    file: File
    # Keywords of `read_points`.
    options: Options = field(default_factory=dict)

    @property
    def files(self) -> set[File]:
        return {self.file, self.options.get("labels_file") or self.file}

    def mended(self, options: Options) -> "ChosenFile":
        return replace(self, options=merged(self.options, options))

    def read(self) -> Table:
        return read_points(self.file, **self.options)


@dataclass(frozen=True)
class Reading:
    source: ChosenFile
    # None if a column of the source's file says which rows are the target.
    target: ChosenFile | None
    # Keywords of `read_pair`.
    options: Options = field(default_factory=dict)

    @property
    def chosen(self) -> list[ChosenFile]:
        return [self.source, self.target] if self.target else [self.source]

    @property
    def bytes_held(self) -> int:
        return sum(len(file.data) for file in set().union(*(each.files for each in self.chosen)))

    def mended(self, remedy: Remedy) -> "Reading":
        of_pair = {name: value for name, value in remedy.options.items() if name in _OF_THE_PAIR}
        of_files = {name: value for name, value in remedy.options.items() if name not in of_pair}
        target = self.target and self.target.mended(of_files)
        return Reading(self.source.mended(of_files), target, merged(self.options, of_pair))

    def tables(self) -> tuple[Table, Table]:
        return self.paired(*(chosen.read() for chosen in self.chosen))

    def paired(self, *tables: Table) -> tuple[Table, Table]:
        first, second = read_pair(*tables, **self.options)
        # A problem checks what the reader does not, such as that some weight is above 0.
        Problem(first.points, second.points, first.weights, second.weights)
        return first, second
