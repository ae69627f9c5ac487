// A text's format, its chapters, and the listener's corrections to its sentences.

const MOST_LISTED = 1500;

const SIGNS = {
  ssml: /^\s*(<\?xml[^>]*>\s*)?<speak[\s>]/,
  jsonl: /^\s*\{\s*"text"\s*:/,
  html: /^\s*<(!doctype html|html|body|div|p|h[1-6])[\s>]/i,
  markdown: /^ {0,3}(#{1,6} |```|~~~|> |[-*+] +[^\s*-]|\|.+\|$)|\*\S[^*\n]*\*|__\S|~~\S|`[^`\n]+`|\]\(\S|<think>|【\d/m,
};

/** Pasted text has no file name to tell its format. */
export const formatOf = (text) => Object.keys(SIGNS).find((name) => SIGNS[name].test(text)) ?? "auto";

/** A sentence's key survives edits to the rest of the text. */
export function keysOf(sentences) {
  const seen = new Map();
  return sentences.map(({ text }) => {
    seen.set(text, (seen.get(text) ?? 0) + 1);
    return `${seen.get(text)} ${text}`;
  });
}

/** The stretches that are listed at a time: all of a short text, and a book chapter by chapter. */
export function chaptersOf(sentences) {
  if (sentences.length <= MOST_LISTED) return [{ title: "", from: 0, to: sentences.length }];
  const chapters = [];
  sentences.forEach(({ chapter }, index) => {
    if (chapter !== undefined || !index || index - chapters.at(-1).from === MOST_LISTED) {
      chapters.push({ title: chapter || `From sentence ${index + 1}`, from: index });
    }
    chapters.at(-1).to = index + 1;
  });
  return chapters;
}

/** What a correction applies to: the quoted speech, or else all of the sentence. */
export function directedParts({ parts = [] }) {
  const speech = parts.filter((part) => part.role === "speech");
  return speech.length ? speech : parts;
}

/** The edit that a user would make to this line of an analysis. The service does the rest. */
export function corrected(sentence, correction) {
  if (!correction) return sentence;
  const { manner, ...feeling } = correction;
  const line = { ...structuredClone(sentence), ...feeling };
  if (manner) line.parts ??= [{ role: "narration" }];
  for (const part of directedParts(line)) {
    if (manner !== undefined) part.manner = manner || null;
    if (Object.keys(feeling).length) delete part.alone;
  }
  return line;
}
