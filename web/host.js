// What the viewer asks of the browser. src/viewer/host/page/js.rs imports these.

const fetching = {};
let hasFailed = false;
let program;
let worker;

// The worker loads this too, and has no document.
const cover = () => document.querySelector("main");
export const canvas = () => document.querySelector("canvas");
export const chooser = () => document.querySelector("input");
export const now = () => Date.now();
export const zone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;
export const userAgent = () => navigator.userAgent;
export const warn = (message) => console.warn(message);
export const pause = () => new Promise((resolve) => setTimeout(resolve));
export const ask = (hint, value) => prompt(hint, value) ?? undefined;
export const link = (fragment) => new URL(`#${fragment}`, location).href;
export const copy = async (text) => navigator.clipboard.writeText(text);

export function choose(key) {
  chooser().dataset.key = key;
  chooser().click();
}

export function download(name, bytes) {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([bytes]));
  anchor.download = name;
  anchor.click();
  // The browser may read it only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(anchor.href), 600_000);
}

/** One of the page's own files. It is rejected with the cause, in words. Those who ask at once share one download. */
export function fetchBytes(name) {
  const unreachable = () => Promise.reject("the connection failed");
  const read = (response) =>
    response.ok ? response.arrayBuffer().catch(unreachable) : Promise.reject(`the server answered ${response.status}`);
  fetching[name] ??= fetch(name)
    .then(read, unreachable)
    .finally(() => delete fetching[name]);
  return fetching[name];
}

/** Compiles the viewer as it comes. */
export async function compile(response) {
  program = await WebAssembly.compileStreaming(response);
  return program;
}

export function measureInWorker(width, height, first, second) {
  worker ??= new Worker("worker.js", { type: "module" });
  const pixels = [first.slice(), second.slice()];
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ program, pictures: [width, height, ...pixels] }, [port2, ...pixels.map(({ buffer }) => buffer)]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data: { result, failure } }) => (result ? resolve(result) : reject(failure));
    worker.onerror = () => {
      worker = undefined;
      reject("the worker could not be loaded");
    };
  });
}

/** A frame is on the screen. */
export function shown(title) {
  cover().hidden = !hasFailed;
  if (document.title !== title) document.title = title;
  canvas().dispatchEvent(new Event("shown"));
}

/** Covers the page with the reason why it cannot go on. Later failures only follow from the first. */
export function fail(message) {
  if (hasFailed) return;
  hasFailed = true;
  cover().hidden = false;
  cover().querySelector("progress").hidden = true;
  cover().querySelector("a").hidden = !location.hash;
  Object.assign(cover().querySelector("p"), { role: "alert", textContent: message });
}
