// The socket to /v1/voice. It keeps its session across reconnections and reloads.

const RETRY_MS = 1000;

export class Connection {
  #socket = null;
  #lastSeen = null;

  constructor({ onEvent, onAudio, onChange }) {
    Object.assign(this, { onEvent, onAudio, onChange });
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  open() {
    const address = new URL("v1/voice", location.href.replace(/^http/, "ws").split("#")[0]);
    const socket = (this.#socket = new WebSocket(address));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      if (this.#lastSeen) this.send({ type: "catch_up", after: this.#lastSeen });
      this.onChange();
    };
    socket.onclose = () => {
      this.onChange();
      setTimeout(() => this.open(), RETRY_MS);
    };
    socket.onmessage = ({ data }) => {
      if (typeof data !== "string") return this.onAudio(data);
      const event = JSON.parse(data);
      if (event.sessionId) sessionStorage.setItem("sessionId", event.sessionId);
      this.#lastSeen = event.seq ?? this.#lastSeen;
      this.onEvent(event);
    };
  }

  send(message) {
    if (this.isOpen) this.#socket.send(JSON.stringify({ ...message, sessionId: sessionStorage.getItem("sessionId") }));
  }

  sendAudio(frame) {
    if (this.isOpen) this.#socket.send(frame);
  }
}
