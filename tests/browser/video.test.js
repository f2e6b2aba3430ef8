// Video frames as arguments. Firefox has no external textures, so there the refusal is what is checked.
import { assert } from "chai";
import { withPatch } from "../support/faults.js";
import { assertContents, assertRejects, assertThrows } from "../support/index.js";
import { kernelWith } from "../support/kernels.js";
import { DRY, WEBGPU, nextTask, onRuntime, range } from "../support/runtimes.js";

const ONE = { threads: 1 };
const [RED, GREEN, BLUE] = [0, 1, 2].map((channel) => range(3, (other) => Number(other === channel)));

/** Gives the colour of the frame's middle, with each channel 0 or 1. */
const PICK = kernelWith(
  `@group(0) @binding(0) var video: texture_external; @group(0) @binding(1) var blend: sampler;
  @group(0) @binding(2) var<storage, read_write> colour: vec3f;`,
  "colour = round(textureSampleBaseClampToEdge(video, blend, vec2(0.5)).rgb);",
);

function pick(gpu, video, colour = gpu.zeros("f32", 3)) {
  gpu.kernel(PICK).launch({ video, blend: { magFilter: "linear" }, colour }, ONE);
  return colour;
}

function paint(canvas, colour) {
  const context = canvas.getContext("2d");
  context.fillStyle = `rgb(${colour.map((channel) => 255 * channel)})`;
  context.fillRect(0, 0, canvas.width, canvas.height);
  return canvas;
}

const frameOf = (colour) => new VideoFrame(paint(new OffscreenCanvas(16, 16), colour), { timestamp: 0 });

async function withPlayingVideo(colour, body) {
  const canvas = paint(Object.assign(document.createElement("canvas"), { width: 16, height: 16 }), colour);
  const video = Object.assign(document.createElement("video"), { muted: true, srcObject: canvas.captureStream() });
  // The stream gets a frame only when the canvas changes.
  const painter = setInterval(() => paint(canvas, colour), 10);
  try {
    await video.play();
    await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
    await body(video);
  } finally {
    clearInterval(painter);
    video.srcObject.getTracks().forEach((track) => track.stop());
  }
}

function testsOfBadVideo(test) {
  test("is refused at the call if it is closed or has no frame yet, and the runtime works on", async (gpu) => {
    const [closed, colour] = [frameOf(RED), gpu.from([7, 7, 7])];
    closed.close();
    assertThrows(() => pick(gpu, closed, colour), "invalid-argument", /"video".*closed VideoFrame/);
    assertThrows(() => pick(gpu, document.createElement("video"), colour), "invalid-argument", /no frame yet/);
    assertThrows(() => pick(gpu, colour), "invalid-argument", /expected a VideoFrame/);
    await assertContents(colour, [7, 7, 7]);
  });

  test("suits no other binding, and cannot be wrapped", (gpu) => {
    const kernel = gpu.kernel(kernelWith("@group(0) @binding(0) var t: texture_2d<f32>;", "_ = t;"));
    const frame = frameOf(RED);
    assertThrows(() => kernel.launch({ t: frame }, ONE), "invalid-argument", /texture_external/);
    assertThrows(() => gpu.wrap(frame), "invalid-argument", /video frame/);
    frame.close();
  });
}

describe("a video frame on a dry device", () => {
  const standIns = { main: ({ video, colour }) => colour.fill(video.displayWidth) };
  const test = onRuntime(it, { ...DRY, standIns });
  testsOfBadVideo(test);

  test("reaches the stand-in as it is", async (gpu) => {
    const frame = frameOf(RED);
    await assertContents(pick(gpu, frame), [16, 16, 16]);
    frame.close();
  });
});

