import { SluiceError, wrongThis } from "../errors.js";
import type { RuntimeStats } from "../types/api.js";
import type { Backends } from "../types/backends.js";

type LimitName =
  | `maxTextureDimension${1 | 2 | 3}D`
  | `max${"TextureArrayLayers" | "BindGroups" | "BindGroupsPlusVertexBuffers" | "BindingsPerBindGroup" | "BufferSize"}`
  | `maxDynamic${"Uniform" | "Storage"}BuffersPerPipelineLayout`
  | `max${"SampledTextures" | "Samplers" | "StorageBuffers" | "StorageTextures" | "UniformBuffers"}PerShaderStage`
  | `maxStorage${"Buffers" | "Textures"}In${"Vertex" | "Fragment"}Stage`
  | `max${"Uniform" | "Storage"}BufferBindingSize`
  | `min${"Uniform" | "Storage"}BufferOffsetAlignment`
  | `maxVertex${"Buffers" | "Attributes" | "BufferArrayStride"}`
  | `max${"InterStageShaderVariables" | "ColorAttachments" | "ColorAttachmentBytesPerSample" | "ImmediateSize"}`
  | `maxComputeWorkgroup${"StorageSize" | "SizeX" | "SizeY" | "SizeZ" | "sPerDimension"}`
  | "maxComputeInvocationsPerWorkgroup";

/** Every WebGPU limit, under its WebGPU name. */
export type DeviceLimits = { readonly [Name in LimitName]: number };

/** Read once and cached. As JSON, this is a profile. */
export interface StaticProperties extends DeviceLimits {
  /** The version of the profile format. */
  readonly formatVersion?: number;
  readonly backend: keyof Backends;
  readonly vendor: string;
  readonly architecture: string;
  readonly description: string;
  readonly isSoftware: boolean;
  /** Whether the rules of WebGPU's compatibility mode apply. A profile that leaves it out is of a core device. */
  readonly isCompatibility?: boolean;
  readonly features: readonly string[];
  readonly wgslFeatures: readonly string[];
  readonly subgroupMinSize: number;
  readonly subgroupMaxSize: number;
}

/** @internal */
export interface LiveSource {
  isLost(): boolean;
  stats(): RuntimeStats;
}

/** @internal */
export let propertiesOf: (fixed: StaticProperties, live: LiveSource) => DeviceProperties;

const KEY = Symbol();

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type --
   The constructor assigns the static properties. */
export interface DeviceProperties extends StaticProperties {}

/** Read-only. The five members declared here are live, never cached. */
export class DeviceProperties {
  readonly #live: LiveSource;

  static {
    propertiesOf = (fixed, live) => new DeviceProperties(KEY, fixed, live);
  }

  private constructor(key: symbol, fixed: StaticProperties, live: LiveSource) {
    if (key !== KEY) throw new SluiceError("invalid-argument", "DeviceProperties come from a runtime's `properties`");
    this.#live = live;
    Object.values(fixed).forEach(Object.freeze);
    Object.freeze(Object.assign(this, fixed));
  }

  static #liveOf(self: DeviceProperties): LiveSource {
    if (!(#live in Object(self))) throw wrongThis("DeviceProperties", self);
    return self.#live;
  }

  get isLost(): boolean {
    return DeviceProperties.#liveOf(this).isLost();
  }

  /** Recorded, and not yet submitted. */
  get pendingLaunches(): number {
    return DeviceProperties.#liveOf(this).stats().pendingLaunches;
  }

  get lockedBuffers(): number {
    return DeviceProperties.#liveOf(this).stats().lockedBuffers;
  }

  get bytesInUse(): number {
    return DeviceProperties.#liveOf(this).stats().bytesInUse;
  }

  get bytesReserved(): number {
    return DeviceProperties.#liveOf(this).stats().bytesReserved;
  }

  /** The static properties, to save as a `profile`. */
  toJSON(): StaticProperties {
    return { ...this, features: [...this.features], wgslFeatures: [...this.wgslFeatures] };
  }
}
