// The list of sentences.

import { element, fromTemplate } from "./dom.js";
import { directedParts } from "./script.js";
import { EMOTIONS, departures, languageName, strength } from "./wording.js";

const LEAST_PULL = 0.08;
const LEAST_SHARE = 0.4; // of the strongest word's
const SENTIMENTS = ["positive", "negative", "neutral"];

function spoken({ text, parts }, words) {
  const characters = Array.from(text); // offsets count code points
  const between = (from, to) => characters.slice(from, to).join("");
  const least = Math.max(LEAST_PULL, ...words.map((word) => LEAST_SHARE * Math.abs(word.contribution)));
  return (parts ?? [{ from: 0, to: characters.length }]).flatMap(({ from, to, role, manner }) => {
    const part = element("span", { className: [role, manner].filter(Boolean).join(" ") });
    let position = from;
    for (const { offset, text, contribution } of words) {
      const end = offset + Array.from(text).length;
      if (Math.abs(contribution) < least || offset < position || end > to) continue;
      const className = contribution > 0 ? "lifts" : "lowers";
      part.append(between(position, offset), element("mark", { className }, between(offset, end)));
      position = end;
    }
    const rest = between(position, to);
    part.append(rest.trimEnd());
    return [part, rest.slice(rest.trimEnd().length)];
  });
}

function facts(sentence, { isJudged, isCorrected, controls, dialect }) {
  const { lang, label, emotion, intensity, urgency, prosody, parts = [] } = sentence;
  const manner = directedParts(sentence).find((part) => part.manner)?.manner;
  const roles = parts.some((part) => part.role === "speech") ? new Set(parts.map((part) => part.role)) : [];
  const said = [
    languageName(lang),
    [...roles].sort().reverse().join(" and "),
    !SENTIMENTS.includes(label) && label,
    emotion !== "neutral" && `${strength(intensity)} ${emotion}`,
    urgency > 0.5 && "urgent",
    { whisper: "whispered", shout: "shouted" }[manner],
  ];
  const delivery = departures(prosody).flatMap(({ control, word, figure }) => [
    ", ",
    !controls || controls.includes(control)
      ? element("span", { title: figure }, word)
      : element("s", { title: `${figure}, which ${dialect} does not carry` }, word),
  ]);
  const plain = isJudged || isCorrected ? "read plainly" : `read flat: intone has no model of feelings for ${said[0]}`;
  return [
    ...said.filter(Boolean).map((each) => element("span", {}, each)),
    element("span", {}, ...(delivery.length ? delivery.slice(1) : [plain])),
    isCorrected ? element("b", {}, "your choice") : "",
  ];
}

export class Sentences {
  #sentences = [];
  #inView = new Set();
  #words = new Map(); // by sentence, as far as they have been asked for

  /** `on` has `play(index)`, `edit(index)` and `view(indices)`. */
  constructor(list, on) {
    this.list = list;
    list.addEventListener("click", ({ target }) => {
      const index = target.closest("li")?.index;
      if (target.matches(".from-here")) on.play(index);
      else if (target.closest(".feeling, .spoken") && getSelection().isCollapsed) on.edit(index);
    });
    this.watcher = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) this.#inView[isIntersecting ? "add" : "delete"](target);
      on.view(this.inView());
    }, { root: list });
  }

  inView = () => [...this.#inView].filter((row) => row.isConnected).map((row) => row.index).sort((a, b) => a - b);

  #key = (index) => `${this.#sentences[index].lang} ${this.#sentences[index].text}`;

  /** Rows are filled anew but kept, and with them the focus and the place. */
  show(sentences, about) {
    this.#sentences = sentences;
    const rows = [...this.list.children];
    for (const row of rows.splice(sentences.length)) {
      this.watcher.unobserve(row);
      row.remove();
    }
    sentences.forEach((sentence, index) => {
      const row = rows[index] ?? this.#newRow(index);
      const context = about(sentence, index);
      const drawn = JSON.stringify([sentence, context]);
      if (row.drawn === drawn) return;
      row.drawn = drawn;
      row.className = sentence.emotion;
      row.isExplained = sentence.emotion !== "neutral" && !context.isCorrected;
      row.querySelector(".feeling").textContent =
        context.isJudged || context.isCorrected ? EMOTIONS[sentence.emotion] : "Not judged";
      row.querySelector(".facts").replaceChildren(...facts(sentence, context));
      this.#write(index, row);
    });
  }

  #newRow(index) {
    const row = this.list.appendChild(Object.assign(fromTemplate("row"), { index }));
    this.watcher.observe(row);
    return row;
  }

  #write(index, row = this.list.children[index]) {
    const line = row.querySelector(".spoken");
    line.lang = this.#sentences[index].lang;
    const words = (row.isExplained && this.#words.get(this.#key(index))) || [];
    line.replaceChildren(...spoken(this.#sentences[index], words));
  }

  /** Finding the words behind a feeling is slow, so only the sentences in view get them. */
  async explain(wordsOf, signal) {
    for (const index of this.inView()) {
      if (!this.list.children[index].isExplained) continue;
      const key = this.#key(index);
      if (!this.#words.has(key)) this.#words.set(key, await wordsOf(this.#sentences[index], signal));
      signal.throwIfAborted();
      this.#write(index);
    }
  }

  mark(index) {
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.list.children[index]?.setAttribute("aria-current", true);
  }

  /** Only the list scrolls, so that a listener who is elsewhere on the page stays there. */
  reveal(index) {
    const [row, list] = [this.list.children[index], this.list].map((each) => each.getBoundingClientRect());
    if (row.top < list.top || row.bottom > list.bottom) {
      this.list.scrollTop += row.top - list.top - Math.max(0, (list.height - row.height) / 4);
    }
  }
}
