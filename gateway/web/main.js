// Wires the page together: signing in, the talk button, typing, and what the state line says.

import { Waiting } from "./confirmation.js";
import { Connection } from "./connection.js";
import { Microphone } from "./microphone.js";
import { Player } from "./player.js";
import { Turns } from "./turns.js";

const STATUS_POLL_MS = 1000;
const byId = (id) => document.getElementById(id);
const talk = byId("talk");
const handsFree = byId("hands-free");

let context = null;
let hearing = { state: "loading", message: "" };
let held = false;
let listening = null; // "push" or "handsfree"
let thinking = false;
let reply = null;

const turns = new Turns(byId("turns"), say);
const waiting = new Waiting(byId("waiting"), notify);
const player = new Player((replyId) => {
  connection.send({ type: "playback_done", replyId });
  drawState();
});
const microphone = new Microphone(() => {
  stopListening("discard");
  notify("The microphone was disconnected.");
});
const connection = new Connection({
  onEvent,
  onAudio: (frame) => reply?.frames.push(frame),
  onChange() {
    thinking = false;
    stopListening("discard");
    refreshStatus();
  },
});

function onEvent(event) {
  if (event.type === "speech_start") reply = { ...event, frames: [] };
  if (event.type === "speech_end" && listening !== "push") player.play(context, reply, reply.frames);
  if (event.type === "error") notify(event.error.message);
  if (event.type === "turn_result" || event.type === "error") thinking = false;
  if (event.type === "transcript" || event.type === "narration") byId("welcome").hidden = true;
  turns.show(event);
  drawState();
}

function notify(message) {
  byId("notice").textContent = message;
  byId("notice").hidden = !message;
}

function drawState() {
  const ready = connection.isOpen && hearing.state === "ready";
  talk.disabled = !ready || listening === "handsfree";
  handsFree.disabled = !ready;
  handsFree.checked = listening === "handsfree";
  talk.dataset.state = listening ? "listening" : "idle";
  talk.textContent = listening ? "Listening…" : "Hold to talk";
  const states = [
    [!connection.isOpen, "Connecting to Saychain…"],
    [listening === "push", "Let go when you have finished."],
    [held, "Opening the microphone…"],
    [player.playing, "Speaking…"],
    [thinking, "Working…"],
    [!ready, `${hearing.message} You can still type.`],
    [listening === "handsfree", "Speak when you like."],
    [true, "Hold the button, or the space bar, while you speak."],
  ];
  byId("state").textContent = states.find(([applies]) => applies)[1];
}

// Browsers only start audio from a click or a key.
function wakeAudio() {
  context ??= new AudioContext();
  context.resume();
}

function say(text, confirmationId) {
  if (!connection.isOpen) return notify("Saychain isn't connected, so that wasn't sent.");
  wakeAudio();
  notify("");
  player.stop();
  thinking = true;
  connection.send({ type: "text", text, confirmationId });
  drawState();
  return true;
}

async function listen(mode) {
  wakeAudio();
  notify("");
  const wasSpeaking = player.playing;
  player.stop();
  try {
    await microphone.open(context);
  } catch (error) {
    held = false;
    notify(`${error.message} You can still type.`);
    return drawState();
  }
  if (mode === "handsfree" || held) {
    listening = mode;
    connection.send({ type: "start", mode });
    microphone.record((frame) => connection.sendAudio(frame), { preRoll: !wasSpeaking });
  }
  drawState();
}

// "discard" throws away what was said: half a command must not run.
function stopListening(type) {
  if (listening) connection.send({ type });
  if (listening === "push" && type === "stop") {
    thinking = true;
    turns.detach();
  }
  microphone.pause();
  held = false;
  listening = null;
  drawState();
}

function press() {
  if (held || talk.disabled) return;
  held = true;
  drawState();
  listen("push");
}

function release(type) {
  if (held) stopListening(type);
}

talk.onpointerdown = (event) => {
  if (event.button !== 0) return;
  talk.setPointerCapture(event.pointerId);
  press();
};
talk.onpointerup = () => release("stop");
talk.onpointercancel = () => release("discard");
talk.oncontextmenu = (event) => event.preventDefault();
addEventListener("blur", () => release("discard"));
addEventListener("keydown", (event) => {
  if (event.key === "Escape") release("discard");
  if (event.code !== "Space" || (event.target !== talk && event.target.closest("input, button, summary"))) return;
  event.preventDefault();
  if (!event.repeat) press();
});
addEventListener("keyup", (event) => event.code === "Space" && release("stop"));
handsFree.onchange = () => (handsFree.checked ? listen("handsfree") : stopListening("stop"));

byId("typing").onsubmit = (event) => {
  event.preventDefault();
  if (byId("text").value.trim() && say(byId("text").value)) byId("text").value = "";
};
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  enter(byId("token").value.trim());
};

let polling = null;

async function refreshStatus() {
  clearTimeout(polling);
  const response = await fetch("v1/status").catch(() => null);
  const signedIn = response?.status !== 401;
  byId("sign-in").hidden = signedIn;
  byId("conversation").hidden = byId("controls").hidden = !signedIn;
  if (response?.ok) {
    const { workspace, speech, interrupted, trash } = await response.json();
    byId("workspace").textContent = workspace;
    hearing = speech.hearing;
    waiting.refresh();
    if (trash.large) notify(`The trash holds ${(trash.bytes / 1e9).toFixed(1)} GB.`);
    if (interrupted.length) notify(interrupted.at(-1).speech);
    if (speech.voice.state === "failed" && hearing.state === "ready") notify(speech.voice.message);
    if (speech.voice.state === "loading") polling = setTimeout(refreshStatus, STATUS_POLL_MS);
  }
  drawState();
  return signedIn;
}

let connected = false;

async function enter(token) {
  if (token) {
    const response = await fetch("v1/login", { method: "POST", headers: { Authorization: `Bearer ${token}` } }).catch(() => null);
    notify(response?.ok ? "" : "That token wasn't accepted.");
  }
  if ((await refreshStatus()) && !connected) {
    connected = true;
    connection.open();
  }
}

function enterFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  history.replaceState(null, "", location.pathname);
  enter(token);
}

addEventListener("hashchange", enterFromAddress);
enterFromAddress();
