// The AudioWorklet: microphone samples in, 16 kHz PCM16 frames out.

import { Resampler } from "./resampler.js";

const RATE = 16000;
const FRAME = 320; // 20 ms, which is the most that a release can leave unsent.

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    resampler = new Resampler(sampleRate, RATE);
    frame = new Int16Array(FRAME);
    filled = 0;

    process([[samples]]) {
      for (const sample of samples ? this.resampler.push(samples) : []) {
        this.frame[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
        if (this.filled === FRAME) {
          this.port.postMessage(this.frame.slice().buffer);
          this.filled = 0;
        }
      }
      return true;
    }
  },
);
