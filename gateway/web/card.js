// One card of the conversation: what was said, the chain that it became, and the words that have passed about it.

import { now } from "./api.js";
import { chip, element, fill, withAttributes } from "./elements.js";
import { hueOf } from "./graph.js";
import { OutputView } from "./output.js";
import { PlanView } from "./plan.js";
import { Steering } from "./steering.js";

// A line would otherwise break inside the arrow.
function withWholeArrows(text) {
  return text.split(/(-->)/).map((part) => (part === "-->" ? element("span", "arrow", part) : part));
}

// The server counts characters, where a string's indexes are UTF-16 units.
function glossedWords({ text, glosses = [] }) {
  const letters = [...text];
  const between = (start, end) => letters.slice(start, end).join("");
  const parts = glosses.flatMap(({ start, end, takenFor }, at) => [
    ...withWholeArrows(between(glosses[at - 1]?.end ?? 0, start)),
    withAttributes(element("span", takenFor === "ignored" ? "ignored" : "value", between(start, end)), {
      title: takenFor === "ignored" ? "Ignored" : `Taken for ${takenFor.replaceAll("_", " ")}`,
    }),
  ]);
  return [...parts, ...withWholeArrows(between(glosses.at(-1)?.end ?? 0))];
}

function markedWords({ words }) {
  return words.flatMap((piece) => {
    const { step } = piece;
    const parts = glossedWords(piece);
    return step ? withAttributes(element("mark", "", parts), { "data-hue": hueOf(step), "data-step": step }) : parts;
  });
}

export class Card {
  chain = null;
  lines = [];
  #heading = element("h2", "transcript");
  #standing = element("span", "standing");
  #dialogue = element("div", "dialogue");
  #plan = null;
  #output = new OutputView();
  #yours = [];
  #said = "";

  // `heard` is the event that told what was said, if anything was.
  constructor(heard, steer) {
    this.heard = heard;
    this.element = withAttributes(element("li", "turn"), { tabindex: -1 });
    this.steering = new Steering(this.element, steer);
    const foot = element("div", "foot", this.#dialogue, this.steering.element);
    fill(this.element, element("div", "head", this.#heading, this.#standing), foot);
    fill(this.#heading, withWholeArrows(heard?.text ?? ""));
    this.#heading.hidden = !heard;
  }

  // The heading is the chain's own sentence, which an answer to a question, or a "redo", isn't.
  attach(chain, hasSecret) {
    this.chain = chain;
    if (this.heard && !hasSecret && this.heard.text.trim() !== chain.transcript?.trim()) {
      this.#dialogue.before(element("p", "aside heard", `Heard as “${this.heard.text}”`));
    }
  }

  // A reply to the turn itself.
  add({ text }) {
    if (text) this.lines.push(text);
    this.#drawDialogue();
  }

  // Words about the chain, such as "confirm". They stand at the place that its narration had reached.
  addYours(text) {
    this.#yours.push({ text, at: this.chain.narration.length });
  }

  // Without this, a turn that came to nothing would look like one that was answered.
  refused() {
    fill(this.#standing, chip("Nothing ran", "plain"));
  }

  #drawDialogue() {
    const { chain } = this;
    const narration = chain?.narration ?? "";
    const parts = [
      ["speech", this.lines.join(" ")],
      ...this.#yours.flatMap(({ text, at }, place) => [["speech", narration.slice(this.#yours[place - 1]?.at, at)], ["yours", text]]),
      ["speech", narration.slice(this.#yours.at(-1)?.at)],
      ["speech", chain?.lastWordAt(now()) ?? ""],
      ["speech coming", chain?.notes.join(" ") ?? ""],
    ].filter(([, text]) => text.trim());
    // Drawing it again would lose the user's selection.
    if (this.#said === (this.#said = JSON.stringify(parts))) return;
    const paragraph = ([kind, text]) => element("p", kind, kind === "yours" && element("span", "unseen", "You said: "), text.trim());
    fill(this.#dialogue, parts.map(paragraph));
  }

  draw() {
    const { chain } = this;
    if (!chain) return;
    if (chain.outline && !this.#plan) {
      this.#plan = new PlanView(chain);
      this.element.firstChild.after(this.#plan.element, this.#output.element);
      fill(this.#heading, markedWords(chain.outline));
      this.#heading.hidden = !this.#heading.textContent;
    }
    this.#plan?.draw();
    this.#output.draw(chain);
    this.#drawDialogue();
    fill(this.#standing, chain.agent && element("span", "aside", `By ${chain.agent} `), chip(...chain.standing(now())));
    this.steering.draw(chain);
  }
}
