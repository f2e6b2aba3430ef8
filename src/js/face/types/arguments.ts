// The JS values that fit a binding. These types mirror the checks in `src/kernel/check.rs` and `src/wgsl/pack.rs`.

import type { DType, TypedArrayOf } from "../values/arrays.js";
import type { DeviceBuffer } from "../buffers/buffer.js";
import type { DeviceTexture } from "../buffers/texture.js";
import type { RawTexture, Video } from "./webgpu.js";
import type { BufferFacts, SequenceFacts, StructFacts } from "./wgsl.js";

/** What a launch takes for these bindings. */
export type Arguments<Bindings> = { [Name in keyof Bindings]: Named<Name, Argument<Bindings[Name]>> };

type Argument<Binding> = Binding extends BufferFacts
  ? DeviceBuffer<DTypeOfBinding<Binding>> | (Binding extends { kind: "read_write" } ? never : PlainValueOf<Binding>)
  : Binding extends { kind: "texture" }
    ? DeviceTexture | (RawTexture & NoHandle)
    : Binding extends { kind: "video" }
      ? DeviceTexture | ((RawTexture | Video) & NoHandle)
      : Binding extends { kind: "sampler" }
        ? SamplerDescriptor & NoHandle
        : unknown;

/** What a stand-in gets for a binding, if a uniform is given as a plain value and storage as a buffer. */
export type StandInArgument<Binding> = Binding extends { kind: "uniform"; value: infer Value }
  ? Value
  : Binding extends BufferFacts
    ? StandInArray<DTypeOfBinding<Binding>>
    : Binding extends { kind: "texture" }
      ? StandInArray<DType> & Pick<DeviceTexture, "width" | "height" | "depth" | "format">
      : Binding extends { kind: "sampler" }
        ? SamplerDescriptor
        : unknown;

type StandInArray<T extends DType> = TypedArrayOf[T] | (T extends "f16" ? Float32Array : never);

type DTypeOfBinding<Binding> = Binding extends { dtype: infer T extends DType } ? T : DType;

/** What `pack` takes for a binding. */
export type PlainValueOf<Binding> = Binding extends { type: infer Type } ? PlainValue<Type> : never;

/** The first case ends the recursion for `any`. */
type PlainValue<Type> = unknown extends Type
  ? unknown
  : Type extends StructFacts
    ? Struct<Type["members"]>
    : Type extends SequenceFacts
      ? | Sequence<PlainValue<Type["each"]>, Type["length"]>
        | (Type extends { flat: infer Flat } ? PlainValue<Flat> : never)
      : Type extends "f32" | "f16"
        ? number
        : number | boolean;

type Struct<Members> = { readonly [Name in keyof Members]: Named<Name, PlainValue<Members[Name]>> };

/** A launch takes arrays and typed arrays. Libraries such as gl-matrix declare theirs as no more than `ArrayLike`. */
type Sequence<Element, Length extends number> = number extends Length ? ArrayLike<Element> : List<Element, Length>;

/** A length that the compiler knows must be right. One that it does not know is left to the launch. */
type List<Element, Length extends number> =
  (readonly Element[] & { readonly length: Length }) | (ArrayLike<Element> & NoTuple<Length>);

/** A tuple has the property "0", and a list of unknown length does not. The compiler prints the words in an error. */
type NoTuple<Length extends number> = { readonly 0?: `a list of ${Length}` };

/** WebGPU's `GPUSamplerDescriptor`, for which an app may have no declaration. */
type SamplerDescriptor = {
  label?: string | undefined;
  addressModeU?: AddressMode | undefined;
  addressModeV?: AddressMode | undefined;
  addressModeW?: AddressMode | undefined;
  magFilter?: Filter | undefined;
  minFilter?: Filter | undefined;
  mipmapFilter?: Filter | undefined;
  lodMinClamp?: number | undefined;
  lodMaxClamp?: number | undefined;
  compare?: Comparison | undefined;
  maxAnisotropy?: number | undefined;
};

type AddressMode = "clamp-to-edge" | "repeat" | "mirror-repeat";
type Filter = "nearest" | "linear";
type Comparison = "never" | "less" | "equal" | "less-equal" | "greater" | "not-equal" | "greater-equal" | "always";

/** A texture view or a descriptor may need nothing but a `label`, which Sluice's handles have too. */
type NoHandle = { readonly [Symbol.dispose]?: never };

/**
 * It takes the same values as `Value`. The compiler prints this alias in an error, which so names the field that is
 * wrong. Only a union keeps its alias, and the second part makes one of the types that would stand alone.
 */
type Named<Name, Value> =
  Value | ([Value] extends [number | DeviceBuffer | NoHandle] ? Value & { readonly "~wgsl"?: Name } : never);

/** The option `constants`. `Needed` names the overrides that it must give. */
export type Constants<Overrides, Needed> = {
  [Name in keyof Overrides as Name & Needed]: Named<Name, PlainValue<Overrides[Name]>>;
} & {
  [Name in keyof Overrides]?: Named<Name, PlainValue<Overrides[Name]> | Inherited<Name> | undefined>;
} & NoOtherNames<Overrides>;

/** Every object has `constructor` and its like, also where the app leaves out an override of that name. */
// eslint-disable-next-line @typescript-eslint/no-wrapper-object-types
type Inherited<Name> = Name extends keyof Object ? Object[Name] : never;

/** What a stand-in gets as `constants`. */
export type ConstantValues<Overrides> = {
  [Name in keyof Overrides]: Overrides[Name] extends "bool" ? boolean : number;
};

/** The compiler looks for unknown names only in a type that has some name. */
export type NoOtherNames<Known> = [keyof Known] extends [never] ? { readonly "~wgsl"?: never } : unknown;
