from kmeot_ui.views.by_hand.layout import LAYOUT
from kmeot_ui.web.board import board

board(LAYOUT)
