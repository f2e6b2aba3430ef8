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

function invalidCommands(device) {
  const encoder = device.createCommandEncoder();
  encoder.popDebugGroup();
  return encoder.finish();
}

/** For each method that can fail: its prototype, and what the call does then. */
function failuresOn(device) {
  const invalid = (create, descriptor) => create({ ...descriptor, usage: 0 });
  const refuse = () => {
    throw new DOMException("no room", "OperationError");
  };
  return {
    createBuffer: [GPUDevice.prototype, invalid],
    createTexture: [GPUDevice.prototype, invalid],
    writeTexture: [GPUQueue.prototype, refuse],
    submit: [GPUQueue.prototype, (submit) => submit([invalidCommands(device)])],
    mapAsync: [GPUBuffer.prototype, async () => refuse()],
  };
}

/**
 * Runs `body` while one call fails, and gives that call's arguments if it came.
 * @param {string} fault The name of a method, or "loss", which destroys the device before a call of any of them.
 * @param {number} place How many such calls pass first.
 */
export async function withFault(device, fault, place, body) {
  const lose = (original, ...args) => (device.destroy(), original(...args));
  let [calls, struck] = [0, undefined];
  let patched = body;
  for (const [name, [prototype, fail]] of Object.entries(failuresOn(device))) {
    if (fault !== name && fault !== "loss") continue;
    const replacement = (original, ...args) => {
      // An empty submit only sends uploads on their way, and cannot be invalid.
      const isCounted = name !== "submit" || args[0].length > 0;
      if (!isCounted || calls++ !== place) return original(...args);
      struck = args;
      return (fault === "loss" ? lose : fail)(original, ...args);
    };
    patched = withPatch.bind(undefined, prototype, name, replacement, patched);
  }
  await patched();
  return struck;
}
