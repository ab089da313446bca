from kmeot_ui.views.adaptation.layout import LAYOUT
from kmeot_ui.web.board import board

board(LAYOUT)
