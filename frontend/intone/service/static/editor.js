// The choice of a sentence's emotion and manner. It opens inside that sentence's row.

import { element, fromTemplate } from "./dom.js";
import { coloured } from "./requests.js";
import { directedParts } from "./script.js";
import { EMOTIONS, MANNERS } from "./wording.js";

const pills = (name, choices) => Object.entries(choices).map(([value, title]) =>
  element("label", { className: name === "emotion" ? value : "" },
    element("input", { type: "radio", name, value }), title));

export class Editor {
  form = fromTemplate("editor-template");

  /** `correct` is given a change to the open sentence, or null to undo all of them. */
  constructor(correct) {
    this.#part("emotions").append(...pills("emotion", EMOTIONS));
    this.#part("manners").append(...pills("manner", MANNERS));
    this.#part("undo").addEventListener("click", () => correct(null));
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", ({ target: { name, type, value } }) =>
      correct({ [name]: type === "range" ? Number(value) : value }));
  }

  #part = (id) => this.form.querySelector(`#${id}`);

  /** Of the open sentence, if there is one. */
  get index() {
    return this.form.isConnected ? this.form.parentElement.index : undefined;
  }

  openIn(row) {
    this.form.parentElement?.querySelector(".feeling").setAttribute("aria-expanded", false);
    this.form.remove();
    row?.append(this.form);
    row?.querySelector(".feeling").setAttribute("aria-expanded", true);
    this.showRequest("", []);
  }

  show(sentence, isCorrected) {
    const { emotion, manner, intensity } = this.form.elements;
    emotion.value = sentence.emotion;
    manner.value = directedParts(sentence).find((part) => part.manner)?.manner ?? "";
    intensity.value = sentence.intensity;
    intensity.disabled = sentence.emotion === "neutral";
    this.#part("undo").disabled = !isCorrected;
  }

  showRequest(title, documents) {
    this.#part("own-title").textContent = title;
    this.#part("own-request").replaceChildren(...coloured(documents.join("\n")));
  }
}
