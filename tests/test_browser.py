import re
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pandas as pd
import pytest
from jupyter import browser_page, drag, launched, run_all
from playwright.sync_api import expect

import logit_nb as ln

expect.set_options(timeout=60_000)
CHAPTERS = sorted((Path(__file__).parent.parent / "nbs").glob("[01]*.ipynb"))
LAB_CHAPTERS = [path.name for path in CHAPTERS if "## Lab" in path.read_text()]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with launched(tmp_path_factory.mktemp("tutorial")) as address:
        yield address


@pytest.fixture(scope="module")
def page(address):
    with browser_page() as page:
        page.goto(address)
        yield page


def test_the_server_wants_its_token(address):
    with pytest.raises(HTTPError, match="403"):
        build_opener(ProxyHandler({})).open(address.split("/lab")[0] + "/api/contents")


def test_both_sliders_move_the_picture_during_the_drag(page):
    run_all(page)
    assert page.evaluate("jupyterapp.shell.currentWidget.context.path") == "index.ipynb"
    picture, caption = page.locator("img.widget-image"), page.locator(".logit-lab [role=status]")
    expect(caption).to_contain_text("Crawling: still 7.26")
    for k, words in enumerate(["Oscillating", "At the start"]):
        before = picture.screenshot()
        drag(page, page.locator(".noUi-handle").nth(k), [90, -60][k])
        expect(caption).to_contain_text(words)
        assert picture.screenshot() != before
        page.mouse.up()
    page.get_by_role("button", name="Play").click()
    expect(caption).to_contain_text("Oscillating")
    page.get_by_role("button", name="Reset").click()
    expect(caption).to_contain_text("Crawling: still 7.26")


def test_the_first_lab_works_by_keyboard_alone(page):
    run_all(page, "index.ipynb")
    lab = page.locator(".logit-lab")
    caption, alpha = lab.get_by_role("status"), lab.get_by_role("slider", name="step size α")

    def tab_to(role, name):
        page.keyboard.press("Tab")
        expect(lab.get_by_role(role, name=name)).to_be_focused()

    alpha.press("End")
    expect(caption).to_contain_text("Oscillating")
    expect(alpha).to_have_attribute("aria-valuetext", "1.00")  # the value, not its exponent
    tab_to("textbox", "step size α")
    tab_to("slider", "passes")
    page.keyboard.press("Home")
    expect(caption).to_contain_text("At the start")
    tab_to("textbox", "passes")
    tab_to("combobox", "algorithm")
    page.keyboard.press("ArrowDown")
    expect(caption).to_contain_text("Crawling: still 3.26")
    for name in ["Play", "Step", "Rewind"]:
        tab_to("button", name)
    page.keyboard.press("Enter")
    expect(caption).to_contain_text("At the start")
    tab_to("button", "Reset")
    page.keyboard.press("Space")
    expect(caption).to_contain_text("Crawling: still 7.26")
    tab_to("button", "Upload a table")


def test_each_algorithm_opens_on_its_own_settings(page):
    run_all(page, "index.ipynb")
    lab = page.locator(".logit-lab")
    openings = {
        "batch": (["0.00100", "500"], "still 7.26 below"),
        "stochastic": (["0.0100", "200"], "still 3.26 below"),
        "improved": (["4.00", "150"], "now 1.30 below"),
    }
    for name in ["improved", "stochastic", "improved", "batch", "stochastic", "batch"]:
        readouts, words = openings[name]
        lab.get_by_role("combobox", name="algorithm").select_option(name)
        expect(lab.get_by_role("status")).to_contain_text(words)
        page.wait_for_timeout(500)  # a browser sends values back, which must change nothing
        assert lab.get_by_role("textbox").all_inner_texts()[:2] == readouts
        assert words in lab.get_by_role("status").inner_text()


def test_a_link_opens_its_chapter(page):
    run_all(page, "index.ipynb")
    page.get_by_role("link", name="1. The model", exact=True).click()
    page.wait_for_function("jupyterapp.shell.currentWidget.context?.path == '01_model.ipynb'")
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")


