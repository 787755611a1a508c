// A call from this browser: the microphone goes up a WebSocket, and the reply is played.

const LEAD_SECONDS = 0.04; // Audio is scheduled this far ahead, so that its start is not cut.
const LAST_WORD_MS = 1500; // How long the server has to say how a call ended.
const FULL_SCALE = 32768;

/** `on` has level(0..1), turn(turn) and end(result or null). Resolves to {press, hangUp}. */
export async function dial(caller, on) {
  if (!navigator.mediaDevices) {
    throw new Error("Browsers give the microphone only to HTTPS pages and localhost.");
  }
  const microphone = await navigator.mediaDevices
    .getUserMedia({ audio: { channelCount: 1, echoCancellation: true } })
    .catch((error) => {
      throw new Error(`The microphone is not available: ${error.message}.`);
    });
  const context = new AudioContext();
  await context.audioWorklet.addModule("/static/capture.js");
  const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/calls/stream`);
  const isOpen = () => socket.readyState === WebSocket.OPEN;
  const send = (message) => isOpen() && socket.send(JSON.stringify(message));
  let speaker, result;

  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    send({ event: "start", rate: context.sampleRate, caller });
    context.createMediaStreamSource(microphone).connect(capture);
  };
  capture.port.onmessage = ({ data }) => {
    if (isOpen()) socket.send(data);
    on.level(data.reduce((peak, sample) => Math.max(peak, sample), 0) / FULL_SCALE);
  };
  socket.onmessage = ({ data }) => {
    if (data instanceof ArrayBuffer) return speaker.play(new Int16Array(data));
    const message = JSON.parse(data);
    if (message.event === "start") speaker = new Speaker(message.rate);
    if (message.event === "clear") speaker.clear();
    if (message.event === "mark") speaker.after(() => send({ event: "mark", name: message.name }));
    if (message.event === "turn") on.turn(message);
    if (message.event === "end") result = message;
  };
  socket.onclose = () => {
    microphone.getTracks().forEach((track) => track.stop());
    capture.port.onmessage = null;
    context.close();
    speaker?.close();
    on.end(result);
  };
  return {
    press: (key) => send({ event: "key", key }),
    hangUp() {
      send({ event: "hangup" });
      setTimeout(() => socket.close(), LAST_WORD_MS);
    },
  };
}

/** Runs at the line's own rate, so that its pieces join without clicks. */
class Speaker {
  #context;
  #playing = new Set();
  #until = 0;

  constructor(rate) {
    this.#context = new AudioContext({ sampleRate: rate });
  }

  play(samples) {
    const context = this.#context;
    const buffer = context.createBuffer(1, samples.length, context.sampleRate);
    buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / FULL_SCALE), 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    if (this.#until <= context.currentTime) this.#until = context.currentTime + LEAD_SECONDS;
    source.connect(context.destination);
    source.onended = () => this.#playing.delete(source);
    source.start(this.#until);
    this.#until += buffer.duration;
    this.#playing.add(source);
  }

  /** Calls back once all that is queued has played or been cleared. */
  after(callback) {
    const last = [...this.#playing].at(-1);
    last ? last.addEventListener("ended", callback) : callback();
  }

  clear() {
    this.#playing.forEach((source) => source.stop());
    this.#until = 0;
  }

  close() {
    this.#context.close();
  }
}