describe("a video frame", () => {
  const test = onRuntime(it, WEBGPU);
  if (!("importExternalTexture" in GPUDevice.prototype)) {
    test("is refused by a browser with no external textures", (gpu) => {
      assertThrows(() => gpu.kernel(PICK), "unsupported", /texture_external/);
    });
    return;
  }
  testsOfBadVideo(test);

  test("may be closed as soon as the launch returns, which compiled ahead", async (gpu) => {
    await gpu.kernel(PICK).compile();
    const colours = [RED, GREEN, BLUE].map((given) => {
      const frame = frameOf(given);
      const colour = pick(gpu, frame);
      frame.close();
      return colour;
    });
    for (const [place, expected] of [RED, GREEN, BLUE].entries()) await assertContents(colours[place], expected);
    assert.equal(gpu.stats().pipelinesCompiled, 1);
  });

  test("may be in planes of luma and chroma", async (gpu) => {
    const [luma, blue, red] = [range(16, () => 41), range(4, () => 240), range(4, () => 110)];
    const layout = { format: "I420", codedWidth: 4, codedHeight: 4, timestamp: 0 };
    const frame = new VideoFrame(Uint8Array.from([...luma, ...blue, ...red]), layout);
    await assertContents(pick(gpu, frame), BLUE);
    frame.close();
  });

  test("may be the app's own import, which gets a new bind group each time until it expires", async (gpu) => {
    const [source, colour] = [frameOf(GREEN), gpu.zeros("f32", 3)];
    const imported = gpu.device.importExternalTexture({ source });
    await assertContents(pick(gpu, imported, colour), GREEN);
    const { bindGroupsCreated } = gpu.stats();
    await assertContents(pick(gpu, imported, colour), GREEN);
    assert.equal(gpu.stats().bindGroupsCreated, bindGroupsCreated + 1);
    source.close();
    await nextTask();
    await assertRejects(pick(gpu, imported, colour).read(), "invalid-argument");
  });

  test("may be a texture instead", async (gpu) => {
    const texture = gpu.texture({ size: [1, 1], format: "rgba8unorm" });
    texture.write(Uint8Array.of(0, 0, 255, 255));
    await assertContents(pick(gpu, texture), BLUE);
    await assertContents(pick(gpu, texture.expose()), BLUE);
  });

  test("that the browser will not import is refused with its reason", async (gpu) => {
    const frame = frameOf(RED);
    const taint = () => assert.fail("it is cross-origin");
    const refusal = () => assertThrows(() => pick(gpu, frame), "invalid-argument", /cannot import.*cross-origin/);
    await withPatch(GPUDevice.prototype, "importExternalTexture", taint, refusal);
    frame.close();
  });

  test("comes from a video element, which can be tuned on only while it is paused", (gpu) =>
    withPlayingVideo(GREEN, async (video) => {
      await assertContents(pick(gpu, video), GREEN);
      const tunable = gpu.tunable({ name: "pick", configs: [1, 2], run: (_, args) => pick(gpu, args.video) });
      await assertRejects(tunable.tune({ video }), "tuning", /playing/);
      video.pause();
      const { results } = await tunable.tune({ video });
      assert.deepEqual(
        results.map(({ status }) => status),
        ["ok", "ok"],
      );
      await assertContents(tunable.run({ video }), GREEN);
    }));

  test("may be closed inside a tunable, and Sluice then closes each copy that it made", async (gpu) => {
    const run = () => {
      const frame = frameOf(BLUE);
      const colour = pick(gpu, frame);
      frame.close();
      return colour;
    };
    const [tunable, copies] = [gpu.tunable({ name: "pick", configs: [1, 2], run }), []];
    const noteCopy = (clone) => copies[copies.push(clone()) - 1];
    await withPatch(VideoFrame.prototype, "clone", noteCopy, async () => {
      await tunable.tune({});
      await assertContents(tunable.run({}), BLUE);
    });
    assert.isAbove(copies.length, 2);
    assert.isEmpty(copies.filter(({ codedWidth }) => codedWidth > 0));
  });

  test("is left alone by a rehearsal, which compiles its kernel", async (gpu) => {
    const frame = frameOf(RED);
    await gpu.rehearse(() => pick(gpu, frame));
    assert.isTrue(gpu.kernel(PICK).isCompiled);
    await assertContents(pick(gpu, frame), RED);
    frame.close();
  });
});
