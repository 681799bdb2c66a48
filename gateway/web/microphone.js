// The microphone stays open once allowed, so that no first word is lost. Nothing leaves the page until `record`.

const PRE_ROLL_FRAMES = 12;
const QUIETEST_DECIBELS = -60;

const BLOCKED =
  "The microphone is blocked. Select the icon beside the address, and allow it for this site. " +
  "If it is allowed there, allow your browser in the system's privacy settings.";
const INSECURE =
  "Browsers only allow the microphone on localhost or over HTTPS. " +
  "Start Saychain with --https, or open this page on the machine that runs it.";
const ADVICE = {
  NotAllowedError: BLOCKED,
  NotFoundError: "No microphone was found. Plug one in, then press the microphone button again.",
  NotReadableError: "The microphone is in use by another program. Close that, then press the microphone button again.",
};

// From 0 to 1.
function levelOf(frame) {
  const samples = new Int16Array(frame);
  const power = samples.reduce((sum, sample) => sum + (sample / 32768) ** 2, 0) / samples.length;
  return Math.max(0, 1 - (10 * Math.log10(power)) / QUIETEST_DECIBELS);
}

export class Microphone {
  #context = null;
  #opening = null;
  #recent = [];
  #sink = null;

  constructor({ onLost, onLevel }) {
    Object.assign(this, { onLost, onLevel });
  }

  // Tells what stands in the way, as far as that is known without asking the user, and again when it changes.
  async watchPermission(onChange) {
    if (!navigator.mediaDevices) return onChange(INSECURE);
    const permission = await navigator.permissions?.query({ name: "microphone" }).catch(() => null);
    if (!permission) return;
    this.permission = permission; // Or it is collected, and its events with it.
    permission.onchange = () => onChange(permission.state === "denied" ? BLOCKED : "");
    permission.onchange();
  }

  open() {
    this.#opening ??= this.#connect().catch((error) => {
      this.#opening = null;
      throw new Error(ADVICE[error.name] ?? error.message);
    });
    this.#context?.resume();
    return this.#opening;
  }

  record(sink, { preRoll }) {
    if (preRoll) this.#recent.forEach(sink);
    this.#recent = [];
    this.#sink = sink;
  }

  pause() {
    this.#sink = null;
    this.onLevel(0);
  }

  async #connect() {
    if (!navigator.mediaDevices) throw new Error(INSECURE);
    const context = (this.#context ??= new AudioContext());
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: { channelCount: 1, echoCancellation: true, noiseSuppression: false },
    });
    context.resume();
    await context.audioWorklet.addModule(new URL("./capture.js", import.meta.url));
    const node = new AudioWorkletNode(context, "capture", {
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: "explicit",
    });
    node.port.onmessage = ({ data }) => {
      if (!this.#sink) return (this.#recent = [...this.#recent.slice(1 - PRE_ROLL_FRAMES), data]);
      this.#sink(data);
      this.onLevel(levelOf(data));
    };
    const source = context.createMediaStreamSource(stream);
    source.connect(node);
    stream.getAudioTracks()[0].onended = () => {
      source.disconnect();
      node.port.onmessage = null;
      this.#opening = null;
      this.#recent = [];
      this.onLost();
    };
  }
}
