// Compares two pictures, on a thread of its own.

import init, { measure } from "./daylit.js";

onmessage = async ({ data: { program, pictures }, ports: [port] }) => {
  try {
    await init({ module_or_path: program });
    const result = measure(...pictures);
    port.postMessage({ result }, [result.buffer]);
  } catch (error) {
    port.postMessage({ failure: error.message });
  }
};
