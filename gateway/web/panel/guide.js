// "What can I say?" Choosing a sentence only puts it in the command box.

import { get } from "../api.js";
import { button, byId, counted, element, fill, inWords, setText } from "../elements.js";

const firstSentence = (text) => text.trim().split(/(?<=\.)\s/)[0].slice(0, 200);

export function sayingButton({ say, does }, suggest) {
  return button("saying", () => suggest(say), element("span", "", say), does && element("span", "aside", does));
}

export class Guide {
  #topics = [];
  #fetched = "";

  constructor(suggest) {
    this.suggest = suggest;
    byId("search").oninput = () => this.#draw();
  }

  async refresh() {
    const guide = await get("v1/tools");
    if (this.#fetched === (this.#fetched = JSON.stringify(guide))) return;
    const servers = [...new Set(guide.tools.map((tool) => tool.server))];
    const byServer = servers.map((server) => ({
      title: { workspace: "Files and programs", session: "Names of your own", workflow: "Your workflows" }[server] ?? server,
      sayings: guide.tools
        .filter((tool) => tool.server === server)
        .flatMap(({ name, description, examples }) =>
          (examples.length > 0 ? examples : [inWords(name)]).map((say) => ({
            say,
            does: firstSentence(description),
            also: `${server} ${name} ${description}`,
          })),
        ),
    }));
    this.#topics = [...guide.topics, ...byServer];
    this.#draw();
  }

  #draw() {
    const wanted = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = this.#topics
      .map(({ title, sayings }) => {
        const text = ({ say, does, also = "" }) => `${title} ${say} ${does} ${also}`.toLowerCase();
        return { title, sayings: sayings.filter((saying) => wanted.every((word) => text(saying).includes(word))) };
      })
      .filter(({ sayings }) => sayings.length > 0);
    const count = found.reduce((sum, { sayings }) => sum + sayings.length, 0);
    setText(byId("found"), wanted.length === 0 ? "" : count ? `${counted(count, "sentence")} found.` : "Nothing mentions that.");
    const item = (saying) => element("li", "", sayingButton(saying, this.suggest));
    fill(byId("sayings"), found.flatMap(({ title, sayings }) => [element("h3", "", title), element("ul", "", sayings.map(item))]));
  }
}
