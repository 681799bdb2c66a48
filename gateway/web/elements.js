// Whatever came from a person or a tool is set as text, never as markup.

export function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}
