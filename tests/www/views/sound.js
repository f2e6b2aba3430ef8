import assert from "node:assert/strict";
import { it } from "node:test";
import { decodePng, eventually, exposeDevice } from "../canvas.js";
import { goTo, textOf, viewReady } from "../site.js";

const SMALL = { viewport: { width: 340, height: 700 } };

/** A WAV of 16-bit samples. `level` gets the time in seconds. */
function wavFile(name, seconds, level, rate = 44_100) {
  const length = Math.round(seconds * rate);
  const buffer = Buffer.alloc(44 + length * 2);
  buffer.write("RIFF....WAVEfmt ....................data");
  const words = { 4: 36 + length * 2, 16: 16, 20: 0x1_0001, 24: rate, 28: rate * 2, 32: 0x10_0002, 40: length * 2 };
  for (const [offset, value] of Object.entries(words)) buffer.writeUInt32LE(value, Number(offset));
  for (let i = 0; i < length; i++) buffer.writeInt16LE(Math.round(level(i / rate) * 32_767), 44 + i * 2);
  return { name, mimeType: "audio/wav", buffer };
}

const sine = (hertz, t) => Math.sin(2 * Math.PI * hertz * t);
/** 5 kHz at −20 dB for five seconds, and then 1,000 Hz at −6 dB over a weaker 3,217 Hz. */
const TONES = wavFile("tones.wav", 10, (t) =>
  t < 5 ? 0.1 * sine(5000, t) : 0.5 * sine(1000, t) + 0.02 * sine(3217, t),
);

async function openFile(page, file) {
  await page.setInputFiles("#source-input", file);
  await textOf(page, "#source-status", `${file.name}: `);
}

const expectPeak = (page, hertz, tolerance) =>
  eventually(page, async () => {
    const words = await textOf(page, "#sound-peak");
    assert.ok(Math.abs(parseFloat(words.replace(",", "")) - hertz) <= tolerance, `${words} is not ${hertz} Hz`);
  });

/** Checks that the brightest pixel of a column, at a share of the picture's width, lies beside a label of the axis. */
const expectLine = (page, share, label) =>
  eventually(page, async () => {
    const canvas = page.locator("#sound-canvas");
    const { width, height, at } = await decodePng(page, await canvas.screenshot());
    const light = Array.from({ length: height }, (_, y) => at(width * share, y).reduce((sum, value) => sum + value));
    const tick = await page.locator("#sound-axis").getByText(label, { exact: true }).boundingBox();
    const expected = tick.y + tick.height / 2 - (await canvas.boundingBox()).y;
    // The first and last rows may be partly the canvas's surroundings.
    const found = light.indexOf(Math.max(...light.slice(2, -2)), 2);
    assert.ok(light[found] > 300 && Math.abs(found - expected) <= 3, `the line is at ${found}, not at ${expected}`);
  });

/** Lists the page's audio contexts, and gives it a microphone that hears 700 Hz, or none while `window.isUnplugged`. */
function fakeAudio() {
  // A new page begins as about:blank, which is no secure context and so lacks this.
  if (!navigator.mediaDevices) return;
  const Original = AudioContext;
  window.contexts = [];
  window.AudioContext = class extends Original {
    constructor(options) {
      super(options);
      window.contexts.push(this);
    }
  };
  navigator.mediaDevices.getUserMedia = async () => {
    if (window.isUnplugged) throw new DOMException("Requested device not found", "NotFoundError");
    const context = new Original();
    const tone = new OscillatorNode(context, { frequency: 700 });
    tone.start();
    return (window.stream = tone.connect(context.createMediaStreamDestination()).stream);
  };
}

