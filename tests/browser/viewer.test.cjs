// The viewer in a real browser, against the native program. scripts/test runs these.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { gzipSync } = require("node:zlib");
const { Visit, until } = require("./rig.cjs");

const NOON = "time=2024-06-21T12:00Z";
/** The heights of the status line, the compare card and the strip. */
const [STATUS, CARD, STRIP] = [34, 62, 95];

test("scrub, undo, capture, reopen and compare", async (t) => {
  const visit = await Visit.begin(t);
  const { page } = visit;
  await visit.open(`${NOON}&place=Cairo&show=grid`);
  await visit.press("ArrowRight", "Shift+ArrowRight");
  await visit.address("two steps", ({ time }) => time === "2024-06-21T13:10:00Z");
  await page.keyboard.down("ArrowRight");
  await until("scrubbing", async () => (await page.title()) === "daylit");
  await page.keyboard.up("ArrowRight");
  await visit.address("whole steps", ({ time }) => time > "2024-06-21T13:20:00Z" && time.endsWith("0:00Z"));
  await visit.press("Control+z");
  await visit.address("the undoing", ({ time }) => time === "2024-06-21T13:10:00Z");

  const first = await visit.download(() => visit.press("s"));
  assert.equal(first, "daylit_0001_20240621T131000Z.png");
  visit.daylit(`render --scene ${first} -o native.png`);
  t.diagnostic(`FLIP against the native program: ${visit.flip(first, "native.png")}`);
  assert.ok(visit.flip(first, "native.png") <= 0.015);
  visit.daylit(`render --scene ${first} --size 800x${500 - STATUS} -o shown.png`);
  await visit.shows("shown.png", 0, 0, 800, 500 - STATUS);

  await visit.press("PageUp", "v");
  await visit.address("a map in July", ({ time, view }) => view === "map" && time.startsWith("2024-07"));
  await visit.drop(first);
  await visit.address("the dropped capture", ({ time, view }) => !view && time === "2024-06-21T13:10:00Z");

  // Two small captures are shown pixel for pixel.
  visit.daylit("render --time 2024-06-21T12:00Z --size 320x180 -o a.png");
  visit.daylit("render --time 2024-12-21T18:00Z --size 320x180 -o b.png");
  visit.daylit("compare a.png b.png --max-flip 1 --diff heat.png");
  await visit.drop("a.png", "b.png");
  await visit.address("the last capture", ({ time }) => time.startsWith("2024-12"));
  await visit.press("g");
  await visit.rests();
  const row = 500 - STATUS - STRIP + 22;
  await page.mouse.click(228, row);
  await page.mouse.click(40, row);
  await visit.press("g", "c");
  const top = CARD + (500 - CARD - STATUS - 180) / 2;
  await visit.shows("a.png", 40, top, 320, 180);
  await visit.shows("b.png", 440, top, 320, 180);
  await visit.press("c");
  await visit.shows("heat.png", 240, top, 320, 180);
  assert.deepEqual(visit.errors, []);
});

test("the first picture is within 8 MB, sharper maps come when needed, and a paused page draws nothing", async (t) => {
  const visit = await Visit.begin(t);
  const maps = () => visit.served.map(({ name }) => name).filter((name) => name.startsWith("maps/"));
  const loading = visit.page.getByRole("progressbar");
  visit.gate = (name) => name.endsWith(".wasm") && loading.waitFor();
  await visit.open(`${NOON}&place=Munich`);
  const bytes = visit.served.reduce((sum, file) => sum + gzipSync(file.bytes).length, 0);
  t.diagnostic(`gzipped bytes for the first picture: ${bytes}`);
  assert.ok(bytes <= 8e6);
  await visit.rests();
  assert.deepEqual(maps(), []);

  // A link that needs a sharper map and the outlines of the zones shows a picture before they have come.
  let release;
  const released = new Promise((resolve) => (release = resolve));
  visit.gate = (name) => name.startsWith("maps/") && released;
  await visit.page.goto("about:blank");
  await visit.open(`${NOON}&place=43,-8&zoom=6&look=lambert`);
  release();
  await until("the zone", async () => (await visit.page.title()).endsWith("14:00:00 CEST"));
  visit.daylit(`render --time 2024-06-21T12:00Z --place 43,-8 --zoom 6 --look lambert --size 800x${500 - STATUS} -o sharp.png`);
  await visit.shows("sharp.png", 0, 0, 800, 500 - STATUS);
  assert.equal(maps().length, 2);

  // A local time does wait for its zone.
  await visit.page.goto("about:blank");
  await visit.open("time=2024-06-21T12:00&place=43,-8&look=lambert");
  await visit.address("noon in Spain", ({ time }) => time === "2024-06-21T10:00:00Z");
  assert.deepEqual(visit.requests.filter((url) => !url.startsWith(visit.home)), []);
  assert.deepEqual(visit.errors, []);
});

