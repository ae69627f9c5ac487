// The controls. They start from the server's own options.

import { byId, choose } from "./dom.js";
import { dialectName, languageName } from "./wording.js";

const READING = ["lang", "from", "styles", "expressiveness", "speed"];
const WRITING = ["dialect", "voice"];
const ALL = [...READING, ...WRITING];
const SLIDERS = ["expressiveness", "speed"];

const valuesOf = (names) => Object.fromEntries(names.map((name) => [name, byId(name).value.trim()]));

export class Settings {
  #defaults;

  /** A choice is recalled unless the server has since been started with another value for it. */
  constructor(health, options, { defaults = {}, chosen = {} } = {}) {
    this.#defaults = Object.fromEntries(ALL.map((name) => [name, String(options[name] ?? "")]));
    for (const code of health.languages) choose(byId("lang"), code, languageName(code));
    for (const name of health.dialects) choose(byId("dialect"), name, dialectName(name));
    this.#set(this.#defaults, ALL);
    this.#set(chosen, ALL.filter((name) => defaults[name] === this.#defaults[name]));
    byId("dialect").addEventListener("input", ({ target }) => {
      byId("voice").value = target.value === this.#defaults.dialect ? this.#defaults.voice : "";
    });
  }

  #set(values, names) {
    for (const name of names) {
      const [control, value] = [byId(name), values[name]];
      if (SLIDERS.includes(name) && Math.round(value * 100) % 5) control.step = 0.01;
      if (!control.options) control.value = value;
      else choose(control, value, name === "lang" ? languageName(value) : value || "This server’s");
    }
    this.label();
  }

  reset = () => this.#set(this.#defaults, READING);

  label() {
    for (const name of SLIDERS) byId(`${name}-shown`).textContent = `${byId(name).valueAsNumber.toFixed(2).replace(/0$/, "")}×`;
  }

  reading = () => valuesOf(READING);

  writing = () => valuesOf(WRITING);

  toJSON = () => ({ defaults: this.#defaults, chosen: valuesOf(ALL) });
}
