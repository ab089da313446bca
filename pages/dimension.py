from kmeot_ui.views.dimension.layout import LAYOUT
from kmeot_ui.web.board import board

board(LAYOUT)
