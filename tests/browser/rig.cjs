// The page that scripts/web built, served from this process and opened in Chromium.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { chromium } = require("playwright-core");

const ROOT = path.resolve(__dirname, "../..");
const SITE = path.join(ROOT, "target/web");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
/** Headless Chromium has WebGPU only with all of these. */
const WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"];
/** There for a failure only, so that a slow machine passes too. */
const PATIENCE_MS = 120_000;

/** Polls until `probe` gives something true, and returns that. */
async function until(what, probe) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(100)) {
    const value = await probe();
    if (value) return value;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** Counts, in the page, what it asks of the GPU and the screen. */
function countWork() {
  window.work = 0;
  for (const [owner, name] of [[window.GPUQueue?.prototype ?? {}, "submit"], [window, "requestAnimationFrame"]]) {
    const original = owner[name];
    owner[name] = function (...values) {
      window.work += 1;
      return original.apply(this, values);
    };
  }
}

class Visit {
  /** The files that have been served, in order. */
  served = [];
  /** Every address that the page has asked for, and every error that it has logged. */
  requests = [];
  errors = [];
  /** Awaited before a file is served. It may throw, for a 404. */
  gate = async () => {};

  /** A browser with an empty page. All is closed when the test ends. */
  static async begin(test, { flags = WEBGPU, ...device } = {}) {
    const visit = new Visit();
    visit.folder = fs.mkdtempSync(path.join(os.tmpdir(), "daylit-"));
    const server = http.createServer((request, response) => visit.#serve(request, response));
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    // In a folder, as on most hosts.
    visit.home = `http://127.0.0.1:${server.address().port}/earth/`;
    const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
    const browser = await chromium.launch({ executablePath, args: flags });
    test.after(async () => {
      await browser.close();
      server.close();
      fs.rmSync(visit.folder, { recursive: true });
    });
    const permissions = ["clipboard-read", "clipboard-write"];
    visit.page = await browser.newPage({ viewport: { width: 800, height: 500 }, permissions, ...device });
    visit.page.setDefaultTimeout(PATIENCE_MS);
    visit.page.on("request", (request) => visit.requests.push(request.url()));
    visit.page.on("pageerror", (error) => visit.errors.push(error.message));
    visit.page.on("console", (message) => message.type() === "error" && visit.errors.push(message.text()));
    await visit.page.addInitScript(countWork);
    return visit;
  }

  async #serve(request, response) {
    const name = request.url.replace(/^\/earth\//, "") || "index.html";
    try {
      await this.gate(name);
      const bytes = fs.readFileSync(path.join(SITE, name));
      this.served.push({ name, bytes });
      response.writeHead(200, { "Content-Type": TYPES[path.extname(name)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  }

  /** Follows a link, and waits for the first picture. */
  async open(fragment) {
    await this.page.goto(`${this.home}index.html#${fragment}`);
    await until("the first picture", async () => {
      assert.deepEqual([...this.errors, ...(await this.page.getByRole("alert").allTextContents())], []);
      return this.page.locator("main").isHidden();
    });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Waits for the address to hold a scene that passes a test, and returns its options. */
  address(what, isRight) {
    const options = () => Object.fromEntries(new URLSearchParams(new URL(this.page.url()).hash.slice(1)));
    return until(`${what} in the address`, () => isRight(options()) && options());
  }

  /** Does something that downloads, and returns the file's name in the scratch folder. */
  async download(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    await download.saveAs(this.file(download.suggestedFilename()));
    return download.suggestedFilename();
  }

  /** Drops files of the scratch folder on the page. */
  async drop(...names) {
    const files = names.map((name) => [name, fs.readFileSync(this.file(name)).toString("base64")]);
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of files) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))], name));
      }
      document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, files);
  }

  file(name) {
    return path.join(this.folder, name);
  }

  /** Runs the native program in the scratch folder. */
  daylit(words) {
    return execFileSync(path.join(ROOT, "target/debug/daylit"), words.split(" "), { cwd: this.folder }).toString();
  }

  flip(first, second) {
    return JSON.parse(this.daylit(`compare ${first} ${second} --max-flip 1 --format json`)).flip_mean;
  }

  /** Waits until a rectangle of the page, in CSS pixels, looks like a picture. */
  async shows(name, x, y, width, height) {
    await until(`${name} on the page`, async () => {
      await this.page.screenshot({ path: this.file("screen.png"), clip: { x, y, width, height } });
      return this.flip(name, "screen.png") < 0.015;
    });
  }

  /** Waits for a spell of two seconds in which the page draws nothing. */
  async rests() {
    const work = () => this.page.evaluate(() => window.work);
    await until("a spell with no drawing", async () => (await work()) === (await sleep(2000).then(work)));
  }
}

module.exports = { Visit, until };
