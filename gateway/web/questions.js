// Puts one open question at a time above the microphone. They come from the API, never from an event, which could be
// an old one. The session's own comes first, since that is the one that the next words would answer.

import { get, now, send } from "./api.js";
import { clarificationCard } from "./clarification.js";
import { confirmationCard, whoAsks } from "./confirmation.js";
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
  #own = [];
  #rest = [];
  #answered = new Set();
  #shown = null;
  #chosenId = null;
  #asked = 0;
  #heard = 0;

  constructor({ sessionId, say, onShow, onAnswer, onError }) {
    Object.assign(this, { sessionId, say, onShow, onAnswer, onError });
  }

  // For typed words, which must answer nothing but what is on the screen.
  get inSight() {
    return this.#shown?.own ? { confirmationId: this.#shown.confirmation?.id } : { unprompted: true };
  }

  // If the API can't be asked, what is shown stays: it may well be open still.
  async refresh() {
    const asked = ++this.#asked;
    const paths = [`v1/sessions/${this.sessionId}/questions`, "v1/confirmations"];
    const answers = await Promise.all(paths.map((path) => get(path))).catch(() => null);
    if (!answers || asked < this.#heard) return;
    this.#heard = asked;
    const [{ questions }, { chains }] = answers;
    this.#own = questions.map((question) => ({ ...question, own: true }));
    this.#rest = chains
      .filter(({ confirmation }) => !questions.some(({ id }) => id === confirmation.id))
      .map((chain) => ({ ...chain, ...chain.confirmation, own: chain.sessionId === this.sessionId }))
      .reverse();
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
    const all = [...this.#own, ...this.#rest];
    return all.filter((one) => !this.#answered.has(one.id) && Date.parse(one.expiresAt) > now());
  }

  #show(question) {
    // Never onto a button: the next key might be meant for something else.
    if (this.#place.contains(document.activeElement)) byId("conversation").focus({ preventScroll: true });
    this.#shown = question;
    this.#chosenId = question?.id;
    if (!question) return fill(this.#place);
    const card = this.#cardFor(question);
    fill(this.#place, this.#others, withAttributes(card, { "aria-label": "Question" }));
    markIfCutOff(card.querySelector(".body"));
    this.onShow(question.own ? "A question is waiting, just before the microphone button." : `${whoAsks(question)}: ${question.transcript}`);
  }

  #cardFor(question) {
    const { id, chainId, own, inquiry, confirmation } = question;
    const tell = (route, body) => this.#answer(id, `v1/chains/${chainId}/${route}?wait=false`, body);
    if (inquiry) return inquiryCard(inquiry, (values) => tell("answer", { inquiryId: id, values }));
    if (confirmation) return confirmationCard(question, own, (phrase) => tell(phrase ? "confirm" : "decline", { confirmationId: id, phrase }));
    return clarificationCard(question, {
      say: (words) => this.say(words) && this.#answered.add(id) && this.draw(),
      dismiss: () => this.#answer(id, `v1/sessions/${this.sessionId}/questions/${id}`, undefined, "DELETE"),
    });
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

  async #answer(id, ...request) {
    this.#answered.add(id);
    this.onAnswer();
    this.draw();
    try {
      const answer = await send(...request);
      if (answer?.confirmation?.id === id) throw new Error(answer.speech);
    } catch (error) {
      this.#answered.delete(id);
      this.onError(error);
    }
    this.refresh();
  }
}
