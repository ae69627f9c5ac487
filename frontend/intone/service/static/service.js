// Calls to the service. Every text is posted as a file, so that a whole book fits.

/** The service, or a proxy before it, is away for now. */
export class Unreachable extends Error {}

async function call(path, options, request, read) {
  const given = Object.entries(options).filter(([, value]) => value !== "");
  let response;
  try {
    response = await fetch(`${path}?${new URLSearchParams(given)}`, request);
    if (response.ok) return await read(response);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Unreachable("The service does not answer.");
  }
  const { detail } = await response.json().catch(() => ({}));
  const Fault = response.status >= 502 ? Unreachable : Error;
  throw new Fault(detail ?? `The service does not answer as it should (status ${response.status}).`);
}

const json = (response) => response.json();

function post(path, { body, ...described }, options, signal, read = json) {
  const headers = { "Content-Type": "application/octet-stream" };
  return call(path, { ...options, ...described }, { method: "POST", headers, body, signal }, read);
}

export const jsonLines = (sentences) => sentences.map((each) => `${JSON.stringify(each)}\n`).join("");

/** Sentences as a source for the `jsonl` reader, which acts on what was corrected in them. */
export const edited = (sentences) =>
  ({ body: jsonLines(sentences), from: "jsonl", encoding: "utf-8", lines: false });

export const get = (path, options = {}, signal) => call(path, options, { signal }, json);

export const analyze = async (source, options, signal) =>
  (await post("analyze", source, options, signal)).sentences;

export const requests = async (sentences, options, signal) =>
  sentences.length ? (await post("ssml", edited(sentences), options, signal)).documents : [];

const WAV_HEADER = 44;

/** A whole WAV. `progress` is told how many seconds have arrived. */
export const sound = (sentences, options, signal, progress) =>
  post("audio", edited(sentences), options, signal, async (response) => {
    const reader = response.body.getReader();
    let wav = new Blob();
    let header;
    for (let piece; (piece = (await reader.read()).value); ) {
      wav = new Blob([wav, piece]);
      if (wav.size < WAV_HEADER) continue;
      header ??= new DataView(await wav.slice(0, WAV_HEADER).arrayBuffer());
      progress?.(wav.size / header.getUint32(28, true));
    }
    // A stream's header cannot know its sizes.
    header.setUint32(4, wav.size - 8, true);
    header.setUint32(40, wav.size - WAV_HEADER, true);
    return new Blob([header, wav.slice(WAV_HEADER)], { type: "audio/wav" });
  });

/** Gives each task a signal, and aborts the one before, so that no slow answer outlives a newer. */
export class Latest {
  #controller = new AbortController();

  next() {
    this.#controller.abort();
    return (this.#controller = new AbortController()).signal;
  }
}
