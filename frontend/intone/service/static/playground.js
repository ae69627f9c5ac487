// Joins the page's parts: a text is read, corrected, written for a synthesizer, and heard.

import { Arc } from "./arc.js";
import { byId, download } from "./dom.js";
import { Editor } from "./editor.js";
import { recall, recallFile, remember, rememberFile } from "./memory.js";
import { Player } from "./player.js";
import { outdate, showRequests } from "./requests.js";
import { chaptersOf, corrected, formatOf, keysOf } from "./script.js";
import { Sentences } from "./sentences.js";
import * as service from "./service.js";
import { Settings } from "./settings.js";
import { counted, dialectName, whatItGets } from "./wording.js";

const SAMPLE = [
  "The letter arrived on Tuesday.",
  "“We won, we really won!” cried Mara.",
  "That night the storm destroyed the house, and we lost everything.",
  "“I’m so scared,” she whispered.",
  "“How dare you turn us away!” Father shouted.",
  "Then the neighbours came, and their kindness filled us with joy.",
].join(" ");
const TYPING_MS = 150;
const RETRY_MS = 2000;
const NOTHING = { sentences: [], keys: [], documents: [], note: "" };

const work = { text: SAMPLE, corrections: {}, chapter: 0, ...recall() };
let file = null; // in place of the text
let health;
let reading = {}; // the whole text, as the service read it
let shown = NOTHING; // one chapter, as corrected
let current = 0;
let timer;
let previews = false; // the open sentence is heard once its correction has arrived
let afterUpdate = null;
const [updates, explanations, ownRequests, savings] = [0, 1, 2, 3].map(() => new service.Latest());

const arc = new Arc(byId("arc"), (index) => {
  if (player.state === "paused") player.stop();
  if (player.state === "stopped") goTo(index);
  else if (index !== current) player.play(index, player.isFlat);
});
const list = new Sentences(byId("sentences"), {
  play: (index) => whenFresh(() => (index === current ? player.toggle(index, false) : player.play(index))),
  edit,
  view: (indices) => {
    arc.frame(indices);
    explain();
  },
});
const editor = new Editor(correct);
const player = new Player(byId("player"), {
  count: () => shown.sentences.length,
  sound: (index, isFlat, signal, isFirst) => {
    // The pause before a paragraph would only delay the start.
    const sentence = { ...shown.sentences[index], ...(isFirst && { follows: "utterance" }) };
    return service.sound([sentence], { ...work.settings.reading(), ...(isFlat && { expressiveness: 0 }) }, signal);
  },
  reached: goTo,
  changed: showPlayer,
  failed: interrupted,
});

function goTo(index, reveals = true) {
  current = index;
  list.mark(index);
  arc.mark(index);
  if (reveals) list.reveal(index);
}

function showPlayer() {
  const { isHeard } = player;
  byId("stage").classList.toggle("heard", isHeard);
  for (const [id, isFlat, title] of [["play", false, "Play"], ["play-flat", true, "Play flat"]]) {
    const isOwn = isHeard && player.isFlat === isFlat;
    byId(id).textContent = isOwn ? "Pause" : title;
    byId(id).dataset.state = isOwn ? player.state : "";
  }
}

function edit(index) {
  editor.openIn(index === editor.index ? null : list.list.children[index]);
  if (player.state === "stopped") goTo(index);
  showEditor();
}

async function showEditor() {
  const [signal, { index }] = [ownRequests.next(), editor];
  if (index === undefined) return;
  const [sentence, { settings }] = [shown.sentences[index], work];
  editor.show(sentence, shown.keys[index] in work.corrections);
  const options = { ...settings.reading(), ...settings.writing(), fragments: true };
  const documents = await service.requests([sentence], options, signal).catch(() => []);
  if (!signal.aborted) editor.showRequest(`As ${dialectName(options.dialect)} gets it:`, documents);
}

function correct(change) {
  const key = shown.keys[editor.index];
  const correction = { ...work.corrections[key], ...change };
  if (change?.emotion) delete correction.intensity;
  if (change) work.corrections[key] = correction;
  else delete work.corrections[key];
  previews = health.audio;
  changed();
}

function explain() {
  const wordsOf = async (sentence, signal) =>
    (await service.analyze(service.edited([sentence]), { words: true }, signal))[0]?.words ?? [];
  list.explain(wordsOf, explanations.next()).catch(() => {}); // the sentences stand without them
}

