// Plays replies back to back, and reports each one when it has been heard.

export class Player {
  #sources = new Set();
  #freeAt = 0;

  constructor(onDone) {
    this.onDone = onDone;
  }

  get playing() {
    return this.#sources.size > 0;
  }

  play(context, { replyId, sampleRate }, frames) {
    const samples = frames.flatMap((frame) => Array.from(new Int16Array(frame), (sample) => sample / 32768));
    if (!context || samples.length === 0) return this.onDone(replyId);
    const buffer = context.createBuffer(1, samples.length, sampleRate);
    buffer.getChannelData(0).set(samples);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.onended = () => {
      this.#sources.delete(source);
      this.onDone(replyId);
    };
    this.#freeAt = Math.max(this.#freeAt, context.currentTime);
    source.start(this.#freeAt);
    this.#freeAt += buffer.duration;
    this.#sources.add(source);
  }

  stop() {
    for (const source of this.#sources) source.stop();
    this.#sources.clear();
    this.#freeAt = 0;
  }
}
