"""`make site`: the gallery as web pages with an index, for any static host. Usage: build_site.py FOLDER"""

import html
import sys
from dataclasses import replace
from importlib import resources
from pathlib import Path

from perceptron_gui.catalog.examples import EXAMPLES, Example, picture_name
from perceptron_gui.lessons.page import save_page
from perceptron_gui.session.saved import Saved

INDEX = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Watch a model learn</title>
<style>
:root { color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif; }
body { max-width: 75rem; margin: auto; padding: 1rem; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: 1.5rem 1rem; }
a { color: inherit; font-weight: 600; text-decoration: none; }
a:hover { text-decoration: underline; }
img { display: block; width: 100%; margin-bottom: 0.3rem; border: 1px solid #8886; border-radius: 0.5rem; }
</style>
<h1>Watch a model learn</h1>
<p>A first course, one update at a time. Each page plays a run that perceptron-gui recorded.</p>
"""


def document(example: Example, name: str) -> Saved:
    """A page has no slider for the degree, so an example that is about it gets a slide for each."""
    saved = example.document(example.project(), name)
    if "degree" not in example.arrangement.controls or saved.project.settings.method != "newton":
        return saved
    degrees = (1, 0) if example.generator else range(1, 12)
    projects = (
        replace(
            saved.project.with_settings(degree=each), own_note=f"Degree {each}. {saved.project.note.split('. ')[0]}."
        )
        for each in degrees
    )
    return replace(saved, project=replace(saved.project, slides=tuple(replace(saved, project=p) for p in projects)))


folder, cards = Path(sys.argv[1]), []
folder.mkdir(parents=True, exist_ok=True)
for name, example in EXAMPLES.items():
    picture = folder / picture_name(name)
    picture.write_bytes((resources.files("perceptron_gui_resources") / "gallery" / picture.name).read_bytes())
    save_page(document(example, name), page := picture.with_suffix(".html"))
    cards.append(f'<a href="{page.name}"><img src="{picture.name}" alt="">{html.escape(name)}</a>')
    print(f"{page.name}: {page.stat().st_size / 1000:,.0f} kB", flush=True)
(folder / "index.html").write_text("\n".join([INDEX + "<main>", *cards, "</main>\n"]), "utf-8")
