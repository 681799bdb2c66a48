// Who has the floor: the microphone's modes, and the replies that are played.

import { Microphone } from "./microphone.js";
import { Player } from "./player.js";

export class Voice {
  mode = null; // "push" or "handsfree", while audio is being sent.
  wanted = null; // The same, from when the user asks, which is before the microphone has opened.
  listening = "awake"; // The server's word, in hands-free.
  thinking = false;
  partial = "";
  overheard = ""; // The last words that hands-free took to be meant for someone else.
  obstacle = "";
  aloud = true;
  #reply = null;
  #interrupted = false;

  constructor(connection, { onChange, onLevel }) {
    Object.assign(this, { connection, onChange });
    this.player = new Player((replyId) => {
      connection.send({ type: "playback_done", replyId });
      onChange();
    });
    this.microphone = new Microphone({
      onLevel,
      onLost: () => {
        this.obstacle = "The microphone was disconnected. Plug it in, then press the microphone button again.";
        this.stop("discard");
      },
    });
  }

  watchPermission() {
    this.microphone.watchPermission((obstacle) => {
      this.obstacle = obstacle;
      this.onChange();
    });
  }

  async listen(mode, { asleep = false } = {}) {
    Object.assign(this, { wanted: mode, obstacle: "" });
    const wasSpeaking = this.player.playing;
    if (!asleep) this.hush();
    this.onChange();
    try {
      await this.microphone.open();
    } catch (error) {
      Object.assign(this, { wanted: null, obstacle: error.message });
    }
    if (this.wanted === mode && this.mode !== mode && this.connection.send({ type: "start", mode })) {
      this.player.unlock();
      if (asleep) this.connection.send({ type: "sleep" });
      Object.assign(this, { mode, listening: asleep ? "asleep" : "awake" });
      this.microphone.record((frame) => this.connection.sendAudio(frame), { preRoll: !wasSpeaking && !asleep });
    }
    this.onChange();
  }

  // "discard" throws away what was said: half a command must not run.
  stop(type) {
    if (this.mode) this.connection.send({ type });
    this.thinking ||= this.mode === "push" && type === "stop";
    Object.assign(this, { mode: null, wanted: null, partial: "", overheard: "" });
    this.microphone.pause();
    this.player.resume();
    this.onChange();
  }

  toggleSleep() {
    this.connection.send({ type: this.listening === "asleep" ? "wake" : "sleep" });
  }

  hush() {
    this.player.stop();
    this.player.unlock();
  }

  // The server holds the rest of the reply, and would go on with its next sentence.
  dropReply() {
    if (this.player.speaking) this.connection.send({ type: "text", text: "be quiet" });
    this.player.stop();
  }

  disconnected() {
    this.#interrupted ||= this.wanted === "handsfree";
    this.thinking = false;
    this.player.stop();
    this.stop("discard");
  }

  // It comes back asleep, or it might hear only the second half of "don't delete the logs".
  resumeHandsFree(always) {
    if ((always || this.#interrupted) && !this.wanted) this.listen("handsfree", { asleep: true });
    this.#interrupted = false;
  }

  takeAudio(frame) {
    this.#reply?.frames.push(frame);
  }

  take(event) {
    if (event.replayed) return;
    const handlers = {
      speech_start: () => (this.#reply = { ...event, frames: [] }),
      speech_end: () => this.#play(event.replyId),
      speech_pause: () => this.player.hold(),
      speech_resume: () => this.player.resume(),
      speech_cancel: () => this.player.stop(),
      listening: () => Object.assign(this, { listening: event.state }, event.state === "asleep" && { partial: "" }),
      partial_transcript: () => (this.partial = event.text),
      transcript: () => Object.assign(this, { partial: "", overheard: "" }),
      turn_result: () => (this.overheard = event.status === "not_understood" && !event.speech ? event.transcript : ""),
    };
    handlers[event.type]?.();
    if (["narration", "chain_started", "turn_result", "error"].includes(event.type)) this.thinking = false;
  }

  #play(replyId) {
    const [reply, wanted] = [this.#reply, (this.aloud || !this.#reply?.text) && this.wanted !== "push"];
    this.#reply = null;
    this.player.play({ ...reply, replyId }, wanted && reply ? reply.frames : []);
  }
}
