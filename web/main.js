// Loads the viewer, and tells it what happens outside its canvas.

import init, * as viewer from "./daylit.js";
import { canvas, chooser, compile, fail } from "./host.js";

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 400;
/** A page's memory is 4 GB at most, and holds a file several times over while it is decoded. */
const MOST_FILE_BYTES = 500e6;

async function loadProgram() {
  const progress = document.querySelector("progress");
  const response = await fetch("daylit_bg.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, output) {
      progress.value += chunk.length;
      output.enqueue(chunk);
    },
  });
  // Not every server knows this type, without which it cannot be compiled as it comes.
  const headers = { "Content-Type": "application/wasm" };
  await init({ module_or_path: await compile(new Response(response.body.pipeThrough(counter), { headers })) });
}

/** Chromium's device emulation gives an element's size in the real screen's pixels. Without that, winit works it out. */
async function distrustEmulatedPixels() {
  const [entry] = await new Promise((resolve) => new ResizeObserver(resolve).observe(canvas()));
  const pixels = entry.devicePixelContentBoxSize?.[0].inlineSize;
  if (Math.abs(pixels - entry.contentRect.width * devicePixelRatio) > 2) {
    delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;
  }
}

async function useFiles(files, key = "") {
  const names = [];
  for (const file of files) {
    try {
      if (file.size > MOST_FILE_BYTES) throw new Error(`a page takes files of up to ${MOST_FILE_BYTES / 1e6} MB`);
      names.push(viewer.addFile(file.name, new Uint8Array(await file.arrayBuffer())));
    } catch (error) {
      viewer.failed(`cannot read ${file.name}: ${error.message}`);
    }
  }
  viewer.useFiles(names, key);
  canvas().focus();
}

/** The browser keeps its function keys and shortcuts, among them pasting, but for those that the viewer has. */
function isViewersKey({ key, ctrlKey, metaKey, altKey }) {
  if (/^F\d+$/.test(key)) return false;
  return !(ctrlKey || metaKey || altKey) || /^(Arrow.+|[aosz])$/i.test(key);
}

function listen() {
  const claim = (event) => event.preventDefault();
  canvas().addEventListener("keydown", (event) => isViewersKey(event) && claim(event));
  canvas().addEventListener("wheel", claim, { passive: false });
  canvas().addEventListener("contextmenu", claim);
  addEventListener("focus", () => canvas().focus());

  addEventListener("paste", ({ clipboardData }) => {
    if (clipboardData.files.length > 0) useFiles([...clipboardData.files]);
    else viewer.pasted(clipboardData.getData("text"));
  });
  addEventListener("dragover", (event) => {
    claim(event);
    viewer.dropping(true);
  });
  addEventListener("dragleave", () => viewer.dropping(false));
  addEventListener("drop", (event) => {
    claim(event);
    useFiles([...event.dataTransfer.files]);
  });
  chooser().addEventListener("change", ({ target }) => {
    useFiles([...target.files], target.dataset.key);
    target.value = "";
  });

  let timer;
  const follow = () => {
    timer = undefined;
    const fragment = viewer.address();
    history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname + location.search);
  };
  canvas().addEventListener("shown", () => (timer ??= setTimeout(follow, ADDRESS_DELAY_MS)));
  addEventListener("hashchange", ({ newURL }) => viewer.linked(new URL(newURL).hash.slice(1)));
}

async function main() {
  if (!(await navigator.gpu?.requestAdapter())) {
    const remedy = isSecureContext
      ? "Try a current Chrome, Edge, Firefox or Safari, with graphics acceleration on."
      : "Browsers give it only to pages that come over https, or from localhost.";
    return fail(`This page draws with WebGPU, which this browser does not offer here.\n${remedy}`);
  }
  try {
    await loadProgram();
  } catch (error) {
    return fail(`The viewer could not be loaded: ${error.message}`);
  }
  await distrustEmulatedPixels();
  document.querySelector("p").textContent = "Drawing…";
  try {
    await viewer.start(location.hash.slice(1));
  } catch (error) {
    addEventListener("hashchange", () => location.reload());
    return fail(`This link has a bad value.\n${error.message}`);
  }
  listen();
  canvas().focus();
}

main();
