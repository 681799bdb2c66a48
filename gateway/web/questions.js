// Puts one open question at a time above the microphone. They come from the API, never from an event, which could be
// an old one. The session's own comes first, since that is the one that a spoken "confirm" would answer.

import { get, now, send } from "./api.js";
import { confirmationCard } from "./confirmation.js";
import { button, byId, counted, element, fill, setText, withAttributes } from "./elements.js";
import { inquiryCard } from "./inquiry.js";

// Nobody should approve three targets while believing that there are two.
function markIfCutOff(body) {
  const mark = () => {
    body.classList.toggle("cut-off", body.scrollHeight > body.clientHeight + 1);
    body.classList.toggle("at-end", body.scrollHeight - body.scrollTop - body.clientHeight < 32);
  };
  body.onscroll = mark;
  new ResizeObserver(mark).observe(body);
}

export class Questions {
  #place = byId("question");
  #others = element("p", "aside others");
  #confirmations = [];
  #answered = new Set();
  #shown = null;
  #chosenId = null;
  #asked = 0;

  // `chains` gives the session's chains, whose tools may be asking something.
  constructor({ sessionId, chains, onShow, onAnswer, onError }) {
    Object.assign(this, { sessionId, chains, onShow, onAnswer, onError });
  }

  // For a typed "yes", which must approve nothing but what is on the screen.
  get confirmationId() {
    return this.#shown?.own ? this.#shown.chain.confirmation?.id : undefined;
  }

  async refresh() {
    const asked = ++this.#asked;
    const { chains } = await get("v1/confirmations").catch(() => ({ chains: [] }));
    if (asked !== this.#asked) return;
    this.#confirmations = chains.reverse();
    this.draw();
  }

  draw() {
    const open = this.#open();
    const question = open.find((one) => one.own) ?? open.find((one) => one.id === this.#chosenId) ?? open[0] ?? null;
    if (question?.id !== this.#shown?.id) this.#show(question);
    document.title = question ? `(${open.length}) Saychain` : "Saychain";
    if (!question) return;
    const seconds = Math.max(0, Math.round((Date.parse(question.expiresAt) - now()) / 1000));
    const left = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
    setText(this.#place.querySelector(".countdown"), left);
    this.#drawOthers(open, question);
  }

  #open() {
    const inquiries = this.chains()
      .filter((chain) => chain.inquiry)
      .map(({ id, inquiry }) => ({ ...inquiry, own: true, chain: { chainId: id, inquiry } }));
    const confirmations = this.#confirmations.map((chain) => ({
      ...chain.confirmation,
      own: chain.sessionId === this.sessionId,
      chain,
    }));
    const latestFirst = (one, other) => other.own - one.own || (one.own && Date.parse(other.expiresAt) - Date.parse(one.expiresAt));
    return [...inquiries, ...confirmations]
      .filter((one) => !this.#answered.has(one.id) && Date.parse(one.expiresAt) > now())
      .sort(latestFirst);
  }

  #show(question) {
    // Never onto a button: the next key might be meant for something else.
    if (this.#place.contains(document.activeElement)) byId("conversation").focus({ preventScroll: true });
    this.#shown = question;
    this.#chosenId = question?.id;
    if (!question) return fill(this.#place);
    const { chain, id, own } = question;
    const card = chain.inquiry
      ? inquiryCard(chain.inquiry, (values) => this.#answer(question, "answer", { inquiryId: id, values }))
      : confirmationCard(chain, own, (phrase) =>
          this.#answer(question, phrase ? "confirm" : "decline", { confirmationId: id, phrase }),
        );
    fill(this.#place, this.#others, withAttributes(card, { "aria-label": "Question" }));
    markIfCutOff(card.querySelector(".body"));
    this.onShow(own ? "A question is waiting, just before the microphone button." : `Another session asks: ${chain.transcript}`);
  }

  #drawOthers(open, question) {
    const state = `${open.length} ${question.id}`;
    if (this.#others.drawnFor === state) return;
    this.#others.drawnFor = state;
    const showNext = () => {
      const latest = this.#open();
      this.#chosenId = latest[(latest.findIndex((one) => one.id === question.id) + 1) % latest.length]?.id;
      this.draw();
    };
    const waiting = `${counted(open.length - 1, "more question")} waiting. `;
    fill(this.#others, open.length > 1 && [waiting, !question.own && button("quiet", showNext, "Show the next")]);
  }

  async #answer({ id, chain }, route, body) {
    this.#answered.add(id);
    this.onAnswer();
    this.draw();
    try {
      const answer = await send(`v1/chains/${chain.chainId}/${route}?wait=false`, body);
      if (answer.confirmation?.id === id) throw new Error(answer.speech);
    } catch (error) {
      this.#answered.delete(id);
      this.onError(error);
    }
    this.refresh();
  }
}
