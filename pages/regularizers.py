from kmeot_ui.menu import LAYOUTS
from kmeot_ui.web.board import board
from kmeot_ui.workers.pool import POOL

POOL.start()
board(LAYOUTS["regularizers"])
