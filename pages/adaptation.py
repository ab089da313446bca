from kmeot_ui.menu import LAYOUTS
from kmeot_ui.web.board import board

board(LAYOUTS["adaptation"])
