// Paints layers on a canvas, as the window's painter does with Qt.
/* global pool, SIDE */
/* exported Painter */
"use strict";

const MUTED = "#596175", PAPER = "#ffffff";
const DASHES = { SOLID: [], DASHED: [4, 2.5], DOTTED: [0.5, 2.2] };

/**
 * A marker's corners, as their distances from its middle, and the angle of the first.
 * @type {Record<string, [number[], number]>}
 */
const SHAPES = {
  TRIANGLE: [[1.2, 1.2, 1.2], -90],
  SQUARE: [[1.25, 1.25, 1.25, 1.25], 45],
  DIAMOND: [[1.2, 1.2, 1.2, 1.2], 0],
  TRIANGLE_DOWN: [[1.2, 1.2, 1.2], 90],
  PLUS: [[1.15, 0.5, 1.15, 1.15, 0.5, 1.15, 1.15, 0.5, 1.15, 1.15, 0.5, 1.15], 15],
  STAR: [[1.3, 0.55, 1.3, 0.55, 1.3, 0.55, 1.3, 0.55, 1.3, 0.55], -90],
  PENTAGON: [[1.1, 1.1, 1.1, 1.1, 1.1], -90],
};

class Painter {
  /**
   * Clears the canvas.
   * @param {HTMLCanvasElement} canvas
   * @param {Record<string, string>} colours  what to draw in place of each colour of the light theme
   * @param {number} zoom  of text, lines and markers
   */
  constructor(canvas, colours, zoom) {
    this.box = { x: 0, y: 0, width: canvas.clientWidth, height: canvas.clientHeight };
    canvas.width = Math.round(this.box.width * devicePixelRatio);
    canvas.height = Math.round(this.box.height * devicePixelRatio);
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.lineJoin = this.pen.lineCap = "round";
    this.pen.textBaseline = "middle";
    this.colours = colours;
    this.zoom = zoom;
  }

  /** @param {Chart} chart @param {boolean} hidesLater */
  chart(chart, hidesLater) {
    const { axes, aspect, width } = /** @type {Frame} */ (pool[chart.frame]);
    const { box, pen } = this;
    let left = 0;
    if (axes) {
      this.setFont(12);
      left = 26 * this.zoom + Math.max(26 * this.zoom, ...axes.ticks[1].map(([, text]) => pen.measureText(text).width));
      Object.assign(box, { x: left, y: 8, width: box.width - left - 10, height: box.height - 46 * this.zoom });
    }
    if (aspect) {
      const wide = Math.min(box.width, box.height * aspect), high = wide / aspect;
      Object.assign(box, { x: box.x + (box.width - wide) / 2, y: box.y + (box.height - high) / 2, width: wide, height: high });
    }
    if (axes) {
      this.axes(axes, left);
      pen.beginPath();
      pen.rect(box.x, box.y, box.width, box.height);
      pen.clip();
    } else {
      this.zoom = box.width / width;
    }
    for (const id of chart.layers) {
      const look = /** @type {Look} */ (pool[pool[id].look]);
      if (!(hidesLater && look.later)) this.layer(pool[id], look);
    }
  }

  /** A sample for a legend. @param {Look} look */
  key(look) {
    const { line, marker, fill } = look, middle = SIDE / 2;
    if (fill) this.area([this.places([200, 200, 1600, 0, 0, 1600, -1600, 0])], fill, Math.max(0.3, look.opacity ?? 0.45));
    else if (line) this.lines([this.places([0, middle, SIDE, 0])], { ...line, width: Math.min(3, line.width) });
    if (marker) this.markers(this.places([middle, middle]), { ...marker, size: Math.min(11, Math.max(7, marker.size)) });
  }

  /** @param {Axes} axes @param {number} left  the room beside the plot */
  axes({ titles, ticks }, left) {
    const { box, pen, zoom } = this, bottom = box.y + box.height;
    const grid = /** @type {Line} */ ({ colour: MUTED, width: 1 / zoom, dash: "SOLID", alpha: 36 });
    this.lines(ticks[0].map(([x]) => this.places([x, 0, 0, SIDE])), grid);
    this.lines(ticks[1].map(([y]) => this.places([0, y, SIDE, 0])), grid);
    this.lines([this.places([0, 0, 0, SIDE, SIDE, 0])], { ...grid, alpha: 140 });
    this.setInk(MUTED, 1);
    pen.textAlign = "center";
    let free = -Infinity; // a label that would overlap the last one is left out
    for (const [at, text] of ticks[0]) {
      const x = box.x + (at / SIDE) * box.width, half = pen.measureText(text).width / 2 + 3;
      if (x - half < free) continue;
      pen.fillText(text, x, bottom + 11 * zoom);
      free = x + half;
    }
    pen.fillText(titles[0], box.x + box.width / 2, bottom + 28 * zoom, box.width);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(titles[1], -box.y - box.height / 2, box.x - left + 8 * zoom, box.height);
    pen.restore();
    pen.textAlign = "right";
    for (const [at, text] of ticks[1]) pen.fillText(text, box.x - 5, box.y + (at / SIDE) * box.height);
  }

  /** @param {Layer} layer @param {Look} look */
  layer(layer, look) {
    const paths = layer.paths.map((path) => this.places(path));
    if (layer.image !== undefined) return this.image(pool[layer.image], paths[0], look);
    if (look.font) return this.text(layer.text ?? "", paths[0][0], look.font);
    if (look.fill) this.area(paths, look.fill, look.opacity ?? 1);
    if (look.line) this.lines(paths, look.line);
    if (look.marker) this.markers(paths.flat(), look.marker);
  }

