// What the Rust tests in a browser ask of JS.

/** A device with WebGPU's default limits. */
export async function requestDevice(requiredFeatures) {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("this browser has no WebGPU");
  return adapter.requestDevice({ requiredFeatures });
}

/** Runs `work`, and gives the arguments of each call that it made to a method such as "GPUQueue.submit". */
export function callsTo(method, work) {
  const [className, name] = method.split(".");
  const { prototype } = globalThis[className];
  const original = prototype[name];
  const calls = [];
  prototype[name] = function (...args) {
    calls.push(args);
    return original.apply(this, args);
  };
  try {
    work();
  } finally {
    prototype[name] = original;
  }
  return calls;
}

/** Runs `work` in a global scope that lacks these names. */
export function withoutGlobals(names, work) {
  const originals = names.map((name) => [name, Object.getOwnPropertyDescriptor(globalThis, name)]);
  for (const name of names) delete globalThis[name];
  try {
    work();
  } finally {
    Object.defineProperties(globalThis, Object.fromEntries(originals));
  }
}
