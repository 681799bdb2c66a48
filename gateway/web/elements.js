// Whatever came from a person or a tool is set as text, never as markup.

const SVG = "http://www.w3.org/2000/svg";
const ICONS = {
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  muted: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21M4 3l16 18",
  moon: "M19.5 14.5A8 8 0 0 1 9.5 4.5a8 8 0 1 0 10 10z",
  speaker: "M4 10v4h3l5 4V6l-5 4zM15.5 9.5a3.5 3.5 0 0 1 0 5M18 6.5a7.5 7.5 0 0 1 0 11",
  running: "M12 4a8 8 0 1 1-8 8",
  completed: "M5 12.5l4.5 4.5L19 7.5",
  failed: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  unknown: "M8.5 9a3.5 3.5 0 1 1 5 3.2c-1 .5-1.5 1.2-1.5 2.3M12 18.5v.1",
  stopped: "M7 7h10v10H7z",
  skipped: "M7 12h10",
  pending: "M12 7a5 5 0 1 0 .01 0",
  undone: "M8.5 5L4 9.5 8.5 14M4 9.5h10.5a4.75 4.75 0 0 1 0 9.5H11",
  redo: "M15.5 5L20 9.5 15.5 14M20 9.5H9.5a4.75 4.75 0 0 0 0 9.5H13",
  loop: "M19 12a7 7 0 1 1-2.5-5.4M17.5 3v4.5H13",
  pause: "M9 6v12M15 6v12",
  resume: "M8 5.5v13l10.5-6.5z",
  skip: "M6 6v12l9-6zM18 6v12",
  abort: "M7 7h10v10H7z",
  warning: "M12 4l9 16H3zM12 10.5v4M12 17.3v.1",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  folder: "M3 6h6l2 2.5h10V19H3z",
};

export const byId = (id) => document.getElementById(id);

// Children that are strings become text. Those that are false, null or undefined are left out.
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  return fill(made, ...children);
}

export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) if (child || child === 0) parent.append(child);
  return parent;
}

export function withAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

export function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { type: "button", onclick });
}

export function icon(name) {
  const svg = withAttributes(document.createElementNS(SVG, "svg"), { viewBox: "0 0 24 24", "aria-hidden": true });
  svg.classList.add("icon", `icon-${name}`);
  svg.append(withAttributes(document.createElementNS(SVG, "path"), { d: ICONS[name] }));
  return svg;
}

export function chip(text, tone) {
  return withAttributes(element("span", "chip", text), { "data-tone": tone });
}

// A keyboard can only scroll what it can focus.
export function scrolling(target, label) {
  return withAttributes(target, { tabindex: 0, role: "group", "aria-label": label });
}

// A screen reader says a live region again whenever it is written, even with the same words.
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

// A name mustn't pass for another by hiding characters, or by reversing them.
export function visible(value) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (hidden) =>
    hidden === "\n" ? "↵" : `\\u{${hidden.codePointAt(0).toString(16)}}`,
  );
}

export function inWords(name) {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ").toLowerCase();
}

export function when(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { timeStyle: "short", ...(!today && { dateStyle: "medium" }) });
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export const capitalised = (words) => words[0].toUpperCase() + words.slice(1);