  /** @param {number[]} steps @returns {[number, number][]} in pixels */
  places(steps) {
    const { box } = this;
    let x = 0, y = 0;
    return Array.from({ length: steps.length / 2 }, (_, at) => {
      x += steps[2 * at];
      y += steps[2 * at + 1];
      return [box.x + (x / SIDE) * box.width, box.y + (y / SIDE) * box.height];
    });
  }

  /** @param {string} colour @param {number} opacity */
  setInk(colour, opacity) {
    this.pen.fillStyle = this.pen.strokeStyle = this.colours[colour] ?? colour;
    this.pen.globalAlpha = opacity;
  }

  /** @param {number} size */
  setFont(size) {
    this.pen.font = `${size * this.zoom}px system-ui, sans-serif`;
  }

  /** @param {[number, number][][]} paths */
  trace(paths) {
    this.pen.beginPath();
    for (const path of paths) path.forEach(([x, y], at) => (at ? this.pen.lineTo(x, y) : this.pen.moveTo(x, y)));
  }

  /** Along what has been traced. @param {Line} line */
  stroke({ colour, width, dash, alpha }) {
    this.setInk(colour, alpha / 255);
    this.pen.lineWidth = width * this.zoom;
    this.pen.setLineDash(DASHES[dash].map((length) => length * this.pen.lineWidth));
    this.pen.stroke();
  }

  /** @param {[number, number][][]} paths @param {Line} line */
  lines(paths, line) {
    this.trace(paths);
    this.stroke(line);
  }

  /** @param {[number, number][][]} rings @param {string} colour @param {number} opacity */
  area(rings, colour, opacity) {
    this.trace(rings);
    this.setInk(colour, opacity);
    this.pen.fill("evenodd");
  }

  /** @param {[number, number][]} places @param {Marker} marker */
  markers(places, { size, fill, edge, edge_width: width, shape, opacity }) {
    const { pen } = this, radius = (size * this.zoom) / 2, [corners, first] = SHAPES[shape] ?? [[], 0];
    for (const [x, y] of places) {
      pen.beginPath();
      if (!corners.length) pen.arc(x, y, radius, 0, 2 * Math.PI);
      corners.forEach((reach, at) => {
        const angle = (first / 180 + (2 * at) / corners.length) * Math.PI;
        pen.lineTo(x + radius * reach * Math.cos(angle), y + radius * reach * Math.sin(angle));
      });
      pen.closePath();
      if (fill) {
        this.setInk(fill, opacity);
        pen.fill();
      }
      if (edge) this.stroke({ colour: edge, width, dash: "SOLID", alpha: 255 * opacity });
    }
  }

  /** On a patch of paper, and moved to stay inside the plot. @param {string} text @param {number[]} place @param {Font} font */
  text(text, [x, y], { colour, size, lift, align, room }) {
    const { box, pen, zoom } = this, height = 1.25 * size * zoom;
    if (x < box.x - 1 || x > box.x + box.width + 1 || y < box.y - 1 || y > box.y + box.height + 1) return;
    this.setFont(size);
    const width = Math.min(pen.measureText(text).width, room * zoom, box.width);
    const wanted = x - width * (align === "left" ? 0 : align === "right" ? 1 : 0.5);
    const left = Math.max(box.x, Math.min(wanted, box.x + box.width - width));
    if (lift !== null) y += (lift * zoom + height / 2) * (y - lift * zoom - height >= box.y ? -1 : 1);
    this.setInk(PAPER, 0.88);
    pen.fillRect(left - 2, y - height / 2, width + 4, height);
    this.setInk(colour, 1);
    pen.textAlign = "left";
    pen.fillText(text, left, y, width);
  }

  /** One with a border is opaque, and keeps its colours. @param {Pixels} pixels @param {number[][]} corners @param {Look} look */
  image({ width, steps }, [[left, top], [right, bottom]], { smooth, line }) {
    const bytes = atob(steps), area = bytes.length / 4, image = new ImageData(width, area / width), { data } = image;
    for (let at = 0, value = 0; at < bytes.length; at++) {
      value = (value + bytes.charCodeAt(at)) % 256;
      data[4 * (at % area) + Math.floor(at / area)] = value;
    }
    const shades = new Map(Object.entries(line ? {} : this.colours).map(([from, to]) => [rgb(from), rgb(to)]));
    for (let at = 0; at < data.length && shades.size; at += 4) {
      const shade = shades.get((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]);
      if (shade !== undefined) data.set([shade >> 16, (shade >> 8) & 255, shade & 255], at);
    }
    const source = new OffscreenCanvas(image.width, image.height), { pen } = this;
    source.getContext("2d")?.putImageData(image, 0, 0);
    pen.save();
    pen.beginPath();
    pen.roundRect(left, top, right - left, bottom - top, line ? (right - left) / 8 : 0);
    pen.clip();
    pen.globalAlpha = 1;
    pen.imageSmoothingEnabled = Boolean(smooth);
    pen.drawImage(source, left, top, right - left, bottom - top);
    pen.restore();
    if (line) this.stroke(line);
  }
}

/** @param {string} colour  such as "#ff8000" */
function rgb(colour) {
  return parseInt(colour.slice(1), 16);
}
