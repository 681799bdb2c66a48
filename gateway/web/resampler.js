// Converts a stream to another sample rate, with a windowed-sinc filter so that high sounds don't fold into speech.

const ZERO_CROSSINGS = 12;

export class Resampler {
  constructor(fromRate, toRate) {
    this.step = fromRate / toRate;
    this.cutoff = 0.92 * Math.min(1, toRate / fromRate);
    this.reach = Math.ceil(ZERO_CROSSINGS / this.cutoff);
    this.unread = new Float32Array(this.reach);
    this.position = this.reach;
  }

  push(samples) {
    if (this.step === 1) return samples;
    const input = new Float32Array(this.unread.length + samples.length);
    input.set(this.unread);
    input.set(samples, this.unread.length);
    const output = [];
    for (; this.position + this.reach < input.length; this.position += this.step) {
      output.push(this.#sampleAt(input, this.position));
    }
    const spent = Math.floor(this.position) - this.reach;
    this.unread = input.slice(spent);
    this.position -= spent;
    return Float32Array.from(output);
  }

  #sampleAt(input, position) {
    let sum = 0;
    for (let at = Math.ceil(position - this.reach); at <= position + this.reach; at++) {
      const distance = at - position;
      const angle = Math.PI * this.cutoff * distance;
      const taper = 0.5 + 0.5 * Math.cos((Math.PI * distance) / this.reach);
      sum += input[at] * taper * (angle === 0 ? 1 : Math.sin(angle) / angle);
    }
    return sum * this.cutoff;
  }
}
