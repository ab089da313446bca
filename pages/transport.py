from kmeot_ui.views.transport.layout import LAYOUT
from kmeot_ui.web.board import board

board(LAYOUT)
