// What the synthesizer is to be sent, request by request.

import { element } from "./dom.js";

const MOST_COLOURED = 50_000;

export function coloured(request) {
  if (request.length > MOST_COLOURED) return [request];
  const parts = request.split(/(<[^>]*>|"\w+": ?)/);
  return parts.map((part, index) => (index % 2 ? element("span", { className: "tag" }, part) : part));
}

async function copy(button, pre) {
  try {
    await navigator.clipboard.writeText(pre.textContent);
    button.textContent = "Copied";
  } catch {
    // Browsers allow no copying over plain HTTP to another machine.
    getSelection().selectAllChildren(pre);
    button.textContent = "Selected: now copy it";
  }
}

export function showRequests(list, documents) {
  list.replaceChildren(...documents.map((request, index) => {
    const pre = element("pre", {}, ...coloured(request));
    const button = element("button", { type: "button", className: "copy" }, "Copy");
    button.addEventListener("click", () => copy(button, pre));
    const title = documents.length > 1 ? `Request ${index + 1} of ${documents.length}` : "One request";
    return element("li", {}, element("h3", {}, title, button), pre);
  }));
}

/** What is out of date cannot be copied. */
export function outdate(list) {
  for (const button of list.querySelectorAll(".copy")) Object.assign(button, { disabled: true, textContent: "Copy" });
}