def assert_labelled(lab):
    expect(lab.get_by_role("img")).to_have_accessible_name(re.compile("Plots of: .+ against "))
    expect(lab.get_by_role("status")).not_to_be_empty()
    for role in ["slider", "textbox", "combobox", "listbox", "checkbox", "button"]:
        for control in lab.get_by_role(role).all():
            expect(control).to_have_accessible_name(re.compile(r"\w"))


@pytest.mark.parametrize("chapter", LAB_CHAPTERS)
def test_every_lab_is_labelled_and_answers_the_mouse_and_the_keyboard(page, chapter):
    run_all(page, chapter)
    cells = page.evaluate("""() => jupyterapp.shell.currentWidget.content.model.toJSON().cells
        .map(cell => JSON.stringify(cell.outputs ?? []))""")
    assert not [cell for cell in cells if '"output_type":"error"' in cell]
    labs = [k for k, cell in enumerate(cells) if "widget-view" in cell and "VBox" in cell]
    assert labs
    for k in labs:
        page.evaluate("k => jupyterapp.shell.currentWidget.content.scrollToItem(k, 'start')", k)
        lab = page.locator(f'.jp-Cell[data-windowed-list-index="{k}"]')
        picture = lab.locator("img.widget-image")
        expect(picture).to_be_visible()
        assert_labelled(lab.locator(".logit-lab"))
        for slider in lab.get_by_role("slider").all():
            at_top = slider.get_attribute("aria-valuenow") == slider.get_attribute("aria-valuemax")
            for key in ["ArrowLeft", "ArrowRight"] if at_top else ["ArrowRight", "ArrowLeft"]:
                before = slider.get_attribute("aria-valuetext")
                slider.press(key)
                expect(slider).not_to_have_attribute("aria-valuetext", before)
        before = picture.get_attribute("src")
        drag(page, lab.locator(".noUi-handle").first, 45)
        expect(picture).not_to_have_attribute("src", before)
        page.mouse.up()
        expect(picture).to_be_visible()


def test_an_edited_update_rule_shows_in_the_lab(page):
    run_all(page, "03_batch.ipynb")
    lab = page.evaluate("""async () => {
        const notebook = jupyterapp.shell.currentWidget.content;
        const find = text => notebook.widgets.findIndex(
            cell => cell.model.sharedModel.getSource().includes(text));
        const [rule, lab] = [find("def batch_loop"), find("algorithm=gradient_ascent")];
        const source = notebook.widgets[rule].model.sharedModel;
        source.setSource(source.getSource().replace("w[k] += alpha", "w[k] -= alpha"));
        for (const k of [rule, lab]) {
            notebook.activeCellIndex = k;
            await jupyterapp.commands.execute("notebook:run-cell");
        }
        await notebook.scrollToItem(lab, "start");
        return lab;
    }""")
    expect(page.locator(f'.jp-Cell[data-windowed-list-index="{lab}"]')).to_contain_text("Falling")


def test_a_large_upload_reaches_the_lab_and_a_long_run_can_be_interrupted(page, tmp_path):
    X, y = ln.make_points(300_000)
    table = pd.DataFrame(X, columns=["<b>a</b>", "$b$"]).assign(sold=np.where(y, "yes", "no"))
    table.to_csv(tmp_path / "big.csv", index=False)
    assert (tmp_path / "big.csv").stat().st_size > 10 * 2**20
    run_all(page, "index.ipynb")
    lab = page.locator(".jp-OutputArea").filter(has=page.locator("img.widget-image")).first
    with page.expect_file_chooser() as chooser:
        lab.get_by_role("button", name="Upload a table").click()
    chooser.value.set_files(tmp_path / "big.csv")
    expect(lab).to_contain_text("is for <b>a</b>, w₂ is for $b$")
    drag(page, lab.locator(".noUi-handle").nth(1), 200)
    expect(lab).to_contain_text("Working…")
    page.mouse.up()
    drag(page, lab.locator(".noUi-handle").nth(1), -250)
    page.mouse.up()
    expect(lab).to_contain_text("At the start")
