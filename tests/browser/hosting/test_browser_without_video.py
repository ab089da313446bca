import sys

from PIL import Image
from playwright.sync_api import expect

from driving import download, press
from harness import serving

WITHOUT_PYAV = "import sys; sys.modules['av'] = None; from kmeot_ui.cli import main; main()"


def test_without_pyav_the_dialog_says_how_to_get_video_and_saves_a_gif(visit, tmp_path):
    with serving([sys.executable, "-c", WITHOUT_PYAV, "--port"]) as (address, _):
        page = visit(f"{address}/adaptation?data=blobs&size=12&step=move")
        press(page, "Export")
        page.get_by_role("tab", name="GIF or video").click()
        dialog = page.get_by_role("dialog")
        expect(dialog).to_contain_text("pip install av")
        expect(dialog.get_by_role("button", name="Save as video")).to_have_count(0)
        dialog.get_by_label("What moves").select_option("classes")
        assert Image.open(download(page, "Save as GIF", tmp_path)).n_frames > 1
