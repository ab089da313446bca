from kmeot_ui.engine.sweeps import start_workers
from kmeot_ui.views.regularizers.layout import LAYOUT
from kmeot_ui.web.board import board

start_workers()
board(LAYOUT)
