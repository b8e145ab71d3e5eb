// The pictures on the stage, with their legends. Users' words only ever become text nodes.
/* global pool, element, Painter */
/* exported showStage, made */
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...(Node | string)} children
 */
function made(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

/**
 * @param {[string, Id[] | undefined][]} pictures  each title, and its layouts if this moment has any
 * @param {Record<string, string>} colours @param {boolean} hidesLater
 */
function showStage(pictures, colours, hidesLater) {
  const stage = element("stage"), zoom = parseFloat(getComputedStyle(stage).fontSize) / 14;
  while (stage.children.length > pictures.length) stage.lastChild?.remove();
  while (stage.children.length < pictures.length) {
    const room = made("div", "room", made("canvas", ""), made("div", ""));
    stage.append(made("figure", "", made("figcaption", "title"), room, made("div", "legend")));
  }
  pictures.forEach(([name, layouts], at) => {
    const [title, room, legend] = /** @type {HTMLElement[]} */ ([...stage.children[at].children]);
    const canvas = /** @type {HTMLCanvasElement} */ (room.firstChild), words = /** @type {HTMLElement} */ (room.lastChild);
    /** @type {Chart | Table | undefined} */
    const shown = layouts && pool[layouts[room.clientWidth < 480 ? layouts.length - 1 : 0]];
    const chart = shown && "layers" in shown ? shown : null;
    canvas.hidden = legend.hidden = !chart;
    words.hidden = Boolean(chart);
    title.textContent = chart?.caption ?? "";
    if (chart) {
      showLegend(legend, chart.legend, colours, zoom, hidesLater);
      canvas.role = "img";
      canvas.ariaLabel = name;
      new Painter(canvas, colours, zoom).chart(chart, hidesLater);
    } else {
      words.replaceChildren(shown && "rows" in shown ? table(shown) : `${name} is not recorded at this update. Press Step.`);
    }
  });
}

/** @param {Table} table */
function table({ rows }) {
  const lines = rows.map((cells, at) => made("tr", "", ...cells.map((cell) => made(at ? "td" : "th", "", cell))));
  return made("table", "", ...lines);
}

/**
 * @param {HTMLElement} legend @param {Id} id @param {Record<string, string>} colours @param {number} zoom
 * @param {boolean} hidesLater
 */
function showLegend(legend, id, colours, zoom, hidesLater) {
  const wanted = [id, zoom, hidesLater, Object.keys(colours).length].join();
  if (legend.dataset.shows === wanted) return;
  legend.dataset.shows = wanted;
  const keys = /** @type {[string, Id][]} */ (pool[id]).filter(([, look]) => !(hidesLater && pool[look].later));
  legend.replaceChildren(...keys.map(([name]) => made("span", "", made("canvas", ""), name)));
  legend.querySelectorAll("canvas").forEach((canvas, at) => new Painter(canvas, colours, zoom).key(pool[keys[at][1]]));
}