function source() {
  const { from } = work.settings.reading();
  if (file) return { body: file, name: file.name, from: "auto" };
  return { body: work.text, encoding: "utf-8", from: from === "auto" ? formatOf(work.text) : from };
}

/** The text is read again only if it, or the way to read it, has changed. */
async function read(signal) {
  const [asked, options] = [source(), work.settings.reading()];
  const settings = JSON.stringify(options);
  if (reading.body === asked.body && reading.settings === settings) return;
  const sentences = await service.analyze(asked, { ...options, spell_out: false }, signal);
  reading = { ...asked, settings, sentences, keys: keysOf(sentences), chapters: chaptersOf(sentences) };
}

async function withCorrections(from, to, signal) {
  const [sentences, keys] = [reading.sentences.slice(from, to), reading.keys.slice(from, to)];
  if (!keys.some((key) => key in work.corrections)) return { sentences, keys };
  const lines = sentences.map((each, index) => corrected(each, work.corrections[keys[index]]));
  const options = { ...work.settings.reading(), spell_out: false };
  return { keys, sentences: await service.analyze(service.edited(lines), options, signal) };
}

/** A synthesizer that cannot take the text leaves the rest of the page working. */
async function written(sentences, signal) {
  const [asked, writing] = [work.settings.reading(), work.settings.writing()];
  try {
    const { controls, extension } = await service.get("options", writing, signal);
    const documents = await service.requests(sentences, { ...asked, ...writing }, signal);
    return { controls, extension, documents, note: whatItGets(controls) };
  } catch (error) {
    if (signal.aborted || error instanceof service.Unreachable) throw error;
    return { documents: [], note: error.message };
  }
}

function showAll() {
  showSource();
  showSentences();
  showRequests(byId("requests"), shown.documents);
  byId("gets").textContent = shown.note;
  byId("gets").classList.toggle("refused", !shown.controls);
}

function showSentences() {
  const { sentences, keys, controls } = shown;
  const dialect = dialectName(work.settings.writing().dialect);
  list.show(sentences, ({ lang }, index) => ({
    isJudged: health.languages.includes(lang.split("-")[0]),
    isCorrected: keys[index] in work.corrections,
    controls,
    dialect,
  }));
  arc.show(sentences);
  arc.frame(list.inView());
  goTo(current < sentences.length ? current : 0, false);
  byId("summary").textContent = counted(sentences.length, "sentence");
  explain();
  showEditor();
}

function showSource() {
  const { chapters = [], from } = reading;
  byId("chapter").replaceChildren(...chapters.map(({ title }) => new Option(title)));
  byId("chapter").selectedIndex = work.chapter;
  byId("chapter").hidden = chapters.length < 2;
  const isGuessed = from && from !== "auto" && byId("from").value === "auto";
  const format = isGuessed && byId("from").querySelector(`[value=${from}]`).text;
  byId("reading").textContent = format ? `Format detected: ${format}. Its marks are not spoken.` : "";
}

/** Nothing that is out of date can be copied or saved. */
function setState(state) {
  document.body.dataset.state = state;
  byId("state").textContent = { busy: "Updating…", stale: "Out of date", fresh: "" }[state];
  if (state !== "fresh") outdate(byId("requests"));
  const hasResult = state === "fresh" && shown.sentences.length > 0;
  byId("save-analysis").disabled = !hasResult;
  byId("save-requests").disabled = !hasResult || !shown.documents.length;
  byId("save-sound").disabled = !hasResult || !health.audio;
  for (const id of ["play", "play-flat"]) byId(id).disabled = !health?.audio || (state !== "busy" && !hasResult);
}

function complain(error) {
  if (error.name !== "AbortError") byId("problem").textContent = error.message;
}

async function update() {
  const signal = updates.next();
  let hasRead = false;
  try {
    await read(signal);
    hasRead = true;
    if (work.chapter >= reading.chapters.length) work.chapter = 0;
    const { from, to } = reading.chapters[work.chapter];
    const chapter = await withCorrections(from, to, signal);
    shown = { ...chapter, ...(await written(chapter.sentences, signal)) };
    showAll();
    byId("problem").textContent = health.audio ? "" : "This server has no speech engine: install eSpeak NG to listen.";
    setState("fresh");
    if (previews && editor.index !== undefined) player.play(editor.index, false, editor.index + 1);
    afterUpdate?.();
  } catch (error) {
    if (signal.aborted) return;
    if (!hasRead && !(error instanceof service.Unreachable)) forget();
    fail(error, update);
  }
  [previews, afterUpdate] = [false, null];
}

