// Random expressions with no side effects. A scope lists the `values` in reach, each with its WGSL and its type.
// Every expression depends on a variable, since the compiler would refuse a constant that overflows or divides by zero.

export const NUMERIC_TYPES = ["u32", "i32", "vec3u", "vec2i"];

const VECTORS = { vec3u: { scalar: "u32", axes: "xyz" }, vec2i: { scalar: "i32", axes: "xy" } };
const VECTOR_OF = { u32: "vec3u", i32: "vec2i" };
const OPERATORS = ["+", "-", "*", "/", "%", "&", "|", "^"];
const UNARY = ["~", "abs", "countOneBits", "reverseBits", "firstLeadingBit", "countTrailingZeros"];
const COMPARISONS = ["<", "<=", ">", ">=", "==", "!="];

export const indexBelow = (random, scope, count) => `${expression(random, scope, "u32", 1)} % ${count}u`;

/** A variable of this type or a part of one, or with `isWritten` only one that may be assigned. */
export function place(random, scope, type, isWritten = false) {
  const { wgsl } = random.pick(scope.values.filter((it) => it.type === type && (it.isMutable || !isWritten)));
  const plain = scope.values.filter((it) => it.type === "u32" && !it.wgsl.includes("#"));
  return wgsl.replace(/#(\d+)/g, (_, length) => `${random.pick(plain).wgsl} % ${length}u`);
}

export function condition(random, scope, depth = 2) {
  const of = (type) => expression(random, scope, type, depth - 1);
  const inner = () => condition(random, scope, depth - 1);
  const [scalar, vector] = [random.pick(["u32", "i32"]), random.pick(["vec3u", "vec2i"])];
  const simple = [
    () => `((${of(scalar)}) ${random.pick(COMPARISONS)} (${of(scalar)}))`,
    () => `(${of("u32")} % 3u != 0u)`,
    () => `${random.pick(["any", "all"])}((${of(vector)}) ${random.pick(COMPARISONS)} (${of(vector)}))`,
  ];
  const compound = [() => `(${inner()} ${random.pick(["&&", "||", "!="])} ${inner()})`, () => `(!${inner()})`];
  return random.pick(depth > 1 ? [...simple, ...compound] : simple)();
}

export function expression(random, scope, type, depth = 2) {
  if (depth <= 0) return place(random, scope, type);
  const of = (other = type) => expression(random, scope, other, depth - 1 - random.below(2));
  const shifts = { vec3u: "vec3u", vec2i: "vec2u" }[type] ?? "u32";
  const common = [
    () => `(${of()} ${random.pick(OPERATORS)} ${of()})`,
    () => `(${of()} ${random.pick(["+", "-", "^"])} ${of()})`,
    () => `(${of()} ${random.pick(OPERATORS)} ${type}(${1 + random.below(1000)}))`,
    () => `(${of()} ${random.pick(["<<", ">>"])} ${shifts}(${of("u32")}))`,
    () => `(${random.pick(UNARY)}(${of()}))`,
    () => `${random.pick(["min", "max"])}(${of()}, ${of()})`,
    () => `select(${of()}, ${of()}, ${condition(random, scope, depth - 1)})`,
  ];
  const { scalar, axes } = VECTORS[type] ?? VECTORS[VECTOR_OF[type]];
  const axis = () => random.pick([...axes]);
  const ofVectors = [
    () => `${type}(${[...axes].map(() => of(scalar)).join(", ")})`,
    () => `${of()}.${[...axes].map(axis).join("")}`,
    () => `(${of()} * ${of(scalar)})`,
  ];
  const ofScalars = [
    () => `${type}(${of(type === "u32" ? "i32" : "u32")})`,
    () => `${of(VECTOR_OF[type])}[${of("u32")} % ${axes.length}u]`,
    () => `dot(${of(VECTOR_OF[type])}, ${of(VECTOR_OF[type])})`,
  ];
  return random.pick([...common, ...(type in VECTORS ? ofVectors : ofScalars)])();
}
