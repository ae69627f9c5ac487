// The mood through the text, as a map that leads to its sentences.

import { shape } from "./dom.js";

const MOST_DOTS = 40;
const SWINGS = 30; // about how many a long text's curve can show

/** A moving average, stretched to make up for what averaging takes from its height. */
function smoothed(values) {
  if (values.length <= MOST_DOTS) return values;
  const width = values.length / SWINGS;
  const means = values.map((_, centre) => {
    let [sum, total] = [0, 0];
    for (let at = Math.ceil(centre - 3 * width); at <= centre + 3 * width; at++) {
      const weight = at in values ? Math.exp(-(((at - centre) / width) ** 2)) : 0;
      sum += weight * (values[at] ?? 0);
      total += weight;
    }
    return sum / total;
  });
  const gain = Math.min(2.5, 0.9 / Math.max(...means.map(Math.abs)));
  return means.map((mean) => mean * gain);
}

export class Arc {
  #sentences = [];
  #current = 0;
  #window = shape("rect", { class: "window", height: "100%", rx: 4 });
  #cursor = shape("line", { class: "cursor", y2: "100%" });

  constructor(svg, goTo) {
    this.svg = svg;
    const lead = (index) => {
      if (this.#sentences.length) goTo(Math.max(0, Math.min(this.#sentences.length - 1, index)));
    };
    const follow = ({ buttons, clientX }) => {
      const { left, width } = svg.getBoundingClientRect();
      if (buttons === 1) lead(Math.floor(((clientX - left) / width) * this.#sentences.length));
    };
    svg.addEventListener("pointerdown", follow);
    svg.addEventListener("pointermove", follow);
    svg.addEventListener("keydown", (event) => {
      const steps = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -1e9, End: 1e9 };
      if (!(event.key in steps)) return;
      event.preventDefault();
      lead(this.#current + steps[event.key]);
    });
    new ResizeObserver(() => this.show(this.#sentences)).observe(svg);
  }

  #share = (position) => `${(100 * position) / (this.#sentences.length || 1)}%`;

  show(sentences) {
    this.#sentences = sentences;
    const { width, height } = this.svg.getBoundingClientRect();
    const step = width / sentences.length;
    const x = (index) => (index + 0.5) * step;
    const y = (valence) => height / 2 - valence * (height / 2 - 8);
    const curve = smoothed(sentences.map((each) => each.valence)).map((value, index, all) => {
      const between = x(index - 0.5);
      const lead = index ? `C${between} ${y(all[index - 1])} ${between} ${y(value)} ` : "M";
      return `${lead}${x(index)} ${y(value)}`;
    });
    const stems = sentences.map(({ emotion, valence }, index) => shape("line", {
      class: `stem ${emotion}`, x1: x(index), x2: x(index), y1: y(0), y2: y(valence),
      "stroke-width": Math.min(14, Math.max(1, step * 0.7)),
    }));
    const dots = (sentences.length > MOST_DOTS ? [] : sentences).map(({ emotion, valence }, index) =>
      shape("circle", { class: emotion, cx: x(index), cy: y(valence), r: Math.min(7, step / 2) }));
    const axis = shape("line", { class: "axis", x2: width, y1: y(0), y2: y(0) });
    const line = shape("path", { d: curve.join("") });
    this.svg.replaceChildren(this.#window, axis, ...stems, this.#cursor, line, ...dots);
    this.svg.setAttribute("aria-valuemax", sentences.length);
  }

  mark(index) {
    this.#current = index;
    const sentence = this.#sentences[index];
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, sentence ? this.#share(index + 0.5) : -9);
    this.svg.setAttribute("aria-valuenow", index + 1);
    this.svg.setAttribute("aria-valuetext", sentence ? `${sentence.emotion}: ${sentence.text}` : "");
  }

  /** Shade the sentences that the list shows, unless that is all of them. */
  frame(indices) {
    const isPart = indices.length && indices.length < this.#sentences.length;
    this.#window.setAttribute("x", this.#share(isPart ? Math.min(...indices) : 0));
    this.#window.setAttribute("width", this.#share(isPart ? indices.length : 0));
  }
}