export function sound({ visit }) {
  // The CPU backend runs with its checks on, so a race or a stray index in any kernel fails these too.
  for (const webgpu of ["present", "absent"]) {
    it(`finds a file's tones, and draws them where the axis says (WebGPU ${webgpu})`, () =>
      visit("sound", { ...SMALL, webgpu, before: exposeDevice }, async (page) => {
        assert.match(await textOf(page, "#executor"), webgpu === "present" ? /software GPU/ : /CPU backend/);
        await openFile(page, TONES);
        await expectPeak(page, 1000, 1);
        assert.equal(await textOf(page, "#sound-peak-detail"), "Nearest note B5, at −6 dB");
        assert.deepEqual([await textOf(page, "#pause"), await textOf(page, "#frame-rate")], ["Play", "Still"]);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - document.body.clientWidth), 0);
        await expectLine(page, 0.45, "5 kHz");
        if (webgpu === "present") {
          // The rest then shows that the view goes on, with the same file, on a new device.
          await page.evaluate(() => window.canvasDevice.destroy());
          await textOf(page, "#notice", /Sluice recovered/);
          await viewReady(page);
        }
        await expectLine(page, 0.55, "1 kHz");

        await page.fill("#sound-position", "4");
        await expectPeak(page, 5000, 1);
        assert.match(await textOf(page, "#sound-peak-detail"), /−20 dB/);
        await expectLine(page, 0.65, "5 kHz");

        // The tone lies between two bins, which are 125 Hz apart.
        await page.selectOption("#sound-size", "256");
        await page.selectOption("#sound-scale", "speech");
        await openFile(
          page,
          wavFile("between.wav", 1, (t) => 0.5 * sine(2040, t), 8000),
        );
        await expectPeak(page, 2040, 3);
        await textOf(page, "#sound-resolution", /spans 8 ms, and its bins are 125 Hz apart/);

        await openFile(
          page,
          wavFile("silence.wav", 0.2, () => 0),
        );
        await textOf(page, "#sound-peak", /None/);
      }));
  }

  it("names what is wrong with a file, and keeps the good one, the place in it and the settings", () =>
    visit("sound", { ...SMALL, webgpu: "absent" }, async (page) => {
      await page.selectOption("#sound-size", "512");
      await page.fill("#sound-range", "60");
      await openFile(page, TONES);
      await page.fill("#sound-position", "3");
      for (const [file, cause] of [
        [
          { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("Hello") },
          /notes\.txt is not an audio file/,
        ],
        [{ ...TONES, name: "cut.wav", buffer: TONES.buffer.subarray(0, 30) }, /cut\.wav could not be decoded/],
        [{ ...TONES, name: "none.wav", buffer: Buffer.alloc(0) }, /none\.wav is empty/],
        [wavFile("long.wav", 16 * 60, () => 0, 3000), /long\.wav is too long: it lasts 16 minutes/],
      ]) {
        await page.setInputFiles("#source-input", file);
        await textOf(page, "#source-problem", cause);
      }
      await expectPeak(page, 5000, 2);

      for (const leave of [() => goTo(page, "device").then(() => goTo(page, "sound")), () => page.reload()]) {
        await leave();
        await viewReady(page);
        assert.equal(await textOf(page, "#source-bar [aria-pressed=true]"), "tones.wav");
        assert.deepEqual([await page.inputValue("#sound-size"), await textOf(page, "#sound-floor")], ["512", "−60 dB"]);
        await expectPeak(page, 5000, 2);
      }
    }));

  it("scrolls in silence until asked, hears the microphone, and releases everything on leaving", () => {
    const before = (context) => context.addInitScript(fakeAudio);
    return visit("sound", { ...SMALL, reducedMotion: "no-preference", before }, async (page) => {
      const states = () => page.evaluate(() => window.contexts.map(({ state }) => state));
      assert.match(await textOf(page, "#frame-source"), /gpu\.fft[^]*gpu\.reduce/);
      await textOf(page, "#frame-rate", /\d/);
      await textOf(page, "#frame-created", /^0 in the last/);
      await textOf(page, "#frame-submits", /^1$/);
      assert.deepEqual(await states(), []);
      await page.click("#sound-listen");
      await eventually(page, async () => assert.deepEqual(await states(), ["running"]));

      await page.evaluate(() => (window.isUnplugged = true));
      await page.click("#source-live");
      await textOf(page, "#source-problem", /found no microphone/);
      await page.evaluate(() => (window.isUnplugged = false));
      await page.click("#source-live");
      await textOf(page, "#source-status", /microphone is on/);
      await expectPeak(page, 700, 2);

      await goTo(page, "device");
      assert.equal(await page.evaluate(() => window.stream.getTracks()[0].readyState), "ended");
      await eventually(page, async () => assert.deepEqual(await states(), ["closed", "closed"]));
    });
  });
}
