from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from jupyter import browser_page, drag, launched, run_all
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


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
    picture, caption = page.locator("img.widget-image"), page.locator(".widget-html [role=status]")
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
