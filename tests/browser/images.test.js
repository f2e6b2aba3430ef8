// Writing images to textures, on a real device and on a dry one.
import { assert } from "chai";
import { assertThrows } from "../support/index.js";
import { DRY, WEBGPU, onRuntime } from "../support/runtimes.js";

const PIXELS = [255, 0, 51, 255, 0, 102, 255, 255];
const imageData = (pixels = PIXELS) => new ImageData(Uint8ClampedArray.from(pixels), 2, 1);
const bytesOf = async (texture) => [...(await texture.read())];

function canvasOf(canvas, pixels) {
  Object.assign(canvas, { width: 2, height: 1 });
  canvas.getContext("2d").putImageData(imageData(pixels), 0, 0);
  return canvas;
}

for (const [name, options] of Object.entries({ "a real device": WEBGPU, "a dry one": DRY })) {
  const test = onRuntime(it, options);
  const textureOf = (gpu, format = "rgba8unorm") => gpu.texture({ size: [2, 1], format });

  describe(`an image, on ${name},`, () => {
    test("of each kind becomes the texture's texels", async (gpu) => {
      const canvases = [new OffscreenCanvas(2, 1), document.createElement("canvas")].map((it) => canvasOf(it));
      const frame = new VideoFrame(canvases[0], { timestamp: 0 });
      for (const image of [imageData(), await createImageBitmap(imageData()), ...canvases, frame]) {
        const texture = textureOf(gpu);
        texture.write(image);
        assert.deepEqual(await bytesOf(texture), PIXELS, image.constructor.name);
      }
      frame.close();
    });

    test("is converted to sRGB", async (gpu) => {
      const texture = textureOf(gpu);
      const pixels = Uint8ClampedArray.from([200, 100, 50, 255, 0, 0, 0, 255]);
      const image = new ImageData(pixels, 2, 1, { colorSpace: "display-p3" });
      texture.write(image);
      // Firefox has no other colour space, and ignores the setting.
      const expected = image.colorSpace === "display-p3" ? [215, 93, 31] : [200, 100, 50];
      (await bytesOf(texture)).slice(0, 3).forEach((value, i) => assert.closeTo(value, expected[i], 1));
    });

    test("is converted to the texture's format", async (gpu) => {
      const expected = {
        bgra8unorm: [51, 0, 255, 255, 255, 102, 0, 255],
        r8unorm: [255, 0],
        "rgba8unorm-srgb": PIXELS,
      };
      const bitmap = await createImageBitmap(imageData());
      for (const [format, bytes] of Object.entries(expected)) {
        const texture = textureOf(gpu, format);
        texture.write(bitmap);
        assert.deepEqual(await bytesOf(texture), bytes, format);
      }
      const floats = textureOf(gpu, "rgba32float");
      floats.write(bitmap);
      new Float32Array((await floats.read()).buffer).forEach((value, i) =>
        assert.closeTo(value, PIXELS[i] / 255, 1e-3),
      );
    });

    test("is taken as it is at the call, in order with copies, and in a tunable's run too", async (gpu) => {
      const [texture, before, canvas] = [textureOf(gpu), textureOf(gpu), canvasOf(new OffscreenCanvas(2, 1))];
      const white = Array(8).fill(255);
      const steps = () => {
        texture.write(canvasOf(canvas, PIXELS));
        before.copyFrom(texture);
        texture.write(canvasOf(canvas, white));
        canvasOf(canvas, Array(8).fill(0));
      };
      for (const call of [steps, () => gpu.tunable({ name: "draw", configs: [1], run: steps }).run({})]) {
        for (const cleared of [texture, before]) cleared.write(new Uint8Array(8));
        call();
        assert.deepEqual([await bytesOf(before), await bytesOf(texture)], [PIXELS, white]);
      }
      await gpu.rehearse(() => texture.write(canvas));
      assert.deepEqual(await bytesOf(texture), white);
    });

    test("is refused if it is closed or does not fit, and the texture stays zeros", async (gpu) => {
      gpu.scope(() => textureOf(gpu).write(imageData()));
      const [texture, closed] = [textureOf(gpu), await createImageBitmap(imageData())];
      closed.close();
      const frame = new VideoFrame(canvasOf(new OffscreenCanvas(2, 1)), { timestamp: 0 });
      frame.close();
      const refusals = [
        [() => texture.write(closed), /ImageBitmap is closed/],
        [() => texture.write(frame), /VideoFrame is closed/],
        [() => texture.write(new ImageData(1, 2)), /2 × 1.*the image is 1 × 2/],
        [() => textureOf(gpu, "rgba8uint").write(imageData()), /unorm format/],
        [() => gpu.texture({ size: [2, 1, 2], format: "rgba8unorm" }).write(imageData()), /2 × 1 × 2/],
        [() => texture.write("picture.png"), /source/],
      ];
      for (const [call, pattern] of refusals) assertThrows(call, "invalid-argument", pattern);
      assert.deepEqual(await bytesOf(texture), Array(8).fill(0));
    });
  });
}

describe("an image that the browser refuses", () => {
  onRuntime(it, WEBGPU)("leaves a pooled texture as zeros", async (gpu) => {
    const options = { size: [2, 1], format: "rgba8unorm" };
    gpu.scope(() => gpu.texture(options).write(Uint8Array.from(PIXELS)));
    const texture = gpu.texture(options);
    gpu.device.queue.copyExternalImageToTexture = () => {
      throw new DOMException("the canvas is tainted", "SecurityError");
    };
    assertThrows(() => texture.write(canvasOf(new OffscreenCanvas(2, 1))), "invalid-argument", /tainted/);
    assert.deepEqual(await bytesOf(texture), Array(8).fill(0));
  });
});
