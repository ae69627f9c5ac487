// The service's terms, in words that a newcomer knows.

export const EMOTIONS = {
  neutral: "Neutral", joy: "Joy", sadness: "Sadness", anger: "Anger",
  fear: "Fear", surprise: "Surprise", disgust: "Disgust",
};
export const MANNERS = { "": "Normal", whisper: "Whisper", shout: "Shout" };

const DIALECTS = {
  w3c: "Standard SSML", "w3c-1.0": "Standard SSML 1.0", alexa: "Alexa", azure: "Azure",
  cartesia: "Cartesia", elevenlabs: "ElevenLabs", "elevenlabs-v2": "ElevenLabs v2",
  espeak: "eSpeak NG", fish: "Fish Audio", gemini: "Gemini", google: "Google Cloud",
  inworld: "Inworld", marytts: "MaryTTS", plain: "Plain text", polly: "Amazon Polly",
  "polly-neural": "Amazon Polly neural",
};
export const dialectName = (name) => DIALECTS[name] ?? name;

const languageNames = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" });

export function languageName(tag) {
  try {
    return languageNames.of(tag);
  } catch {
    return tag;
  }
}

export const listed = (words, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(words);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const CONTROLS = { emotion: "named emotions", pitch: "pitch", rate: "speed", volume: "loudness", range: "melody" };

export function whatItGets(controls) {
  const named = (has) => Object.keys(CONTROLS).filter((each) => controls.includes(each) === has);
  const [gets, lacks] = [true, false].map((has) => named(has).map((each) => CONTROLS[each]));
  if (!gets.length) return "It gets the words, but no feeling.";
  if (controls.includes("whisper")) gets.push("whispers");
  const but = lacks.length ? `, but no ${listed(lacks, "disjunction")}` : "";
  return `It gets ${listed(gets)}${but}.`;
}

/** How a delivery departs from the voice's own: each control, in a word and as a figure. */
export function departures({ pitch_st: pitch, rate, volume_db: volume, range }) {
  const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(1);
  const percent = (factor) => `${Math.round(factor * 100)}%`;
  return [
    ["pitch", pitch, "higher", "lower", `${signed(pitch)} semitones`],
    ["rate", rate - 1, "faster", "slower", percent(rate)],
    ["volume", volume, "louder", "softer", `${signed(volume)} decibels`],
    ["range", range - 1, "livelier", "flatter", percent(range)],
  ]
    .filter(([, change]) => change)
    .map(([control, change, more, less, figure]) =>
      ({ control, word: change > 0 ? more : less, figure: `${CONTROLS[control]} ${figure}` }));
}

export const strength = (intensity) => (intensity < 0.4 ? "mild" : intensity < 0.75 ? "clear" : "strong");
