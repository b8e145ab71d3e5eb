"""The web page, in a real browser."""

import base64
import io
import re
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from perceptron_gui import InputError, race, save_page, train
from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.cli.main import main
from perceptron_gui.core.support.text import vector
from perceptron_gui.files.project import save_project
from perceptron_gui.lessons import page as lesson
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from perceptron_gui.views import styles
from tests.lessons.browser import PROGRAM, chromium

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
BY_HAND = {"order": "file", "scale": False}


@pytest.fixture(scope="module")
def browser():
    if PROGRAM is None:
        pytest.skip("There is no Chromium. On Debian, `make test` installs it.")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """No page may raise an error, or ask for anything but a file that the test opened."""
    faults, pages = [], []

    def visit(path, address="", size=(1280, 720), **options):
        pages.append(page := browser.new_page(viewport={"width": size[0], "height": size[1]}, **options))
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda each: each.url.startswith((path.as_uri(), "about:")) or faults.append(each.url))
        page.goto(path.as_uri() + address)
        page.frames[-1].wait_for_selector("figure")
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="module")
def li(tmp_path_factory):
    save_page(train(X, Y, **BY_HAND), path := tmp_path_factory.mktemp("li") / "li.html")
    return path


def example(name, path, most_bytes=60_000):
    lesson.save_page(EXAMPLES[name].document(EXAMPLES[name].project(), name), path, most_bytes=most_bytes)
    return path


def recorded(path):
    packed = re.search(r'type="text/plain">(.*?)<', path.read_text("utf-8"))[1]
    return zlib.decompress(base64.b64decode(packed)).decode()


def places_of(page, colour):
    """The (row, column) of each pixel of that colour in the first picture."""
    pixels = np.asarray(Image.open(io.BytesIO(page.locator(".room").first.screenshot())).convert("RGB"), int)
    return np.argwhere(np.abs(pixels - list(bytes.fromhex(colour[1:]))).max(axis=2) < 12)


@pytest.mark.parametrize("settings", [{}, {"model": "logistic", "method": "sgd", "lr": 0.3, "epochs": 2}])
def test_each_steps_numbers_are_those_of_the_api(visit, tmp_path, settings):
    save_page(result := train(X, Y, **BY_HAND, **settings), tmp_path / "run.html")
    page = visit(tmp_path / "run.html")
    for update in range(1, result.updates + 1):
        page.keyboard.press("ArrowRight")
        weights = train(X, Y, **BY_HAND, **settings, max_updates=update).weights
        assert page.inner_text("#count") == f"update {update} of {result.updates}"
        assert page.inner_text("#formula").endswith(f"= {vector(weights)}")
    assert page.inner_text("#status") in result.message


def test_the_boundary_is_painted_where_the_weights_put_it(visit, li):
    page, result = visit(li, "#update=7"), train(X, Y, **BY_HAND)
    one_one, positives = places_of(page, styles.CLASS_COLOURS[0]).mean(axis=0), places_of(page, styles.CLASS_COLOURS[1])
    unit = (positives.mean(axis=0) - one_one) / (2, 2.5)  # the two lie around (3.5, 3)
    line = 1 + (places_of(page, styles.INK) - one_one) / unit
    assert len(line) > 100
    assert np.abs(line[:, ::-1] @ result.weights + result.bias).max() < 0.1


def test_the_address_opens_an_update_and_follows_the_slider(visit, li):
    page = visit(li, "#update=3")
    assert page.inner_text("#count") == "update 3 of 7"
    box = page.locator("#slider").bounding_box()
    page.mouse.click(box["x"] + box["width"] - 2, box["y"] + box["height"] / 2)
    page.wait_for_url("**#update=7")
    page.goto(f"{li.as_uri()}#update=-4&slide=x")
    page.wait_for_url("**#update=0")


def test_play_goes_on_until_it_is_paused(visit, li):
    page = visit(li)
    page.clock.install()
    page.click("#play")
    page.clock.run_for(700)
    page.click("#play")
    paused = page.inner_text("#count")
    page.clock.run_for(9000)
    assert page.inner_text("#count") == paused != "update 7 of 7"
    page.click("#play")
    page.clock.run_for(9000)
    assert (page.inner_text("#count"), page.inner_text("#play")) == ("update 7 of 7", "Play")


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("3, 3, 1", "Right."),
        ("(3,3) b = 2/2", "Right."),
        ("3,0; 3; 1", "Right."),
        ("3 3 −1", "Not right."),
        ("3", "Type"),
    ],
)
def test_predict_then_reveal(visit, li, typed, reply):
    page = visit(li)
    page.click("#predict")
    assert "later" not in page.inner_text("#stage")
    page.click("#step")
    assert page.inner_text("#sentence").endswith("What are w₁, w₂ and b after it?")
    page.keyboard.type(typed)
    page.keyboard.press("Enter")
    assert page.inner_text("#reply").startswith(reply)
    assert page.inner_text("#count") == f"update {int(reply != 'Type')} of 7"


