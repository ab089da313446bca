from kmeot_ui.views.semi_discrete.layout import LAYOUT
from kmeot_ui.web.board import board

board(LAYOUT)
