from kmeot_ui.views.one_dimension.layout import LAYOUT
from kmeot_ui.web.board import board

board(LAYOUT)