def test_backpropagation_unfolds_with_mazurs_numbers_on_a_phone(visit, tmp_path):
    path = example("Mazur's backpropagation by hand", tmp_path / "mazur.html")
    page, formulas = visit(path, size=(360, 740), has_touch=True, is_mobile=True), []
    while page.inner_text("#count").startswith("update 1 "):
        formulas.append(page.inner_text("#formula"))
        page.tap("#step")
    assert any(each.endswith("0.298371109") for each in formulas)
    assert formulas[-1].endswith("0.35891648")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert re.search(r"It shows \d+ of the 10,000 updates", page.inner_text("#holds"))


@pytest.mark.parametrize("name", ["Handwritten digits", "Momentum in a narrow valley", "XOR with two hidden units"])
def test_every_picture_is_painted_in_the_dark_and_fits_a_projector(visit, tmp_path, name):
    page = visit(example(name, tmp_path / "page.html", 30_000), "#update=2", color_scheme="dark")
    for tab in page.locator("#tabs button").all()[:-1]:
        tab.click()
        assert page.locator(".room canvas").first.get_attribute("aria-label") == tab.inner_text()
        assert len(places_of(page, styles.DARK[styles.MUTED])) > 20
        assert page.evaluate("document.documentElement.scrollHeight") == 720


def test_a_race_from_the_command_and_the_api_has_their_numbers(visit, tmp_path, capsys):
    (table := tmp_path / "li.csv").write_text("x1,x2,y\n3,3,1\n4,3,1\n1,1,-1\n")
    options = ["--model", "logistic", "--epochs", "9", "--race", "lr=0.1,1"]
    assert main(["train", str(table), *options, "--plot", str(tmp_path / "command.html")]) == 0
    assert 'holds "x1" and "x2" for 3 points' in capsys.readouterr().err
    results = race(pd.read_csv(table), model="logistic", epochs=9, setting="lr", values=[0.1, 1])
    save_page(results, tmp_path / "api.html")
    for name in ("command", "api"):
        page = visit(tmp_path / f"{name}.html", "#update=9")
        page.click("text=Table")
        assert page.locator("td:nth-child(3)").all_inner_texts() == [f"{r.train.loss:.4g}" for r in results.values()]


def test_slides_open_by_address_and_by_clicker(visit, tmp_path):
    names = "Hang Li's three points", "Hang Li's dual form"
    slides = tuple(Saved(EXAMPLES[name].project().with_own_note(name)) for name in names)
    save_project(Saved(replace(Project(), slides=slides)), tmp_path / "talk.perceptron")
    assert main(["train", str(tmp_path / "talk.perceptron"), "--plot", str(tmp_path / "talk.html")]) == 0
    assert visit(tmp_path / "talk.html", "#slide=2").inner_text("#note") == names[1]
    page = visit(tmp_path / "talk.html")
    for _ in range(8):
        assert page.inner_text("#note") == names[0]
        page.keyboard.press("PageDown")
    page.wait_for_url("**#slide=2&update=0")


def test_it_plays_in_a_sandboxed_frame(visit, li, tmp_path):
    inner = li.read_text("utf-8").replace("&", "&amp;").replace('"', "&quot;")
    course = tmp_path / "course.html"
    course.write_text(
        f'<meta charset=utf-8><iframe sandbox=allow-scripts width=800 height=600 srcdoc="{inner}">', "utf-8"
    )
    frame = visit(course).frames[-1]
    frame.click("#step")
    frame.wait_for_timeout(200)  # for the address, which it may not write
    assert frame.inner_text("#count") == "update 1 of 7"


def test_users_text_stays_text(visit, tmp_path):
    odd = "</script><b>$x</b>\x01"
    table = pd.DataFrame({odd: [3, 4, 1], "<i>": [3, 3, 1], "label": ["<u>a", "<u>a", "<!--"]})
    save_page(train(table, **BY_HAND), tmp_path / "odd.html", title=odd)
    page = visit(tmp_path / "odd.html", "#update=1")
    assert page.inner_text("h1") == odd
    assert '"<u>a"' in page.inner_text("#sentence")
    assert not page.locator("b, i, u").count()


def test_a_long_run_on_a_large_table_is_thinned_and_holds_no_other_column(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(6000, 2)), columns=["a", "b"])
    table = table.assign(patient="Secret Name", label=table.a + random.normal(size=6000) > 0)
    result = train(table, features=["a", "b"], model="logistic", method="sgd", lr=0.1, epochs=1)
    said = save_page(result, path := tmp_path / "large.html")
    assert re.search(r"2,000 of the 6,000 points.* It shows \d+ of the [\d,]+ updates", said)
    assert path.stat().st_size < 1_000_000
    assert not re.search("patient|Secret", recorded(path))


def test_each_plotted_column_is_named(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 4)), columns=[*"abcd"])
    said = save_page(train(table, table.c > table.d, epochs=2), tmp_path / "wide.html")
    titles = {
        name for pair in re.findall(r'"titles":\[(.*?)\]', recorded(tmp_path / "wide.html")) for name in pair.split(",")
    }
    assert titles & {'"a"', '"b"', '"c"', '"d"', '"score"'} == set(re.findall(r'"(?:\w|score)"', said))


def test_what_cannot_be_played_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.html"):
        save_page(train(X, Y), tmp_path / "page.png")
    with pytest.raises(InputError, match="nothing to play"):
        lesson.save_page(Saved(Project()), tmp_path / "page.html")
    assert not list(tmp_path.glob("page.*"))
