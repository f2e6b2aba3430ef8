// Booleans, and what only moves values about.
import { componentwise, whole } from "./cases.js";
import { among } from "./inputs.js";
import { vectorOf } from "../scalars.js";

const BINARY = "bool, bool -> bool";

export const BOOLEANS = [
  componentwise("!a", "bool -> bool", (a) => !a),
  componentwise("a & b", BINARY, (a, b) => a & b),
  componentwise("a | b", BINARY, (a, b) => a | b),
  componentwise("a == b", BINARY, (a, b) => a === b),
  componentwise("a != b", BINARY, (a, b) => a !== b),
  componentwise("a && b", BINARY, (a, b) => a && b, { widths: [1] }),
  componentwise("a || b", BINARY, (a, b) => a || b, { widths: [1] }),
  [1, 2, 3, 4].map((width) => [
    whole("all(a)", `${vectorOf("bool", width)} -> bool`, (a) => [a.every(Boolean)]),
    whole("any(a)", `${vectorOf("bool", width)} -> bool`, (a) => [a.some(Boolean)]),
  ]),
];

export function selections(T) {
  const choose = (a, b, c) => (c ? b : a);
  const [two, three, four] = [2, 3, 4].map((width) => vectorOf(T, width));
  const plain = T === "bool" ? among(0, 1) : among(0, 1, 2, 3, 5, 8, 13, 21, -34);
  const options = { sources: [plain, plain, plain] };
  return [
    componentwise("select(a, b, c)", `${T}, ${T}, bool -> ${T}`, choose),
    componentwise("select(a, b, c)", `${T}, ${T}, bool! -> ${T}`, choose, { widths: [3] }),
    componentwise("R(a)", `${T}! -> ${T}`, (a) => a, { widths: [2, 3, 4] }),
    whole("a.wzxx", `${four} -> ${four}`, ([x, , z, w]) => [w, z, x, x], options),
    whole("a.bgr.yx", `${three} -> ${two}`, ([, g, b]) => [g, b], options),
    whole("R(a, b, c)", `${T}, ${two}, ${T} -> ${four}`, (...parts) => parts.flat(), options),
    whole("R(a, b)", `${three}, ${T} -> ${four}`, (...parts) => parts.flat(), options),
    whole("a[b]", `${four}, u32 -> ${T}`, (a, [b]) => [a[b]], { sources: [plain, among(0, 1, 2, 3)] }),
    whole("select(R(), a, b)", `${three}, bool -> ${three}`, (a, [b]) => (b ? a : [0, 0, 0]), { sources: [plain] }),
  ];
}
