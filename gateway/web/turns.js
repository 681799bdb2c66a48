// Draws the conversation.

import { confirmationCard } from "./confirmation.js";
import { element } from "./elements.js";

const MOST_ROWS = 200;

function describe(result) {
  if (typeof result.content === "string") return result.content;
  if (Array.isArray(result.paths) && !result.matches) return result.paths.join("\n");
  return JSON.stringify(result, null, 2);
}

export class Turns {
  #latest = null;
  #byChain = new Map();

  constructor(list, reply) {
    Object.assign(this, { list, reply });
  }

  show(event) {
    if (event.type === "transcript") this.#begin(event.text);
    if (event.type === "chain_started") this.#start(event);
    if (event.type === "narration") this.#say(event);
    if (event.step) this.#drawStep(event.chainId, { ...event.step, result: event.intermediateResult });
    if (event.confirmation) this.#ask(event.confirmation);
    if (event.type === "turn_result") event.steps.forEach((step) => this.#drawStep(event.chainId, step));
    this.list.lastElementChild?.scrollIntoView({ block: "end" });
  }

  #begin(transcript) {
    this.list.querySelector(".confirmation")?.remove();
    this.#latest = element("li", "turn");
    this.#latest.append(element("p", "transcript", transcript), element("ol", "steps"), element("p", "speech"));
    this.list.append(this.#latest);
  }

  #start({ chainId, transcript, steps }) {
    if (!this.#latest) this.#begin(transcript);
    this.list.querySelector(`.confirmation[data-chain="${CSS.escape(chainId)}"]`)?.remove();
    // A chain that goes on after a confirmation moves down to the turn that confirmed it.
    this.#byChain.get(chainId)?.list.replaceChildren();
    this.#byChain.set(chainId, { list: this.#latest.querySelector(".steps"), rows: new Map() });
    steps?.forEach((step) => this.#drawStep(chainId, step));
  }

  #say({ text }) {
    if (!this.#latest) this.#begin("");
    this.#latest.querySelector(".speech").append(`${text} `);
  }

  // The next words belong to a new turn, even if it has no transcript.
  detach() {
    this.#latest = null;
  }

  #ask(confirmation) {
    this.list.querySelector(".confirmation")?.remove();
    const card = confirmationCard(confirmation, (words) => this.reply(words ?? "cancel", confirmation.id));
    Object.assign(card.dataset, { id: confirmation.id, chain: confirmation.chainId });
    this.list.lastElementChild?.append(card);
  }

  #drawStep(chainId, step) {
    const chain = this.#byChain.get(chainId);
    if (!chain) return;
    // A loop's first round takes the row that stood for the whole loop.
    const key = step.key.replace(/(\.0)+$/, "");
    if (!chain.rows.has(key)) {
      if (chain.rows.size >= MOST_ROWS) return;
      const row = element("li", "step");
      const details = row.appendChild(element("details", ""));
      details.appendChild(element("summary", "")).append(element("span", "status"), element("span", "call"));
      details.append(element("pre", ""));
      row.dataset.index = step.index;
      chain.list.insertBefore(row, [...chain.list.children].find((other) => other.dataset.index > step.index) ?? null);
      chain.rows.set(key, row);
    }
    const row = chain.rows.get(key);
    const values = Object.values(step.arguments).filter((value) => value !== "" && typeof value !== "boolean");
    row.dataset.status = step.status;
    row.querySelector(".status").textContent = step.status;
    row.querySelector(".call").textContent = `${step.tool.replaceAll("_", " ")}  ${values.join(", ").slice(0, 160)}`;
    const output = [step.error, step.result && describe(step.result)].filter(Boolean).join("\n");
    if (output) row.querySelector("pre").textContent = output;
  }
}
