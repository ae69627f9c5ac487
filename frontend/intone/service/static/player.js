// Plays sentence after sentence, each fetched while the one before is heard.

import { Latest } from "./service.js";

const AHEAD = 2;

export class Player {
  state = "stopped"; // or waiting, playing, paused
  isFlat = false;
  #latest = new Latest();

  /** `script` has `count()`, `sound(index, isFlat, signal, isFirst)`, `reached(index, reveals)`,
   * `changed()` and `failed(error)`. */
  constructor(audio, script) {
    Object.assign(this, { audio, script });
  }

  get isHeard() {
    return this.state === "playing" || this.state === "waiting";
  }

  #become(state) {
    this.state = state;
    this.script.changed();
  }

  stop() {
    this.#latest.next();
    this.audio.pause();
    this.#become("stopped");
  }

  /** Pause, go on, or else start at that sentence. */
  toggle(index, isFlat) {
    if (this.state === "stopped" || isFlat !== this.isFlat) return this.play(index, isFlat);
    if (this.state === "waiting") return this.stop();
    const resumes = this.state === "paused";
    if (resumes) this.#resume();
    else this.audio.pause();
    this.#become(resumes ? "playing" : "paused");
  }

  #resume() {
    this.audio.play().catch((error) => error.name === "AbortError" || this.#fail(error));
  }

  #fail(error) {
    this.stop();
    this.script.failed(error);
  }

  async play(first, isFlat = false, end = this.script.count()) {
    const signal = this.#latest.next();
    this.isFlat = isFlat;
    this.audio.pause();
    this.audio.removeAttribute("src");
    this.audio.load(); // phones let an element play later only if a tap has loaded it
    const sounds = new Map();
    const ask = (index) => {
      if (index >= end || sounds.has(index)) return;
      sounds.set(index, this.script.sound(index, isFlat, signal, index === first));
      sounds.get(index).catch(() => {}); // its turn will tell
    };
    try {
      this.#become("waiting");
      for (let index = first; index < end; index++) {
        this.script.reached(index);
        ask(index);
        const wav = await sounds.get(index);
        signal.throwIfAborted();
        sounds.delete(index);
        for (let ahead = 1; ahead <= AHEAD; ahead++) ask(index + ahead);
        await this.#hear(wav, signal);
      }
      this.stop();
      if (end - first > 1) this.script.reached(0, false);
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  #hear(wav, signal) {
    URL.revokeObjectURL(this.audio.src);
    this.audio.src = URL.createObjectURL(wav);
    if (this.state !== "paused") {
      this.#resume();
      this.#become("playing");
    }
    return new Promise((resolve, reject) => {
      this.audio.onended = resolve;
      signal.onabort = () => reject(signal.reason);
    });
  }
}
