"""`make site`: the gallery as web pages with an index, for any static host. Usage: build_site.py FOLDER"""

import html
import sys
from importlib import resources
from pathlib import Path

from perceptron_gui.catalog.examples import EXAMPLES, picture_name
from perceptron_gui.lessons.page import save_page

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

folder, cards = Path(sys.argv[1]), []
folder.mkdir(parents=True, exist_ok=True)
for name, example in EXAMPLES.items():
    picture = folder / picture_name(name)
    picture.write_bytes((resources.files("perceptron_gui_resources") / "gallery" / picture.name).read_bytes())
    save_page(example.document(example.project(), name), page := picture.with_suffix(".html"))
    cards.append(f'<a href="{page.name}"><img src="{picture.name}" alt="">{html.escape(name)}</a>')
    print(f"{page.name}: {page.stat().st_size / 1000:,.0f} kB", flush=True)
(folder / "index.html").write_text("\n".join([INDEX + "<main>", *cards, "</main>\n"]), "utf-8")
