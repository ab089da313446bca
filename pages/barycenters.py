from kmeot_ui.views.barycenters.layout import LAYOUT
from kmeot_ui.web.board import board

board(LAYOUT)
