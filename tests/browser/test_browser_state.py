"""What a visitor set stays with the page and the data that it was set on."""

import time
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from kmeot_ui.web.dialogs.upload import example_file

from driving import (
    box,
    choose,
    click_at_time,
    drag_a_point,
    go_to,
    link,
    middle,
    picture,
    press,
    query,
    reload,
    text,
    type_value,
    upload,
    upload_photographs,
)
from harness import settle

WITH_UNITS = ("sigma", "lam", "nu", "epsilon")


def with_units(page):
    values = query(page)
    return {name: values[name] for name in WITH_UNITS}


def follow_the_lessons_link(page):
    page.get_by_role("link", name="Open in").click()
    page.wait_for_url("**v=5**")
    settle(page)


def test_a_reloaded_page_gives_nothing_to_the_next(visit):
    page = visit("/colour")
    reload(page)
    go_to(page, "transport")
    assert query(page) == query(visit("/"))


def test_a_lessons_link_gives_nothing_to_colour(visit):
    page = visit("/lessons?lesson=1-What-a-plan-is")
    follow_the_lessons_link(page)
    go_to(page, "colour")
    assert query(page) == query(visit("/colour"))


def test_epsilon_and_edits_stay_with_their_data(visit):
    page = visit("/?data=gaussians&size=40&shift=0")
    type_value(page, "ε", "15")
    drag_a_point(page, "emd-arrows")
    on_gaussians = query(page)
    go_to(page, "adaptation")
    clean = visit("/adaptation?size=40&curve=0")
    assert with_units(page) == with_units(clean)
    assert query(page)["edits"] == ""
    assert picture(page, "links") == picture(clean, "links")
    go_to(page, "transport")
    assert query(page) == on_gaussians


def test_edits_go_to_a_page_that_opens_on_another_number_of_points(visit):
    page = visit("/?data=moons")
    drag_a_point(page, "emd-arrows")
    edits = query(page)["edits"]
    go_to(page, "adaptation")
    assert (query(page)["edits"], query(page)["size"]) == (edits, "50")


def test_a_value_goes_to_another_page_that_shows_the_same_data(visit):
    page = visit("/?data=moons&size=20")
    type_value(page, "ε", "0.25")
    go_to(page, "adaptation")
    assert query(page)["epsilon"] == "0.25"


def test_files_and_their_edits_outlive_a_reload(visit):
    page = visit("/?size=20")
    upload(page, example_file())
    drag_a_point(page, "emd-arrows")
    before = query(page), picture(page, "kme-arrows")
    reload(page)
    assert (query(page), picture(page, "kme-arrows")) == before
    page.get_by_label("Data", exact=True).select_option("moons")
    settle(page)
    assert query(page)["edits"] == ""


def test_photographs_outlive_a_lessons_link(visit):
    page = visit("/colour?pixels=30")
    upload_photographs(page)
    before = picture(page, "kme-photo")
    go_to(page, "lessons")
    follow_the_lessons_link(page)
    go_to(page, "colour")
    assert picture(page, "kme-photo") == before


def test_a_link_made_on_files_shows_its_picture_on_those_files_and_on_no_others(visit):
    sender = visit("/?size=20")
    upload(sender, example_file())
    type_value(sender, "σ", "0.33")
    type_value(sender, "ε", "0.02")
    drag_a_point(sender, "emd-arrows")
    second_version = query(sender)
    kept = second_version.keys() - {"follow", "upload"}
    first_version = {name: second_version[name] for name in kept} | {"v": 1}
    for sent in (first_version, second_version):
        page = visit(f"/?{urlencode(sent)}")
        expect(page.get_by_role("alert")).to_contain_text("a link cannot carry")
        assert query(page)["edits"] == ""
        upload(page, example_file())
        for name in ("kme-arrows", "sinkhorn-plan"):
            assert picture(page, name) == picture(sender, name)

    page = visit(link(sender))
    upload(page, "x,y\n0,0\n2,0\n", "x,y\n1,0\n5,0\n")
    expect(page.get_by_role("alert")).to_contain_text("These files differ")
    assert query(page)["sigma"] != "0.33"


