from kmeot_ui.engine.pool import POOL
from kmeot_ui.views.distances.layout import LAYOUT
from kmeot_ui.web.board import board

POOL.start()
board(LAYOUT)
