// Modules, kernels and stand-ins that take their types from an imported `.wgsl` file. `Source` is the import's type.

import type { Arguments, Constants, ConstantValues, NoOtherNames, PlainValueOf, StandInArgument } from "./arguments.js";
import type { Kernel, KernelBinding, KernelModule, KernelOptions } from "./kernels.js";
import type { EntryPointFacts, Wgsl } from "./wgsl.js";

/** The module of an imported file: `ModuleOf<typeof source>`. */
export interface ModuleOf<Source extends Wgsl> extends Omit<KernelModule, "kernel"> {
  readonly entryPoints: readonly EntryPointOf<Source>[];
  /** The entry point may be left out if there is only one, and the options unless an override has no default. */
  kernel<Name extends EntryPointOf<Source> = EntryPointOf<Source>>(
    ...call: [NeededBy<Source, Name>] extends [never]
      ? true extends IsOnlyOne<EntryPointOf<Source>>
        ? [entryPoint?: Name, options?: OptionsOf<Source, Name>]
        : [entryPoint: Name, options?: OptionsOf<Source, Name>]
      : [
          entryPoint: true extends IsOnlyOne<EntryPointOf<Source>> ? Name | undefined : Name,
          options: OptionsOf<Source, Name>,
        ]
  ): KernelOf<Source, Name>;
}

/** A kernel of an imported file: `KernelOf<typeof source, "main">`. The name may be left out if there is only one. */
export interface KernelOf<Source extends Wgsl, Name extends EntryPointOf<Source> = EntryPointOf<Source>> extends Omit<
  Kernel<ArgsOf<Source, Name>>,
  "module" | "bindings"
> {
  readonly module: ModuleOf<Source>;
  /** The bindings that this entry point uses. */
  readonly bindings: { readonly [Key in keyof UsedBy<Source, Name>]: BindingOf<UsedBy<Source, Name>[Key]> };
}

/** What the `launch` of a `KernelOf` takes. A name that only other entry points use may be there too. */
export type ArgsOf<Source extends Wgsl, Name extends EntryPointOf<Source> = EntryPointOf<Source>> = Arguments<
  UsedBy<Source, Name>
> &
  IgnoredBy<Source, Name>;

/**
 * A `StandIn` for one entry point of an imported file. Its types suppose that launches give each uniform as a plain
 * value, in the form that `unpack` has, and all storage as buffers. `Others` types the arguments that arrive otherwise.
 */
export type StandInOf<
  Source extends Wgsl,
  Name extends EntryPointOf<Source> = EntryPointOf<Source>,
  Others extends { [Key in keyof UsedBy<Source, Name>]?: unknown } = Record<never, never>,
> = (
  args: {
    [Key in keyof UsedBy<Source, Name>]: Key extends keyof Others
      ? Others[Key]
      : StandInArgument<UsedBy<Source, Name>[Key]>;
  },
  workgroups: [number, number, number],
  kernel: { constants: ConstantValues<OverridesOf<Source>> },
) => void;

/** The names of an imported file's entry points. For any other text it is `string`. */
export type EntryPointOf<Source extends string> = Source extends Wgsl
  ? keyof FactsByEntryPoint<Source> & string
  : string;

/** The options that `gpu.kernel` takes with this text. */
export type KernelOptionsOf<Source extends string, Name extends string = EntryPointOf<Source>> = KernelOptions & {
  entryPoint?: Name;
} & (Source extends Wgsl
    ? OptionsOf<Source, Name> & (true extends IsOnlyOne<EntryPointOf<Source>> ? unknown : { entryPoint: string })
    : unknown);

type BindingsOf<Source extends Wgsl> = Source["~wgsl"]["bindings"];
type OverridesOf<Source extends Wgsl> = Source["~wgsl"]["overrides"];
type FactsByEntryPoint<Source extends Wgsl> = Source["~wgsl"]["entryPoints"];
type FactsOf<Source extends Wgsl, Name> = EntryPointFacts &
  FactsByEntryPoint<Source>[Name & keyof FactsByEntryPoint<Source>];

/** The facts of the bindings that an entry point uses, by name. */
type UsedBy<Source extends Wgsl, Name> = Pick<
  BindingsOf<Source>,
  FactsOf<Source, Name>["bindings"] & keyof BindingsOf<Source>
>;

type IgnoredBy<Source extends Wgsl, Name> = NoOtherNames<BindingsOf<Source>> & {
  [Key in Exclude<keyof BindingsOf<Source>, keyof UsedBy<Source, Name>>]?: unknown;
};

/**
 * The overrides that `constants` must give. A misspelt name stands for all entry points, and only what they all need is
 * then asked for, so that the compiler's error is about the name.
 */
type NeededBy<Source extends Wgsl, Name, All = keyof OverridesOf<Source>> = Exclude<
  All,
  Name extends unknown ? Exclude<All, FactsOf<Source, Name>["needs"]> : never
>;

type OptionsOf<Source extends Wgsl, Name> = Omit<KernelOptions, "constants"> &
  ([NeededBy<Source, Name>] extends [never]
    ? { constants?: Constants<OverridesOf<Source>, never> }
    : { constants: Constants<OverridesOf<Source>, NeededBy<Source, Name>> });

/** A lone boolean is left out, so that this is also a plain `KernelBinding`, whose `pack` takes none. */
type BindingOf<Binding> = KernelBinding<
  Exclude<PlainValueOf<Binding>, boolean>,
  Binding extends { value: infer Value } ? Value : never
>;

type IsOnlyOne<Names, Each = Names> = Each extends unknown ? ([Names] extends [Each] ? true : false) : never;
