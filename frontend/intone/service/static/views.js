// Draws the service's answers. Users' text only ever becomes text nodes, never markup.

const MOST_SENTENCES = 300;
const LEAST_FEELING = 0.45;
const LEAST_PULL = 0.08;
const LEAST_SHARE = 0.3;

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

const signed = (value, digits) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);
const percent = (factor) => `${Math.round(factor * 100)}%`;
const tone = ({ label }) => ({ positive: "up", negative: "down" })[label] ?? "plain";

function colouredWords({ text, words, lang }) {
  const characters = Array.from(text); // offsets count code points
  const strongest = Math.max(0, ...words.map((word) => Math.abs(word.contribution)));
  const line = element("p", "spoken");
  line.lang = lang;
  let position = 0;
  for (const word of words) {
    // The two can differ: "good" is a pleasant word that pulls "not good" down.
    const felt = Math.abs(word.valence) >= LEAST_FEELING;
    const drives = Math.abs(word.contribution) >= Math.max(LEAST_PULL, LEAST_SHARE * strongest);
    if (!felt && !drives) continue;
    const end = word.offset + Array.from(word.text).length;
    const shown = characters.slice(word.offset, end).join("");
    const mark = element("mark", felt ? (word.valence > 0 ? "up" : "down") : "plain", shown);
    if (drives) mark.classList.add(word.contribution > 0 ? "lifts" : "lowers");
    mark.style.setProperty("--feeling", felt ? Math.abs(word.valence) : 0);
    mark.title = `valence ${signed(word.valence, 2)}; moves the sentence by ${signed(word.contribution, 2)}`;
    line.append(characters.slice(position, word.offset).join(""), mark);
    position = end;
  }
  line.append(characters.slice(position).join(""));
  return line;
}

function facts({ label, confidence, valence, prosody }) {
  const { pitch_st: pitch, rate, volume_db: volume, range } = prosody;
  const flat = !pitch && !volume && rate === 1 && range === 1;
  const delivery = flat
    ? ["read plainly"]
    : [`pitch ${signed(pitch, 1)} st`, `rate ${percent(rate)}`, `volume ${signed(volume, 1)} dB`];
  const rest = [`valence ${signed(valence, 2)}`, ...delivery].map((each) => element("span", "", each));
  return element("p", "facts", element("b", "", `${label} ${percent(confidence)}`), ...rest);
}

export function showSentences(list, summary, sentences) {
  const shown = sentences.slice(0, MOST_SENTENCES);
  list.replaceChildren(...shown.map((each) => element("li", tone(each), colouredWords(each), facts(each))));
  const count = `${sentences.length} sentence${sentences.length === 1 ? "" : "s"}`;
  summary.textContent = shown.length < sentences.length ? `The first ${shown.length} of ${count}` : count;
}

export function showArc(svg, sentences) {
  const [left, right, middle, reach] = [44, 584, 78, 70];
  const count = sentences.length;
  const x = (index) => left + (right - left) * (count > 1 ? index / (count - 1) : 0.5);
  const y = (value) => middle - reach * value;
  const points = (value) => sentences.map((each, index) => `${x(index)},${y(value(each))}`).join(" ");
  const valences = points((each) => each.valence);
  const parts = [1, 0, -1].flatMap((level) => [
    shape("line", { x1: 28, x2: 600, y1: y(level), y2: y(level) }),
    shape("text", { x: 11, y: y(level) }, level ? signed(level, 0) : "0"),
  ]);
  const area = `${x(0)},${middle} ${valences} ${x(count - 1)},${middle}`;
  for (const [side, top] of [["up", 0], ["down", middle]]) {
    parts.push(
      shape("clipPath", { id: `${side}-half` }, shape("rect", { y: top, width: 600, height: middle })),
      shape("polygon", { class: side, points: area, "clip-path": `url(#${side}-half)` }),
    );
  }
  parts.push(
    shape("polyline", { class: "arousal", points: points((each) => each.arousal) }),
    shape("polyline", { class: "valence", points: valences }),
  );
  const step = Math.ceil(count / 20);
  sentences.forEach((each, index) => {
    const dot = { class: tone(each), cx: x(index), cy: y(each.valence), r: 6 };
    if (count <= 60) parts.push(shape("circle", dot, shape("title", {}, each.text)));
    if (index % step === 0) parts.push(shape("text", { x: x(index), y: 163 }, index + 1));
  });
  svg.replaceChildren(...parts);
  const course = sentences.slice(0, 20).map((each) => signed(each.valence, 1));
  svg.setAttribute("aria-label", `Emotional arc. Valence by sentence: ${course.join(", ") || "none"}`);
}

export function showSsml(pre, documents) {
  const parts = documents.join("\n").split(/(<[^>]*>)/);
  const coloured = (part, index) => (index % 2 ? element("span", "tag", part) : part);
  pre.replaceChildren(...(parts.length < 5000 ? parts.map(coloured) : [parts.join("")]));
}
