// A call's exact tool and arguments.

import { element, inWords, visible } from "./elements.js";

export function argumentsView(given) {
  const entries = Object.entries(given);
  const shown = (value) => element("code", "", value === "" ? '""' : visible(value));
  const one = ([name, value]) => element("span", "argument", element("span", "aside", `${inWords(name)} `), shown(value), " ");
  return element("span", "arguments", entries.length > 0 ? entries.map(one) : element("span", "aside", "no arguments"));
}

export function toolName({ server, tool }) {
  const name = element("span", "tool", visible(tool).replaceAll("_", " "));
  return element("span", "", name, element("span", "aside", ` on ${visible(server)}`));
}
