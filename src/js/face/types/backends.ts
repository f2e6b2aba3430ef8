/** Each backend's name, and what the option `backend` takes for it. "sluice-gpu/cpu" adds `cpu`. */
export interface Backends {
  webgpu: "webgpu";
  dry: "dry";
}
