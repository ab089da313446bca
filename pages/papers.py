from kmeot_ui.views.papers.layout import LAYOUT
from kmeot_ui.web.board import board

board(LAYOUT)
