from kmeot_ui.views.colour.layout import LAYOUT
from kmeot_ui.web.board import board

board(LAYOUT)