test("dropped maps and markers are drawn, and links are copied, pasted and followed", async (t) => {
  const visit = await Visit.begin(t);
  await visit.open(`${NOON}&view=map&look=lambert&place=S%C3%A3o%20Paulo`);
  visit.daylit("render --time 2024-01-01 --view map --center 0,90 --size 256x128 --no-metadata -o ground.png");
  fs.writeFileSync(visit.file("towns.csv"), "lat,lon,name\n10,20,Here\n");
  await visit.drop("ground.png", "towns.csv");
  await visit.address("the files", (options) => options["day-map"] === "ground.png" && options.markers === "towns.csv");
  const capture = await visit.download(() => visit.press("s"));
  visit.daylit(`render --scene ${capture} -o native.png`);
  assert.ok(visit.flip(capture, "native.png") <= 0.015);
  assert.match(visit.daylit(`scene --scene ${await visit.download(() => visit.press("Control+s"))}`), /towns\.csv/);

  await visit.press("Control+c");
  const link = await until("the link", () => visit.page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(link, visit.page.url());
  await visit.page.evaluate(() => (location.hash = "time=2001-01-01&place=Tokyo"));
  await until("the new address", async () => (await visit.page.title()).includes("1 Jan 2001 00:00:00 JST"));
  await visit.address("Tokyo", ({ time }) => time === "2000-12-31T15:00:00Z");
  await visit.press("Control+v");
  await until("the pasted link", () => visit.page.url() === link);

  // On its own the link lacks those files, and goes on without them.
  await visit.page.goto("about:blank");
  await visit.open(new URL(link).hash.slice(1));
  await visit.address("no files", (options) => options.place === "São Paulo" && !options["day-map"]);
  assert.deepEqual(visit.errors, []);
});

test("on a phone, fingers turn and zoom the globe and work the panel", async (t) => {
  const phone = { viewport: { width: 390, height: 780 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
  const visit = await Visit.begin(t, phone);
  await visit.open(`${NOON}&center=0,0&look=lambert`);
  const session = await visit.page.context().newCDPSession(visit.page);
  const gesture = async (...steps) => {
    for (const [index, columns] of [...steps, []].entries()) {
      const type = index === 0 ? "touchStart" : columns.length > 0 ? "touchMove" : "touchEnd";
      await session.send("Input.dispatchTouchEvent", { type, touchPoints: columns.map((x, id) => ({ x, y: 356, id })) });
      await visit.page.waitForTimeout(200);
    }
  };
  await gesture([195], [215], [235]);
  await visit.address("the turn", ({ center }) => Number(center.split(",")[1]) < -5);
  await gesture([155, 235], [155, 236], [135, 255], [115, 275]);
  await visit.address("the pinch", ({ zoom }) => Math.abs(zoom - 2) < 0.1);

  await visit.page.touchscreen.tap(300, 763);
  await visit.rests();
  await visit.page.touchscreen.tap(48, 395);
  await visit.address("the pinch undone", ({ zoom, center }) => !zoom && center !== "0,0");
  visit.page.once("dialog", (dialog) => dialog.accept("Nairobi"));
  await visit.page.touchscreen.tap(250, 642);
  await visit.address("the place", ({ place }) => place === "Nairobi");
  assert.deepEqual(visit.errors, []);
});

test("it says plainly when there is no WebGPU", async (t) => {
  const visit = await Visit.begin(t, { flags: ["--disable-gpu"] });
  await visit.page.goto(visit.home);
  assert.match(await visit.page.getByRole("alert").textContent(), /WebGPU, which this browser does not offer/);
  assert.ok(!visit.served.some(({ name }) => name.endsWith(".wasm")));
});

test("it says plainly what is wrong with a link", async (t) => {
  const visit = await Visit.begin(t);
  for (const [fragment, cause] of [
    ["time=2023-02-29", /bad value.*2023-02-29/s],
    ["zom=2", /the nearest is 'zoom'/],
    ["look=%3Cb%3Ebold%3C/b%3E", /'<b>bold<\/b>'/],
  ]) {
    await visit.page.goto("about:blank");
    await visit.page.goto(`${visit.home}#${fragment}`);
    assert.match(await visit.page.getByRole("alert").textContent(), cause);
  }
  await visit.page.getByRole("link").click();
  await until("the present", async () => (await visit.page.title()) === "daylit – real time");
});
