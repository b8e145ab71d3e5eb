// What `perceptron_gui/lessons` records, and how it is unpacked. A field that is an Id names a value in the pool.
/* exported pool, unpack, element, SIDE */
"use strict";

/**
 * @typedef {number} Id
 * @typedef {{colour: string, width: number, dash: "SOLID" | "DASHED" | "DOTTED", alpha: number}} Line
 * @typedef {{size: number, fill: ?string, edge: ?string, edge_width: number, shape: string, opacity: number}} Marker
 * @typedef {{colour: string, size: number, lift: ?number, align: CanvasTextAlign, room: number}} Font
 * @typedef {{line?: ?Line, marker?: ?Marker, font?: Font, fill?: string, opacity?: number, smooth?: boolean,
 *   later?: boolean}} Look  What is `later` is hidden while the reader predicts.
 * @typedef {{look: Id, paths: number[][], text?: string, image?: Id}} Layer
 *   A path is x and y in turn, each as an offset from the last.
 * @typedef {{width: number, steps: string}} Pixels  All reds, greens, blues and alphas, each as an offset from the last.
 * @typedef {{titles: string[], ticks: [number, string][][]}} Axes
 * @typedef {{axes: ?Axes, aspect: number, width: number}} Frame  A diagram has a width in pixels, and no axes.
 * @typedef {{frame: Id, layers: Id[], legend: Id, caption: string}} Chart
 * @typedef {{rows: string[][]}} Table
 * @typedef {{pictures: Record<string, Id[]>, sentence: string, formula: string, status?: string, next?: ?Question}} View
 *   Each picture has one or more layouts.
 * @typedef {{names: string[], after: number[], allowed: number[], answer: string, view: View}} Question
 * @typedef {View & {phases?: View[]}} Moment
 * @typedef {{about: string, note: string, unit: string, start: number, stage: string[], predicts: boolean, holds: string,
 *   moments: [number, Id][]}} Scene  A run, a race or a slide.
 * @typedef {{scenes: Scene[], dark: Record<string, string>}} Lesson  The last value in the pool.
 */

/** Places are from 0 to this, across and down a plot. */
const SIDE = 2000;

/** @type {any[]} */
const pool = [];

/** @param {string} id */
function element(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @returns {Promise<Lesson>} */
async function unpack() {
  const bytes = Uint8Array.from(atob(element("lesson").textContent ?? ""), (letter) => letter.charCodeAt(0));
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
  for (const line of text.trimEnd().split("\n")) pool.push(JSON.parse(line));
  return pool[pool.length - 1];
}
