// The card that asks for consent, and the list of questions from the user's other sessions, such as an agent's.

import { element } from "./elements.js";

const POLL_MS = 1500;

// `answer` gets the words that a button stands for, or null to decline.
export function confirmationCard(confirmation, answer) {
  const { phrase, calls, requiresElevatedConfirmation, canAlwaysAllow } = confirmation;
  const card = element("div", "confirmation");
  const exact = card.appendChild(element("details", ""));
  exact.append(
    element("summary", "", calls.length === 1 ? "The exact call" : `The ${calls.length} exact calls`),
    element("pre", "", calls.map((call) => `${call.server}.${call.tool} ${JSON.stringify(call.arguments)}`).join("\n")),
  );
  const choices = [[requiresElevatedConfirmation ? phrase[0].toUpperCase() + phrase.slice(1) : "Confirm", phrase]];
  if (canAlwaysAllow) choices.push(["Always allow", "always allow that"]);
  const buttons = card.appendChild(element("div", "row"));
  for (const [label, words] of [...choices, ["Cancel", null]]) {
    buttons.append(Object.assign(element("button", "", label), { onclick: () => answer(words) }));
  }
  return card;
}

export class Waiting {
  #shown = new Map();
  #timer = null;

  constructor(list, notify) {
    Object.assign(this, { list, notify });
  }

  async refresh() {
    const response = await fetch("v1/confirmations").catch(() => null);
    clearTimeout(this.#timer);
    if (response?.status === 401) return;
    this.#timer = setTimeout(() => this.refresh(), POLL_MS);
    if (!response?.ok) return;
    const { chains } = await response.json();
    const drawn = new Set([...document.querySelectorAll("#turns .confirmation")].map((card) => card.dataset.id));
    const open = new Map(chains.filter((chain) => !drawn.has(chain.confirmation.id)).map((c) => [c.confirmation.id, c]));
    for (const [id, item] of this.#shown) {
      if (open.has(id)) continue;
      item.remove();
      this.#shown.delete(id);
    }
    for (const [id, chain] of open) if (!this.#shown.has(id)) this.#shown.set(id, this.#draw(chain));
  }

  #draw({ chainId, transcript, speech, confirmation }) {
    const item = element("li", "turn");
    const answer = async (phrase) => {
      const response = await fetch(`v1/chains/${chainId}/${phrase ? "confirm?wait=false" : "decline"}`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ confirmationId: confirmation.id, phrase }),
      }).catch(() => null);
      this.notify(response?.ok ? "" : ((await response?.json())?.error.message ?? "That wasn't sent."));
      this.refresh();
    };
    const card = confirmationCard(confirmation, answer);
    card.querySelector("details").open = true;
    item.append(element("p", "transcript", `Another session asks: ${transcript}`), element("p", "question", speech), card);
    // At the end, so that no button moves under a click that was meant for another.
    return this.list.appendChild(item);
  }
}
