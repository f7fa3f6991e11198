// Building elements. Children that are strings stay text, so no name can become markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, ...content) => filled(document.createElement(tag), ...content);

export const svg = (tag, ...content) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...content);

function filled(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter(Boolean));
  return element;
}

export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

export const isTyping = (event) => event.target.matches("input, select");

let fading;

/** A passing message, such as why an edit was not taken. */
export function say(text) {
  const message = byId("message");
  Object.assign(message, { textContent: sentence(text), hidden: false });
  clearTimeout(fading);
  fading = setTimeout(() => (message.hidden = true), 4000);
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1);

export const plural = (count, name) =>
  `${count.toLocaleString("en")} ${name}${count === 1 ? "" : "s"}`;
