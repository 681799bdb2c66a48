// The user's chains from every session, with undo and redo.

import { get, now } from "../api.js";
import { Chain } from "../chain.js";
import { byId, chip, element, fill, setText, when, withAttributes } from "../elements.js";
import { keepingFocus } from "../focus.js";
import { PlanView } from "../plan.js";
import { Steering } from "../steering.js";
import { ageDeleter, chainDeleter } from "./deleting.js";

const PAGE = 30;

class Entry {
  #standing = element("span");
  #inside = element("div");
  #elsewhere = element("p", "aside elsewhere");
  #outcome = withAttributes(element("p", "outcome"), { role: "status" });
  #steered = false;

  constructor(detail, steer, onDeleted, onError) {
    this.deleter = chainDeleter(detail.chainId, onDeleted, onError);
    this.chain = new Chain(detail.chainId);
    this.details = element("details", "", element("summary", "", detail.transcript || "A tool call"), this.#inside);
    this.details.ontoggle = () => this.#drawInside().catch(onError);
    this.element = withAttributes(element("li"), { tabindex: -1 });
    this.steering = new Steering(this.element, (...how) => {
      this.#steered = true;
      return steer(...how);
    });
    const time = element("span", "aside", when(detail.createdAt), detail.agent && `, by ${detail.agent}`);
    const row = element("div", "row", this.#standing, time, this.steering.element);
    fill(this.element, this.details, this.#elsewhere, row, this.#outcome);
    this.onError = onError;
  }

  update(detail, workspace) {
    const changed = this.drawnFor !== (this.drawnFor = JSON.stringify(detail));
    this.chain.absorb(detail);
    fill(this.#standing, chip(...this.chain.standing(now())));
    this.steering.draw(this.chain, detail.workspace === workspace ? this.chain.actions(now()) : []);
    setText(this.#elsewhere, detail.workspace === workspace ? "" : `In ${detail.workspace}`);
    // On a phone this list covers the conversation, where the outcome would otherwise be read.
    const leftSome = detail.compensationAvailable && !detail.inEffect;
    setText(this.#outcome, this.#steered || leftSome ? [this.chain.lastWordAt(now()), ...detail.notes].join(" ").trim() : "");
    if (changed) this.#drawInside().catch(this.onError);
  }

  // The list leaves results out, since they can be large.
  async #drawInside() {
    if (!this.details.open) return;
    const whole = new Chain(this.chain.id);
    whole.absorb(await get(`v1/chains/${whole.id}?detail=true`));
    const plan = new PlanView(whole);
    plan.draw();
    const said = element("p", "aside", `${whole.narration} ${whole.lastWordAt(now())}`);
    fill(this.#inside, plan.element, said, whole.ended && this.deleter);
  }
}

export class History {
  #entries = new Map();
  #section = byId("history");
  #list = this.#section.querySelector(".entries");
  #older = this.#section.querySelector("[data-older]");
  #pages = 1;

  constructor({ steer, workspace, onError }) {
    Object.assign(this, { steer, workspace, onError });
    this.#older.after(ageDeleter(() => this.refresh(), onError));
    this.#older.onclick = () => {
      this.#pages++;
      this.refresh().catch(onError);
    };
  }

  async refresh() {
    const chains = [];
    for (let page = 0; page < this.#pages && chains.length === page * PAGE; page++) {
      const before = page ? `&before=${chains.at(-1).chainId}` : "";
      chains.push(...(await get(`v1/chains?detail=true&results=false&limit=${PAGE}${before}`)).chains);
    }
    this.#section.querySelector("[data-empty]").hidden = chains.length > 0;
    this.#older.hidden = chains.length < this.#pages * PAGE;
    this.#draw(chains);
  }

  #draw(chains) {
    const earlier = this.#entries;
    const onDeleted = () => this.refresh().then(() => this.#section.focus());
    this.#entries = new Map(chains.map((one) => [one.chainId, earlier.get(one.chainId) ?? new Entry(one, this.steer, onDeleted, this.onError)]));
    for (const [id, entry] of earlier) if (!this.#entries.has(id)) entry.element.remove();
    let moved = false;
    chains.forEach((detail, place) => {
      const entry = this.#entries.get(detail.chainId);
      entry.update(detail, this.workspace());
      if (this.#list.children[place] !== entry.element) {
        keepingFocus(() => this.#list.insertBefore(entry.element, this.#list.children[place] ?? null));
        moved = true;
      }
    });
    // A new chain pushes the rest down, and another chain's Undo is then under the pointer.
    if (moved) for (const button of this.#list.querySelectorAll("button")) button.unsettle?.();
  }
}
