// On the audio thread: turns the microphone into 20 ms frames of 16-bit samples.

registerProcessor("capture", class extends AudioWorkletProcessor {
  frame = new Int16Array(Math.round(sampleRate / 50));
  filled = 0;

  process([channels]) {
    for (const sample of channels[0] ?? []) {
      this.frame[this.filled++] = 32767 * Math.max(-1, Math.min(1, sample));
      if (this.filled === this.frame.length) {
        this.port.postMessage(this.frame);
        this.filled = 0;
      }
    }
    return true;
  }
});
