// The conversation: a card for each chain, and for each turn that came to none.

import { get } from "./api.js";
import { Card } from "./card.js";
import { Chain } from "./chain.js";
import { byId } from "./elements.js";

const MOST_CARDS = 100;
const RESTORED_CARDS = 20;
const NEAR_THE_END_PX = 60;
const REDRAW_MS = 80;
const GOING_ON = ["narration", "chain_started", "step_undone"];

export class Feed {
  #cards = [];
  #open = null; // The latest turn, until it is known what came of it.
  #stale = new Set();
  #list = byId("turns");
  #scroller = byId("conversation");
  #following = true;
  #drawnAt = 0;

  constructor({ sessionId, steer, onChange }) {
    Object.assign(this, { sessionId, steer, onChange });
    const scroller = this.#scroller;
    let top = 0;
    scroller.onscroll = () => {
      const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_THE_END_PX;
      this.#following = atEnd || (this.#following && scroller.scrollTop >= top);
      top = scroller.scrollTop;
    };
    // Opening something to read it mustn't scroll it away.
    this.#list.addEventListener("click", ({ target }) => target.closest(".plan") && (this.#following = false));
    const keepUp = new ResizeObserver(() => this.#following && (scroller.scrollTop = scroller.scrollHeight));
    for (const watched of [scroller, this.#list, byId("partial")]) keepUp.observe(watched);
  }

  get chains() {
    return this.#cards.map((card) => card.chain).filter(Boolean);
  }

  take(event) {
    if (event.type === "transcript") this.#open = this.#add(event);
    else if (event.type === "turn_result") this.#settle(event);
    else if (event.chainId) this.#follow(event);
    else if (event.type === "narration") (this.#open ??= this.#add(null)).add(event);
  }

  // The next words belong to a new turn, even if it has no transcript.
  detach() {
    this.#open = null;
  }

  redraw() {
    for (const card of this.#cards) if (card.chain?.status === "needs_confirmation") this.#draw(card);
  }

  // After a reload, or a time without the socket, the API knows where each chain stands.
  async restore() {
    const versions = new Map(this.chains.map((chain) => [chain.id, chain.version]));
    const first = this.#cards.length === 0;
    const { chains } = await get(`v1/chains?detail=true&limit=${RESTORED_CARDS}&sessionId=${this.sessionId}`);
    for (const detail of first ? chains : chains.reverse()) {
      const card = this.#cardOf(detail.chainId) ?? this.#add(null, new Chain(detail.chainId), first);
      const missedItsEnd = card.chain.status !== detail.status || card.lines.length === 0;
      if (card.chain.version !== (versions.get(detail.chainId) ?? 0)) {
        if (!card.chain.outline) this.refresh(detail.chainId);
        continue;
      }
      card.chain.absorb(detail);
      if (missedItsEnd && !card.lines.some((line) => detail.speech.endsWith(line.text))) {
        card.add({ text: detail.speech, seq: card.lines.at(-1)?.seq });
      }
      this.#draw(card);
    }
  }

  async refresh(chainId) {
    const card = this.#cardOf(chainId);
    if (!card) return;
    const { chain } = card;
    const version = chain.version;
    const detail = await get(`v1/chains/${chainId}?detail=true`).catch(() => null);
    if (!detail) return;
    // Events that came meanwhile are newer, and the last of them asks again.
    if (chain.version === version) chain.absorb(detail);
    else Object.assign(chain, { outline: chain.outline ?? detail.outline, transcript: detail.transcript });
    this.#draw(card);
  }

  #follow(event) {
    let card = this.#cardOf(event.chainId);
    if (card && !card.chain.busy && GOING_ON.includes(event.type) && this.#open?.lines.length === 0) {
      this.#fold(this.#open, card);
      this.#moveToEnd(card);
    }
    const isNew = !card;
    const chain = card?.chain ?? new Chain(event.chainId);
    const stopped = event.type !== "narration" && chain.take(event);
    if (isNew) {
      card = (event.type === "chain_started" && this.#open) || this.#add(null);
      if (card === this.#open) this.#open = null;
      card.attach(chain);
    }
    if (event.type === "narration") card.add(event);
    if (stopped) card.breakAt(event.seq);
    if (stopped || (isNew && !chain.outline)) this.refresh(chain.id);
    this.#draw(card);
  }

  // A turn such as "pause" turns out to have been about a chain that has its card already.
  #settle({ chainId, transcript, status }) {
    const own = this.#cards.findLast((card) => !card.chain && card.heard?.text === transcript);
    const about = this.#cardOf(chainId);
    if (own?.lines.length === 0 && about) this.#fold(own, about);
    if (status === "not_understood") own?.refused();
    if (this.#open && (this.#open === own || !this.#open.heard)) this.#open = null;
  }

  #fold(turn, card) {
    if (turn.heard) card.add({ ...turn.heard, yours: true });
    this.#remove(turn);
  }

  #add(heard, chain = null, atStart = false) {
    const card = Object.assign(new Card(heard, this.steer), { chain });
    byId("welcome").hidden = true;
    this.#cards[atStart ? "unshift" : "push"](card);
    this.#list[atStart ? "prepend" : "append"](card.element);
    this.#following ||= Boolean(heard && !heard.replayed);
    const oldest = this.#cards.length > MOST_CARDS && this.#cards.find((one) => !one.chain?.busy);
    if (oldest) this.#remove(oldest);
    return card;
  }

  #remove(card) {
    this.#cards = this.#cards.filter((one) => one !== card);
    if (this.#open === card) this.#open = null;
    card.element.remove();
  }

  #moveToEnd(card) {
    if (this.#cards.at(-1) === card) return;
    this.#cards = [...this.#cards.filter((one) => one !== card), card];
    this.#list.append(card.element);
  }

  #cardOf(chainId) {
    return this.#cards.find((card) => card.chain?.id === chainId);
  }

  // At once, but not again for a moment: a loop can send thousands of events.
  #draw(card) {
    if (this.#stale.size === 0) setTimeout(() => this.#drawStale(), this.#drawnAt + REDRAW_MS - performance.now());
    this.#stale.add(card);
  }

  #drawStale() {
    const cards = [...this.#stale];
    this.#stale.clear();
    this.#drawnAt = performance.now();
    for (const card of cards) card.draw();
    this.onChange();
  }
}