/** The last text's sentences must not pass for those of one that cannot be read. */
function forget() {
  [reading, shown] = [{}, NOTHING];
  showAll();
}

function fail(error, retry) {
  setState("stale");
  complain(error);
  if (!(error instanceof service.Unreachable)) return;
  byId("problem").append(" Your work is kept, and the page keeps trying.");
  clearTimeout(timer);
  timer = setTimeout(retry, RETRY_MS);
}

function interrupted(error) {
  if (error instanceof service.Unreachable) fail(error, update);
  else complain(error);
}

function changed() {
  player.stop();
  refresh();
}

/** A reading goes on from its sentence, in the new way. */
function redirected() {
  if (player.isHeard) afterUpdate = () => player.play(current, player.isFlat);
  changed();
}

function refresh() {
  updates.next();
  explanations.next();
  work.settings.label();
  remember(work);
  setState("busy");
  clearTimeout(timer);
  timer = setTimeout(update, TYPING_MS);
}

/** Play may be pressed while what was just pasted is still being read. */
function whenFresh(action) {
  if (!health.audio) return;
  if (document.body.dataset.state === "busy") afterUpdate = action;
  if (document.body.dataset.state !== "fresh") return;
  byId("problem").textContent = "";
  action();
}

function show(opened) {
  file = opened;
  byId("text").hidden = byId("from").disabled = Boolean(file);
  byId("opened").hidden = !file;
  byId("file-name").textContent = file?.name ?? "";
}

function startAt(chapter) {
  work.chapter = chapter;
  editor.openIn(null);
  current = list.list.scrollTop = 0;
  changed();
}

async function open(chosen) {
  if (chosen?.size > health.file_bytes) {
    throw new Error(`${chosen.name} is over this service’s limit of ${counted(health.file_bytes, "byte")}.`);
  }
  // A copy, since a browser refuses to read a file again once it has changed on disk.
  show(chosen && new File([await chosen.arrayBuffer()], chosen.name));
  await rememberFile(file);
  startAt(0);
}

function saveAs(extension, content, isChapter = true) {
  const chapter = isChapter && reading.chapters.length > 1 ? `-${work.chapter + 1}` : "";
  download(`${file?.name.replace(/\.\w+$/, "") ?? "intone"}${chapter}${extension}`, content);
}

async function saveAnalysis() {
  const { sentences } = await withCorrections(0, reading.sentences.length);
  saveAs(".analysis.jsonl", service.jsonLines(sentences), false);
}

async function saveSound({ currentTarget: button }) {
  const signal = savings.next();
  if (button.ariaBusy === "true") return;
  const progress = (seconds) => (button.textContent = `Cancel (${Math.round(seconds)} s made)`);
  button.ariaBusy = true;
  try {
    saveAs(".wav", await service.sound(shown.sentences, work.settings.reading(), signal, progress));
  } finally {
    Object.assign(button, { ariaBusy: false, textContent: "Sound" });
  }
}

function listen() {
  const on = (id, type, action) => byId(id).addEventListener(type, async (event) => {
    try {
      await action(event);
    } catch (error) {
      interrupted(error);
    }
  });
  on("text", "input", ({ target }) => {
    work.text = target.value;
    current = 0;
    editor.openIn(null);
    changed();
  });
  on("settings", "input", redirected);
  on("result", "input", refresh);
  on("defaults", "click", () => {
    work.settings.reset();
    redirected();
  });
  on("chapter", "input", ({ target }) => startAt(target.selectedIndex));
  on("open", "click", () => byId("file").click());
  on("file", "change", ({ target }) => target.files[0] && open(target.files[0]).finally(() => (target.value = "")));
  on("close", "click", () => open(null));
  on("source", "dragover", (event) => event.preventDefault());
  on("source", "drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    return open(event.dataTransfer.files[0]);
  });
  on("play", "click", () => whenFresh(() => player.toggle(current, false)));
  on("play-flat", "click", () => whenFresh(() => player.toggle(current, true)));
  on("save-requests", "click", () => saveAs(shown.extension, `${shown.documents.join("\n")}\n`));
  on("save-analysis", "click", saveAnalysis);
  on("save-sound", "click", saveSound);
}

async function start() {
  let options;
  try {
    [health, { options }] = await Promise.all([service.get("health"), service.get("options")]);
  } catch (error) {
    return fail(error, start);
  }
  show(await recallFile());
  work.settings = new Settings(health, options, work.settings);
  work.text = byId("text").value;
  listen();
  await update();
}

byId("text").value = work.text;
setState("busy");
start();
