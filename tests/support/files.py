"""Small files in memory, as the tests of the reader need them."""

import io

from openpyxl import Workbook

from kmeot_core.reading.files import File


def text(content, name="a.csv", encoding="utf-8"):
    return File(name, content.encode(encoding))


def written(name, write):
    stream = io.BytesIO()
    write(stream)
    return File(name, stream.getvalue())


def workbook(change=lambda book: None, **sheets):
    """It starts with an empty sheet, as one does whose author added a second."""
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    return written("a.xlsx", book.save)
