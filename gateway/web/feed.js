// The conversation: a card for each chain, and for each turn that came to none.
// What a chain's card says comes from the API and never from an event, so that it says the same after a reload.

import { get } from "./api.js";
import { Card } from "./card.js";
import { Chain } from "./chain.js";
import { byId } from "./elements.js";
import { keepingFocus } from "./focus.js";
import { Unfinished } from "./unfinished.js";

const MOST_CARDS = 100;
const RESTORED_CARDS = 20;
const NEAR_THE_END_PX = 60;
const REDRAW_MS = 80;
const GOING_ON = ["narration", "chain_started", "step_undone"];

export class Feed {
  #cards = [];
  #open = null; // The latest turn, until it is known what came of it.
  #stale = new Set();
  #uncarded = new Map(); // Chains of which there is only what their programs printed before this page opened.
  #list = byId("turns");
  #scroller = byId("conversation");
  #following = true;
  #drawnAt = 0;

  constructor({ sessionId, steer, onChange, onReveal }) {
    Object.assign(this, { sessionId, steer, onChange });
    this.unfinished = new Unfinished(steer, (card) => {
      onReveal();
      this.#following = false;
      card.element.focus();
    });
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
    else if (event.type === "error" && this.#open?.lines.length === 0) this.#open.add({ text: event.error.message });
    else if (event.type === "history_deleted") this.#forget(event.chainIds);
    else if (event.type === "turn_result") this.#settle(event);
    else if (event.type === "narration" && (event.turnStatus || !event.chainId)) this.#reply(event);
    else if (event.chainId) this.#follow(event);
  }

  // An event from before the page opened. The API keeps no output of a program that gave no result.
  takeEarlier(event) {
    if (event.type !== "step_progress") return;
    const card = this.#cardOf(event.chainId);
    if (!card && !this.#uncarded.has(event.chainId)) this.#uncarded.set(event.chainId, new Chain(event.chainId));
    (card?.chain ?? this.#uncarded.get(event.chainId)).take(event);
    if (card) this.#draw(card);
  }

  // The next words belong to a new turn, even if it has no transcript.
  detach() {
    this.#open = null;
  }

  redraw() {
    for (const card of this.#cards) {
      if (card.chain?.status === "needs_confirmation") this.#draw(card);
      if (card.fetchFailed) this.refresh(card.chain.id);
    }
  }

  // After a reload, or a time without the socket, the API knows where each chain stands.
  async restore() {
    const versions = new Map(this.chains.map((chain) => [chain.id, chain.version]));
    const first = this.#cards.length === 0;
    const paths = [`v1/chains?detail=true&limit=${RESTORED_CARDS}&sessionId=${this.sessionId}`, `v1/sessions/${this.sessionId}/unfinished`];
    const [{ chains }, { chainIds }] = await Promise.all(paths.map((path) => get(path)));
    for (const detail of first ? chains : chains.toReversed()) {
      const card = this.#cardOf(detail.chainId) ?? this.#add(null, this.#newChain(detail.chainId), first);
      if (card.chain.version === (versions.get(detail.chainId) ?? 0)) card.chain.absorb(detail);
      else this.refresh(detail.chainId);
      this.#draw(card);
    }
    for (const id of chainIds) if (!this.#cardOf(id)) this.#add(null, this.#newChain(id), true);
    // The list is as the journal has it, which lags behind a chain at work, and has no secret and no large result.
    for (const chain of this.chains) if (!chain.ended || chain.isAbridged) this.refresh(chain.id);
  }

  // One request at a time for each card, so that no answer overtakes a later one.
  refresh(chainId) {
    const card = this.#cardOf(chainId);
    if (!card) return Promise.resolve();
    card.nextFetch ??= (card.fetching ?? Promise.resolve()).then(() => {
      card.nextFetch = null;
      return (card.fetching = this.#fetch(card));
    });
    return card.nextFetch;
  }

  async #fetch(card) {
    const { chain } = card;
    const version = chain.version;
    const detail = await get(`v1/chains/${chain.id}?detail=true`).catch((error) => {
      if (error.status === 404) this.#remove(card);
    });
    card.fetchFailed = !detail;
    if (!detail) return;
    // Events that came meanwhile are newer, and the last of them asks again.
    if (chain.version === version) chain.absorb(detail);
    else chain.absorbWords(detail);
    this.#draw(card);
  }

  #follow(event) {
    let card = this.#cardOf(event.chainId);
    const wasMeant = card && (card.chain.busy ? event.type === "chain_cancelled" || card.chain.inquiry : GOING_ON.includes(event.type));
    if (wasMeant && this.#open?.lines.length === 0) {
      this.#fold(this.#open, card);
      this.#moveToEnd(card);
    }
    const isNew = !card;
    const chain = card?.chain ?? this.#newChain(event.chainId);
    const isBehind = event.type === "narration" || chain.take(event);
    if (isNew) {
      card = (event.type === "chain_started" && this.#open) || this.#add(null);
      if (card === this.#open) this.#open = null;
      card.attach(chain, event.concealed);
    }
    if (isBehind || (isNew && !chain.outline)) this.refresh(chain.id);
    // A redo spends the first chain's button, and gives it back if it is declined.
    if (["chain_started", "chain_cancelled"].includes(event.type)) this.refresh(chain.redoOf);
    this.#draw(card);
  }

  // The answer to a turn that set no chain going. One such as "pause" turns out to be on a chain's card already.
  async #reply(event) {
    if (!event.turnStatus && this.#open?.lines.length > 0) this.detach(); // It is news, such as an agent's words.
    const turn = this.#open ?? (event.chainId ? null : (this.#open = this.#add(null)));
    turn?.add(event);
    if (event.turnStatus === "not_understood") turn?.refused();
    const about = this.#cardOf(event.chainId);
    if (!about) return;
    await this.refresh(event.chainId);
    if (turn?.lines.length === 1 && !turn.chain && about.chain.notes.includes(event.text)) this.#fold(turn, about);
  }

  // Only the tab that took a turn is told of its end.
  #settle({ chainId, transcript }) {
    const own = this.#cards.findLast((card) => !card.chain && card.heard?.text === transcript);
    const about = this.#cardOf(chainId);
    if (own?.lines.length === 0 && about) this.#fold(own, about);
    if (this.#open && (this.#open === own || !this.#open.heard)) this.#open = null;
  }

  // A long list of ids is left out of its event. Then the API tells which are gone.
  #forget(ids) {
    for (const { id } of this.chains) if (ids?.includes(id) ?? true) this.refresh(id);
  }

  #fold(turn, card) {
    if (turn.heard) card.addYours(turn.heard.text);
    this.#remove(turn);
    this.#draw(card);
  }

  #newChain(id) {
    const chain = this.#uncarded.get(id) ?? new Chain(id);
    this.#uncarded.delete(id);
    return chain;
  }

  #add(heard, chain = null, atStart = false) {
    const card = Object.assign(new Card(heard, this.steer), { chain });
    byId("welcome").hidden = true;
    this.#cards[atStart ? "unshift" : "push"](card);
    this.#list[atStart ? "prepend" : "append"](card.element);
    this.#following ||= Boolean(heard && !heard.replayed);
    const oldest = this.#cards.length > MOST_CARDS && this.#cards.find((one) => !one.chain || (one.chain.ended && !one.chain.busy));
    if (oldest) this.#remove(oldest);
    return card;
  }

  #remove(card) {
    this.#cards = this.#cards.filter((one) => one !== card);
    if (this.#open === card) this.#open = null;
    card.element.remove();
    this.unfinished.follow(this.#cards);
  }

  #moveToEnd(card) {
    if (this.#cards.at(-1) === card) return;
    this.#cards = [...this.#cards.filter((one) => one !== card), card];
    keepingFocus(() => this.#list.append(card.element));
  }

  #cardOf(chainId) {
    return chainId ? this.#cards.find((card) => card.chain?.id === chainId) : undefined;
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
    this.unfinished.follow(this.#cards);
    this.onChange();
  }
}
