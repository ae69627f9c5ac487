import { showArc, showSentences, showSsml } from "./views.js";

const byId = (id) => document.getElementById(id);
const [problem, player] = [byId("problem"), byId("player")];
const playButtons = [byId("play-flat"), byId("play-expressive")];

const settings = () => ({
  text: byId("text").value.toWellFormed?.() ?? byId("text").value,
  lang: byId("lang").value,
  from: byId("from").value,
  expressiveness: byId("expressiveness").valueAsNumber,
});

async function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

function complain(error) {
  if (error.name === "AbortError") return;
  problem.textContent = error instanceof TypeError ? "The service does not answer." : error.message;
}

let updating = new AbortController();

async function update() {
  updating.abort(); // a slow answer must not overwrite a newer one
  const { signal } = (updating = new AbortController());
  const ask = async (path, extra) => (await post(path, { ...settings(), ...extra }, signal)).json();
  const [analysis, ssml] = await Promise.allSettled([
    ask("analyze", { words: true }),
    ask("ssml", { dialect: byId("dialect").value }),
  ]);
  if (signal.aborted) return;
  const sentences = analysis.value?.sentences ?? [];
  showSentences(byId("sentences"), byId("summary"), sentences);
  showArc(byId("arc"), sentences);
  showSsml(byId("ssml"), ssml.value?.documents ?? []);
  byId("copy").textContent = "Copy";
  problem.textContent = "";
  if (analysis.reason ?? ssml.reason) complain(analysis.reason ?? ssml.reason);
}

let speaking = new AbortController();

function stop() {
  speaking.abort();
  player.pause();
  for (const button of playButtons) {
    button.setAttribute("aria-pressed", false);
    button.removeAttribute("aria-busy");
  }
}

async function play(button, overrides) {
  const wasPlaying = button.getAttribute("aria-pressed") === "true";
  stop();
  if (wasPlaying) return;
  const { signal } = (speaking = new AbortController());
  button.setAttribute("aria-pressed", true);
  button.setAttribute("aria-busy", true);
  try {
    const wav = await (await post("audio", { ...settings(), ...overrides }, signal)).blob();
    URL.revokeObjectURL(player.src);
    player.src = URL.createObjectURL(wav);
    button.removeAttribute("aria-busy");
    await player.play();
  } catch (error) {
    if (signal.aborted) return;
    stop();
    complain(error);
  }
}

async function copy() {
  getSelection().selectAllChildren(byId("ssml"));
  if (!navigator.clipboard) return; // plain HTTP to another machine: the selection has to do
  await navigator.clipboard.writeText(byId("ssml").textContent);
  byId("copy").textContent = "Copied";
}

async function start() {
  const health = await (await fetch("health")).json();
  byId("lang").append(...health.languages.map((code) => new Option(code)));
  byId("dialect").append(...health.dialects.map((name) => new Option(name)));
  byId("dialect").value = health.dialect;
  let timer;
  document.querySelector("main").addEventListener("input", () => {
    byId("amount").textContent = byId("expressiveness").valueAsNumber.toFixed(1);
    clearTimeout(timer);
    timer = setTimeout(update, 150);
  });
  playButtons[0].addEventListener("click", () => play(playButtons[0], { expressiveness: 0 }));
  playButtons[1].addEventListener("click", () => play(playButtons[1], {}));
  player.addEventListener("ended", stop);
  byId("copy").addEventListener("click", () => copy().catch(complain));
  await update();
}

start().catch(complain);
