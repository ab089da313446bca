from kmeot_ui.views.sinkhorn.layout import LAYOUT
from kmeot_ui.web.board import board

board(LAYOUT)
