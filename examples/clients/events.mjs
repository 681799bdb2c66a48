// Start a chain over REST, and follow it over Socket.IO. It needs Node 20, and `npm install socket.io-client`.
//
// SAYCHAIN_TOKEN=... node events.mjs "list files in src and then check disk space"

import { io } from "socket.io-client";

const url = process.env.SAYCHAIN_URL ?? "http://127.0.0.1:8765";
const token = process.env.SAYCHAIN_TOKEN;
const sessionId = crypto.randomUUID();
const socket = io(url, { auth: { token, sessionId } });

// As JSON, so that a file's name can't steer the terminal.
const print = (name, value) => console.log(name, JSON.stringify(value));

function finish(code, name, value) {
  print(name, value);
  socket.close();
  process.exitCode = code;
}

// After a reconnection, `after` brings the events that were missed.
socket.onAny((_, event) => (socket.auth.after = event.seq ?? socket.auth.after));
socket.on("chain_progress", (event) => print("chain_progress", [event.commandIndex, event.status, event.currentCommand]));
socket.on("chain_needs_confirmation", () => print("chain_needs_confirmation", `Answer it at ${url}`));
socket.on("chain_completed", (event) => finish(0, "chain_completed", event.finalResult.speech));
socket.on("chain_failed", (event) => finish(1, "chain_failed", event.errorMessage));
socket.on("chain_cancelled", (event) => finish(1, "chain_cancelled", event.chainId));
socket.on("connect_error", (error) => finish(1, "connect_error", error.message));

socket.once("connect", async () => {
  const response = await fetch(`${url}/v1/commands`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify({ text: process.argv[2], sessionId, wait: false }),
  });
  const answer = await response.json();
  if (!answer.chainId) finish(1, answer.status ?? "error", answer.speech ?? answer.error.message);
});
