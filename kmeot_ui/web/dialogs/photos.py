"""The dialog that reads a visitor's photographs."""

from dataclasses import replace
from functools import partial

import streamlit as st

from kmeot_core import InputError

from ...catalog.photos import Photograph
from ...engine.settings import parse_values
from ...live.request import Request
from ...views.colour.page import COLOUR, photos_on_screen
from ..plain_text import say
from . import lifecycle

_LABELS = {"source": "The photograph to recolour", "target": "The colours to take"}


@st.dialog("Your photos", on_dismiss=lifecycle.finish)
def photos_dialog(request: Request) -> None:
    in_use = photos_on_screen(parse_values(request.values, COLOUR.settings)[0], request.upload)
    chosen, are_good = {}, True
    for role, label in _LABELS.items():
        preview, chooser = st.columns([1, 3], vertical_alignment="center")
        if upload := chooser.file_uploader(label, key=f"{role}-photo"):
            try:
                read = partial(Photograph.read, upload.name, upload.getvalue())
                chosen[role] = lifecycle.kept(f"{role} photograph", upload.file_id, read)
            except InputError as error:
                say(str(error), "notice")
                are_good = False
        preview.image(chosen.get(role, getattr(in_use, role)).small.image)
    st.caption("Choose one or both. A photograph that you do not replace stays.")
    if st.button("Use these photos", type="primary", disabled=not (chosen and are_good)):
        lifecycle.use("photos", replace(in_use, **chosen), request)
