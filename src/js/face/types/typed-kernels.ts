// Modules, kernels and stand-ins that take their types from an imported `.wgsl` file. `Source` is the import's type.

import type { Kernel, KernelBinding, KernelModule, KernelOptions } from "./api.js";
import type { Arguments, Constants, ConstantValues, NoOtherNames, PlainValueOf, StandInArgument } from "./arguments.js";
import type { EntryPointFacts, Wgsl, WgslFacts } from "./wgsl.js";

/** The module of an imported file: `ModuleOf<typeof source>`. */
export interface ModuleOf<Source extends Wgsl> extends Omit<KernelModule, "kernel"> {
  readonly entryPoints: readonly EntryPointOf<Source>[];
  /** The entry point may be left out if there is only one, and the options unless an override has no default. */
  kernel<Name extends EntryPointOf<Source> = EntryPointOf<Source>>(
    ...call: [NeededBy<Source, Name>] extends [never]
      ? IsOnlyOne<EntryPointOf<Source>> extends true
        ? [entryPoint?: Name, options?: OptionsOf<Source, Name>]
        : [entryPoint: Name, options?: OptionsOf<Source, Name>]
      : [
          entryPoint: IsOnlyOne<EntryPointOf<Source>> extends true ? Name | undefined : Name,
          options: OptionsOf<Source, Name>,
        ]
  ): KernelOf<Source, Name>;
}

/** One entry point of an imported file: `KernelOf<typeof source, "main">`. An only one needs no name. */
export interface KernelOf<Source extends Wgsl, Name extends EntryPointOf<Source> = EntryPointOf<Source>> extends Omit<
  Kernel<ArgsOf<Source, Name>>,
  "module" | "bindings"
> {
  readonly module: ModuleOf<Source>;
  /** The bindings that this entry point uses. */
  readonly bindings: { readonly [Key in keyof UsedBy<Source, Name>]: BindingOf<UsedBy<Source, Name>[Key]> };
}

/** What that kernel's `launch` takes. A name that only other entry points use may be there too. */
export type ArgsOf<Source extends Wgsl, Name extends EntryPointOf<Source> = EntryPointOf<Source>> = Arguments<
  UsedBy<Source, Name>
> & { [Key in Exclude<keyof Source["~wgsl"]["bindings"], keyof UsedBy<Source, Name>>]?: unknown } & NoOtherNames<
    Source["~wgsl"]["bindings"]
  >;

/**
 * A `StandIn` for that kernel. Its types suppose that launches give each uniform as a plain value, in the form that
 * `unpack` has, and all storage as buffers. `Others` has the types of arguments that arrive in another form.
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
  kernel: { constants: ConstantValues<Source["~wgsl"]["overrides"]> },
) => void;

// These five make the signatures of `gpu.module` and `gpu.kernel`. `Facts` is `object` for text that is no imported file.

export type ModuleFor<Facts> = Facts extends WgslFacts ? ModuleOf<Wgsl<Facts>> : KernelModule;

export type EntryPointIn<Facts> = Facts extends WgslFacts ? EntryPointOf<Wgsl<Facts>> : string;

export type KernelFor<Args extends object, Facts, Name> = Facts extends WgslFacts
  ? KernelOf<Wgsl<Facts>, Name & EntryPointOf<Wgsl<Facts>>>
  : Kernel<Args>;

export type OptionsFor<Facts, Name extends string> = KernelOptions & { entryPoint?: Name } & (Facts extends WgslFacts
    ? OptionsOf<Wgsl<Facts>, Name> & (IsOnlyOne<EntryPointIn<Facts>> extends true ? unknown : { entryPoint: string })
    : unknown);

/** The compiler prints the sentence where the result is used as a kernel. */
export type UnlessOptionsAreNeeded<Facts, Result> =
  object extends OptionsFor<Facts, EntryPointIn<Facts>>
    ? Result
    : "this file needs the option `entryPoint` or `constants`";

type EntryPointOf<Source extends Wgsl> = keyof Source["~wgsl"]["entryPoints"] & string;

type FactsOf<Source extends Wgsl, Name> = EntryPointFacts & Source["~wgsl"]["entryPoints"][Name & EntryPointOf<Source>];

type UsedBy<Source extends Wgsl, Name> = Pick<
  Source["~wgsl"]["bindings"],
  FactsOf<Source, Name>["bindings"] & keyof Source["~wgsl"]["bindings"]
>;

/** A misspelt name stands for all entry points. Only what they all need is asked for, so that the error is the name's. */
type NeededBy<Source extends Wgsl, Name, All = keyof Source["~wgsl"]["overrides"]> = Exclude<
  All,
  Name extends unknown ? Exclude<All, FactsOf<Source, Name>["needs"]> : never
>;

type OptionsOf<Source extends Wgsl, Name> = Omit<KernelOptions, "constants"> &
  ([NeededBy<Source, Name>] extends [never]
    ? { constants?: Constants<Source["~wgsl"]["overrides"], never> }
    : { constants: Constants<Source["~wgsl"]["overrides"], NeededBy<Source, Name>> });

type BindingOf<Binding> = KernelBinding<PlainValueOf<Binding>, Binding extends { value: infer Value } ? Value : never>;

type IsOnlyOne<Names, Each = Names> = Each extends unknown ? ([Names] extends [Each] ? true : false) : never;
