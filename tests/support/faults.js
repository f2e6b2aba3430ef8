// Makes a real device fail on demand.

export async function requestDevice() {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  return adapter.requestDevice();
}

/** Runs `body` while `owner[name]` is `replacement`, which gets the original and the arguments. */
export async function withPatch(owner, name, replacement, body) {
  const original = owner[name];
  owner[name] = function (...args) {
    return replacement(original.bind(this), ...args);
  };
  try {
    return await body();
  } finally {
    owner[name] = original;
  }
}

/** During the synchronous `body`, the buffers that `matches` are invalid, as those are that a device refuses. */
export function refusingMemory(device, matches, body) {
  device.createBuffer = (descriptor) =>
    GPUDevice.prototype.createBuffer.call(device, matches(descriptor) ? { ...descriptor, usage: 0 } : descriptor);
  try {
    return body();
  } finally {
    delete device.createBuffer;
  }
}

/** Runs `body` while the device's answers to `method` are held back. `body` gets the function that lets them go. */
export function holdingBack(prototype, method, body) {
  const { promise, resolve } = Promise.withResolvers();
  const late = (original, ...args) => original(...args).then(() => promise);
  return withPatch(prototype, method, late, () => body(resolve));
}
