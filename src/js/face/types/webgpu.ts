// TypeScript 7 declares WebGPU in lib.dom, 5.9 only with @webgpu/types, and the two clash. So these names resolve to
// whichever declarations the app has, and to `any` where it has none.

// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Declared<Name extends string> = typeof globalThis extends Record<Name, { prototype: infer T }> ? T : any;

/** The app's `GPU`. */
export type WebGpu = Declared<"GPU">;
/** The app's `GPUDevice`. */
export type WebGpuDevice = Declared<"GPUDevice">;
/** The app's `GPUBuffer`. */
export type WebGpuBuffer = Declared<"GPUBuffer">;
/** The app's `Blob`, `Response` or `ReadableStream`. */
export type ByteSource = Declared<"Blob"> | Declared<"Response"> | Declared<"ReadableStream">;
/** The app's `GPUTexture`. */
export type WebGpuTexture = Declared<"GPUTexture">;
/** The app's `GPUTextureFormat`. */
export type TextureFormat = Member<"GPUTexture", "format", string>;

type Member<Class extends string, Name extends string, Otherwise> =
  typeof globalThis extends Record<Class, { prototype: Record<Name, infer T> }> ? T : Otherwise;
type Present<Name> = Name extends string
  ? typeof globalThis extends Record<Name, { prototype: infer T }>
    ? T
    : never
  : never;

/** The app's `GPUTexture` or `GPUTextureView`, if it has declarations for them. */
export type RawTexture = Present<"GPUTexture" | "GPUTextureView">;
/** Those kinds of video that the app has declarations for. */
export type Video = Present<"VideoFrame" | "HTMLVideoElement" | "GPUExternalTexture">;
/** Those kinds of image that the app has declarations for. */
export type TextureImage = Present<
  | "ImageBitmap"
  | "ImageData"
  | "HTMLCanvasElement"
  | "OffscreenCanvas"
  | "VideoFrame"
  | "HTMLImageElement"
  | "HTMLVideoElement"
>;
/** `WebAssembly.Module`, which a Node app without lib.dom may have no name for. */
export type WasmModule = typeof globalThis extends { WebAssembly: { Module: { prototype: infer T } } } ? T : object;
