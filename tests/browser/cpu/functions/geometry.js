import { range } from "../../../support/runtimes.js";
import { vectorOf } from "../scalars.js";
import { whole } from "./cases.js";
import { between } from "./inputs.js";
import { ANYTHING, hull } from "./intervals.js";

const COORDINATES = between(-4, 4, 0, 1, -1);
const OPTIONS = { sources: [COORDINATES, COORDINATES, COORDINATES] };
const RAYS = { sources: [between(-1, 1, 0), between(-0.7, 0.7, 0), between(0.3, 2, 1)] };

export function geometry(F) {
  const T = F.name;
  const length = (a) => F.sqrt(F.dot(a, a));
  const distance = (a, b) => length(a.map((value, index) => F.sub(value, b[index])));
  const reflect = (a, b) => a.map((value, index) => F.sub(value, F.mul(F.mul(2, F.dot(a, b)), b[index])));
  const minor = (a, b, i, j) => F.sub(F.mul(a[i], b[j]), F.mul(a[j], b[i]));
  const cross = (a, b) => range(3, (index) => minor(a, b, (index + 1) % 3, (index + 2) % 3));

  function faceForward(a, b, c) {
    const [low, high] = F.dot(b, c);
    return a.map((value) => hull(low < 0 ? value : -value, high < 0 ? value : -value));
  }

  function refract(ray, normal, [ratio]) {
    const cosine = F.dot(normal, ray);
    const k = F.sub(1, F.mul(F.mul(ratio, ratio), F.sub(1, F.mul(cosine, cosine))));
    if (k[0] < 0) return ray.map(() => (k[1] < 0 ? 0 : ANYTHING));
    const bend = F.add(F.mul(ratio, cosine), F.sqrt(k));
    return ray.map((value, index) => F.sub(F.mul(ratio, value), F.mul(bend, normal[index])));
  }

  const vectors = (widths) => widths.map((width) => vectorOf(T, width));
  return [
    vectors([1, 2, 3, 4]).map((V) => [
      whole("length(a)", `${V} -> ${T}`, (a) => [length(a)], OPTIONS),
      whole("distance(a, b)", `${V}, ${V} -> ${T}`, (a, b) => [distance(a, b)], OPTIONS),
    ]),
    vectors([2, 3, 4]).map((V) => [
      whole("dot(a, b)", `${V}, ${V} -> ${T}`, (a, b) => [F.dot(a, b)], OPTIONS),
      whole("normalize(a)", `${V} -> ${V}`, (a) => a.map((value) => F.div(value, length(a))), OPTIONS),
      whole("faceForward(a, b, c)", `${V}, ${V}, ${V} -> ${V}`, faceForward, OPTIONS),
      whole("reflect(a, b)", `${V}, ${V} -> ${V}`, reflect, OPTIONS),
      whole("refract(a, b, c)", `${V}, ${V}, ${T} -> ${V}`, refract, RAYS),
    ]),
    whole("cross(a, b)", `vec3<${T}>, vec3<${T}> -> vec3<${T}>`, cross, OPTIONS),
  ];
}
