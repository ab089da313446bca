"""The files in the dialog, and the choices about them, until they are put to use.

They live in the store of uploads, so they count against its budget and expire with it.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

import streamlit as st

from kmeot_core import InputError, Table
from kmeot_core.basics.advice import Advice, Options, Remedy, advice_of
from kmeot_core.reading.cells.columns import Columns
from kmeot_core.reading.cells.raw import Layout
from kmeot_core.reading.files import File
from kmeot_core.reading.points import Choices, table_of

from ...catalog.clouds import OwnData, bytes_in
from ...catalog.own_files import ChosenFile, Reading
from ...live.request import Request
from ..uploads import ROOM_TO_READ, UPLOADS, NoRoom

T = TypeVar("T")
ROLES = "source", "target"
LAYOUT = [each.name for each in fields(Layout)]


@dataclass(eq=False)
class Draft:
    # The ticket of the upload that was in use when this was begun.
    begun_on: str
    # The chosen file for each role.
    chosen: dict[str, ChosenFile] = field(default_factory=dict)
    # Keywords of `read_pair`.
    options: Options = field(default_factory=dict)
    # By role, a file that could not be read, and so did not replace the chosen one.
    refused: dict[str, tuple[ChosenFile | None, Advice]] = field(default_factory=dict)
    # Part of each widget's key, so that raising it makes them all show the choices afresh.
    revision: int = 0
    _results: dict[str, tuple[object, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, request: Request) -> "Draft":
        """Return the draft that this visitor left, or else a new one for the files in use."""
        draft, in_use = UPLOADS.get(ticket()), request.tickets.get("files", "")
        if isinstance(draft, Draft) and draft.begun_on == in_use:
            return draft
        draft = cls(in_use, revision=st.session_state.get("revision", 0) + 1)
        if isinstance(request.upload, OwnData) and request.upload.reading:
            draft.take(request.upload.reading)
        return draft

    def hold(self) -> None:
        """Put the draft in the store at its present size, or raise NoRoom if it does not fit."""
        st.session_state.revision = self.revision
        chosen = [*self.chosen.values(), *(each for each, _ in self.refused.values() if each)]
        size = sum(len(file.data) for file in set[File]().union(*(each.files for each in chosen)))
        size += sum(_bytes_in(result) for _, result in self._results.values())
        try:
            st.session_state.draft = UPLOADS.put(self, size, replacing=[ticket()])
        except NoRoom:
            self._results.clear()
            raise

    def put_aside(self) -> None:
        """Drop what was parsed, and keep only the files until the dialog opens again."""
        self.refused.clear()
        self._results.clear()
        with suppress(NoRoom):  # It then keeps the room that it has.
            self.hold()

    def take(self, reading: Reading) -> None:
        self.chosen, self.options = dict(zip(ROLES, reading.chosen, strict=False)), reading.options
        self.revision += 1

    @property
    def reading(self) -> Reading:
        return Reading(self.chosen["source"], self.chosen.get("target"), self.options)

    def mend(self, remedy: Remedy) -> None:
        self.take(self.reading.mended(remedy))

    def mend_file(self, role: str, remedy: Remedy) -> None:
        self.chosen[role] = self.chosen[role].mended(remedy.options)
        self.revision += 1

    def mend_refused(self, role: str, remedy: Remedy) -> None:
        if new := self.refused.get(role, (None,))[0]:
            self.offer(role, new.mended(remedy.options))

    def take_refused(self, role: str) -> None:
        if new := self.refused.get(role, (None,))[0]:
            self.choose(role, new)

    def choose(self, role: str, chosen: ChosenFile | None) -> None:
        """Set a role's file, or remove it with None.

        A target's file ends a split. If the source's former file held both clouds, both go.
        """
        self.refused.pop(role, None)
        before = self.chosen.pop(role, None)
        if chosen is not None:
            self.chosen[role] = chosen
        target = self.chosen.get("target")
        if role == "source" and before and target and target.file is before.file:
            del self.chosen["target"]
        if role == "target" and "source" in self.chosen:
            self.set("source", split=None)
        self._forget_rows()
        for slot in (f"{role} columns", f"{role} table", "pair"):
            self._results.pop(slot, None)
        self.revision += 1

    def _forget_rows(self) -> None:
        """Forget the rows to leave out, whose numbers mean nothing in another file or cloud."""
        self.options = {name: value for name, value in self.options.items() if name == "scale"}

    def offer(self, role: str, new: ChosenFile) -> None:
        """Choose a new file for a role, unless it cannot be read and the present one can."""
        try:
            UPLOADS.check_room((1 + ROOM_TO_READ) * len(new.file.data))
            if "part" not in new.options and (part := new.file.part_for(role)):
                new = new.mended({"part": part})
            if self._is_readable(role):
                self.table("offered", new)
        except InputError as error:
            self._results.pop("offered columns", None)
            self.refused[role] = None if isinstance(error, NoRoom) else new, advice_of(error)
            self.revision += 1
            return
        self.choose(role, new)
        for kind in ("columns", "table"):  # It need not be parsed twice.
            if result := self._results.pop(f"offered {kind}", None):
                self._results[f"{role} {kind}"] = result
        if role == "source" and "target" not in self.chosen and new.file.holds_both_parts:
            self.chosen["target"] = ChosenFile(new.file, {"part": new.file.part_for("target")})

    def _is_readable(self, role: str) -> bool:
        try:
            return role in self.chosen and bool(self.table(role, self.chosen[role]))
        except InputError:
            return False

    def set(self, role: str, **changes: Any) -> None:
        """Change how a role's file is read. None removes a choice.

        Another layout has other columns, so the choices about columns start afresh.
        """
        chosen = self.chosen[role]
        options = {**chosen.options, **changes}
        if not changes.keys().isdisjoint(LAYOUT):
            options = {name: options.get(name) for name in (*LAYOUT, "skip_missing", "labels_file")}
            self.revision += 1
        if "split" in changes:
            self._forget_rows()
        kept = {name: value for name, value in options.items() if value is not None}
        self.chosen[role] = ChosenFile(chosen.file, kept)

    def _remembered(self, slot: str, key: object, size: int, compute: Callable[[], T]) -> T:
        if slot not in self._results or self._results[slot][0] != key:
            self._results.pop(slot, None)
            with UPLOADS.reserving(size):
                self._results[slot] = key, compute()
        return self._results[slot][1]

    def columns(self, role: str, chosen: ChosenFile) -> Columns:
        file = chosen.file
        layout = Layout(**{name: chosen.options[name] for name in LAYOUT if name in chosen.options})
        room = ROOM_TO_READ * len(file.data)
        return self._remembered(
            f"{role} columns", (file, layout), room, lambda: Columns(file.cells(layout))
        )

    def table(self, role: str, chosen: ChosenFile) -> Table:
        columns, options = self.columns(role, chosen), chosen.options
        choices = Choices(**{name: options[name] for name in options.keys() - LAYOUT})
        return self._remembered(
            f"{role} table",
            (columns, choices),
            columns.raw.numbers.nbytes,
            lambda: table_of(columns, choices, chosen.file.name, options.get("encoding")),
        )

    def own_data(self) -> OwnData:
        tables = [self.table(role, self.chosen[role]) for role in ROLES if role in self.chosen]
        reading, room = self.reading, 2 * sum(map(bytes_in, tables))
        return self._remembered(
            "pair", (tables, self.options), room, lambda: OwnData(*reading.paired(*tables), reading)
        )


def later(change: Callable[..., None], *arguments: Any, **keywords: Any) -> Callable[[], None]:
    """Return a widget's callback, which calls `change` with the draft and these arguments.

    Streamlit keeps each callback for as long as its session, so none may hold a draft or a file.
    """

    def callback() -> None:
        if isinstance(draft := UPLOADS.get(ticket()), Draft):
            with suppress(InputError):  # The error comes again as the dialog is drawn, and shows.
                change(draft, *arguments, **keywords)

    return callback


def ticket() -> str:
    return st.session_state.get("draft", "")


def _bytes_in(result: Columns | Table | OwnData) -> int:
    if isinstance(result, Columns):
        # A cell's number takes eight bytes, and its place in the text four.
        return 12 * result.raw.numbers.size + result.raw.text_size
    tables = [result] if isinstance(result, Table) else [result.source, result.target]
    return sum(map(bytes_in, tables))