def test_a_links_defaults_hold_until_the_data_changes_and_its_set_values_stay(visit):
    page = visit("/?v=2&size=20&sigma=0.5&epsilon=0.5&follow=sigma")
    assert (query(page)["sigma"], query(page)["epsilon"]) == ("0.5", "0.5")
    type_value(page, "Points", "30")
    assert query(page)["sigma"] == query(visit("/?v=2&size=30"))["sigma"]
    assert query(page)["epsilon"] == "0.5"


def test_the_maps_method_cuts_a_file_only_while_the_map_is_open(visit):
    page = visit("/regularizers?size=10&view=map&mapped=emd&third=none&fourth=none")
    upload(page, example_file())
    page.get_by_label("Map of").select_option("kme-constrained")
    expect(page.locator(".kmeot-note")).to_contain_text("25 of the source's 60 rows")
    press(page, "Side by side")
    expect(page.locator(".kmeot-note")).to_have_count(0)


@pytest.mark.parametrize("is_redrawn_between", [False, True])
def test_a_double_click_removes_one_point(visit, is_redrawn_between):
    page = visit("/?data=ring&size=40&form=separable")
    choose(page, "Pointer", "remove")
    place, start = middle(page, "emd-arrows"), time.time()
    click_at_time(page, place, start)
    if is_redrawn_between:
        settle(page)
    click_at_time(page, place, start + 0.15)
    settle(page)
    assert [step[:2] for step in query(page)["edits"].split("*")] == ["rs"]

    click_at_time(page, place, start + 1)
    settle(page)
    assert len(query(page)["edits"].split("*")) == 2


@pytest.mark.parametrize("seeds", [("1", "0"), ("1",)], ids=["changed back", "left changed"])
def test_undo_brings_back_the_edits_of_an_earlier_seed(visit, seeds):
    page = visit("/?data=ring&size=40")
    drag_a_point(page, "emd-arrows")
    before = query(page), picture(page, "emd-arrows")
    for seed in seeds:
        type_value(page, "Seed", seed)
        assert query(page)["edits"] == ""
    page.get_by_role("button", name="Undo").click()
    settle(page)
    assert (query(page), picture(page, "emd-arrows")) == before


def test_a_comma_that_could_mark_thousands_is_asked_about(visit):
    page = visit("/?size=20&lam=7")
    type_value(page, "λ", "1,000")
    expect(page.get_by_role("alert")).to_contain_text("could be 1000 or 1")
    expect(box(page, "λ")).to_have_value("7")
    type_value(page, "λ", "1,000.5")
    expect(text(page, "kme-formula")).to_contain_text("1000.5")
    in_a_link = visit("/?size=20&lam=1,000")
    expect(in_a_link.get_by_role("alert")).to_contain_text("thousands or decimals")


def test_a_wide_sources_own_sigma_outlives_a_link_but_not_a_sigma_that_is_set(visit):
    first = visit("/?data=gaussians&size=40&dimension=1&stretch=0.2&form=separable")
    shared = query(first)
    assert shared["sides"].startswith("sigma:") and shared["sides"].endswith(shared["sigma"])
    page = visit(link(first))
    type_value(page, "ε", "0.02")
    assert query(page)["sides"] == shared["sides"]
    assert picture(page, "kme-plan") == picture(first, "kme-plan")
    type_value(page, "σ", "0.03")
    assert query(page)["sides"] == ""
    press(page, "↺")
    assert query(page)["sides"] == shared["sides"]


def test_radii_that_a_link_pinned_follow_sigma_again(visit):
    start = "/regularizers?size=8&second=kme-constrained&third=none&fourth=none"
    page = visit(link(visit(start)))
    type_value(page, "σ", "0.05")
    assert query(page)["delta"] == query(visit(f"{start}&sigma=0.05"))["delta"]


def test_a_number_that_only_an_earlier_release_allowed_stays_while_others_change(visit):
    page = visit("/?v=2&data=moons&size=12&form=separable&lam=20000000")
    type_value(page, "ε", "0.02")
    assert query(page)["lam"] == query(visit(link(page)))["lam"] == "20000000"
    assert query(visit("/?data=moons&size=12&form=separable&lam=20000000"))["lam"] != "20000000"
