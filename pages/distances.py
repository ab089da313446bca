from kmeot_ui.views.distances.layout import LAYOUT
from kmeot_ui.web.board import board
from kmeot_ui.workers.pool import POOL

POOL.start()
board(LAYOUT)
