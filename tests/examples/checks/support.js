import { report } from "../../package/fixtures/report.js";

/** Reports "passed", or the first failure of `body` or of the page. @param {() => Promise<void>} body */
export function check(body) {
  const pageFailure = new Promise((_, reject) => {
    addEventListener("error", (event) => reject(event.error));
    addEventListener("unhandledrejection", (event) => reject(event.reason));
  });
  return report(Promise.race([body(), pageFailure]).then(() => "passed"));
}

/** RGBA bytes. A WebGPU canvas must have been drawn in this frame. @param {HTMLCanvasElement} canvas */
export function pixelsOf(canvas) {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  return copy.getImageData(0, 0, canvas.width, canvas.height).data;
}

/** @returns {() => number} how many buffers the page has mapped since this call */
export function countReadBacks() {
  let readBacks = 0;
  const { mapAsync } = GPUBuffer.prototype;
  GPUBuffer.prototype.mapAsync = function (...args) {
    readBacks++;
    return mapAsync.apply(this, args);
  };
  return () => readBacks;
}
