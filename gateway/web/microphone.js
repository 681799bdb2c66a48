// The microphone stays open once allowed, so that no first word is lost. Nothing leaves the page until `record`.

const PRE_ROLL_FRAMES = 12;

const ADVICE = {
  NotAllowedError: "The microphone is blocked. Allow it in this site's settings, beside the address.",
  NotFoundError: "No microphone was found. Plug one in and try again.",
  NotReadableError: "The microphone is in use by another program.",
};

export class Microphone {
  #opening = null;
  #recent = [];
  #sink = null;

  constructor(onLost) {
    this.onLost = onLost;
  }

  open(context) {
    this.#opening ??= this.#connect(context).catch((error) => {
      this.#opening = null;
      throw new Error(ADVICE[error.name] ?? error.message);
    });
    return this.#opening;
  }

  record(sink, { preRoll }) {
    if (preRoll) this.#recent.forEach(sink);
    this.#recent = [];
    this.#sink = sink;
  }

  pause() {
    this.#sink = null;
  }

  async #connect(context) {
    if (!navigator.mediaDevices) {
      throw new Error("Browsers only allow the microphone on localhost or over HTTPS.");
    }
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: { channelCount: 1, echoCancellation: true, noiseSuppression: false },
    });
    await context.audioWorklet.addModule(new URL("./capture.js", import.meta.url));
    const node = new AudioWorkletNode(context, "capture", {
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: "explicit",
    });
    node.port.onmessage = ({ data }) => {
      if (this.#sink) this.#sink(data);
      else this.#recent = [...this.#recent.slice(1 - PRE_ROLL_FRAMES), data];
    };
    const source = context.createMediaStreamSource(stream);
    source.connect(node);
    stream.getAudioTracks()[0].onended = () => {
      source.disconnect();
      this.#opening = null;
      this.onLost();
    };
  }
}
