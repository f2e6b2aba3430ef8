import { range } from "../support/runtimes.js";
import { assertNone, withBoth } from "./cpu/compare.js";
import { formatOf, isFilterable, sampledFormats, storageFormats } from "./cpu/textures/formats.js";
import { readMismatches } from "./cpu/textures/reads.js";
import { SHAPES } from "./cpu/textures/shapes.js";
import { assertSameStores } from "./cpu/textures/stores.js";

const ADDRESS_MODES = ["clamp-to-edge", "repeat", "mirror-repeat"];
const FLAT_SHAPES = ["2d", "2d_array", "3d"];
const RGBA = formatOf("rgba8unorm");

/** Each axis has another address mode, and three turns give every axis every mode. */
function samplerOf(filter, turn) {
  const [addressModeU, addressModeV, addressModeW] = range(3, (axis) => ADDRESS_MODES[(turn + axis) % 3]);
  return { magFilter: filter, minFilter: filter, addressModeU, addressModeV, addressModeW };
}

function samplings(shape) {
  const { point, axes, isCube } = SHAPES[shape];
  const level = `textureSampleLevel(t, s, ${point}`;
  const grad = `textureSampleGrad(t, s, ${point}, vec${axes}f(0.01), vec${axes}f(-0.02)`;
  const offset = axes === 2 ? "vec2(-8, 7)" : "vec3(2, -1, 1)";
  return [
    `${level}, 0)`,
    `${level}, 2.5)`,
    `${grad})`,
    ...(isCube ? [] : [`${level}, 0, ${offset})`, `${grad}, ${offset})`]),
  ];
}

function gathers(shape) {
  const { point, isCube } = SHAPES[shape];
  const plain = range(4, (channel) => `textureGather(${channel}, t, s, ${point})`);
  return isCube ? plain : [...plain, `textureGather(0, t, s, ${point}, vec2(3, -2))`];
}

function sizeQuery(shape, T, last = "1") {
  const third = shape === "3d" ? "textureDimensions(t).z" : SHAPES[shape].layers ? "textureNumLayers(t)" : "1";
  return `vec4<${T}>(vec4u(textureDimensions(t).xy, ${third}, ${last}))`;
}

/** `trialsOf` gets the device's runtime. */
function itReadsAlike(title, trialsOf) {
  it(title, () =>
    withBoth(async (onCpu, onDevice) => {
      const found = await Promise.all(trialsOf(onDevice).map((trial) => readMismatches(onCpu, onDevice, trial)));
      assertNone(found.length > 0 ? found.flat() : ["there was nothing to compare"]);
    }),
  );
}

describe("the CPU backend's textures agree with the device's", () => {
  for (const shape of FLAT_SHAPES) {
    const { texel } = SHAPES[shape];
    itReadsAlike(`loads from ${shape} in every format`, (gpu) =>
      sampledFormats(gpu).map((format) => ({ format, shape, expressions: [`textureLoad(t, ${texel}, 0)`] })),
    );

    // Each storage format needs a kernel of its own, so only one shape takes them all.
    const storable = (gpu) => storageFormats(gpu).filter((_, index) => shape === "2d" || index % 5 === 0);
    itReadsAlike(`loads from ${shape} storage textures, and their sizes`, (gpu) =>
      storable(gpu)
        .filter(({ name }) => name !== "bgra8unorm")
        .map((format) => ({
          ...{ format, shape, binding: `texture_storage_${shape}<${format.name}, read>` },
          expressions: [`textureLoad(t, ${texel})`, sizeQuery(shape, format.scalar)],
        })),
    );

    it(`stores to ${shape} storage textures`, () =>
      withBoth(async (onCpu, onDevice) => {
        for (const format of storable(onDevice)) await assertSameStores(onCpu, onDevice, format, shape);
      }));
  }

  itReadsAlike("loads at signed coordinates", () => [
    { format: RGBA, shape: "2d_array", expressions: ["textureLoad(t, vec2i(vec2(n % 6, n % 5)), i32(n % 3), 0u)"] },
  ]);

  for (const shape of Object.keys(SHAPES)) {
    const turns = range(SHAPES[shape].isCube ? 1 : 3);
    itReadsAlike(`sizes of ${shape}`, () => {
      const queries = ["textureNumLevels(t)", "textureDimensions(t, 0).y"];
      return [{ format: RGBA, shape, expressions: queries.map((query) => sizeQuery(shape, "f32", query)) }];
    });

    for (const filter of ["nearest", "linear"]) {
      itReadsAlike(`${filter} samples of ${shape}`, () =>
        turns.map((turn) => ({ format: RGBA, shape, expressions: samplings(shape), sampler: samplerOf(filter, turn) })),
      );
    }

    if (shape === "3d") continue;
    itReadsAlike(`gathers from ${shape}`, () =>
      turns.map((turn) => ({ format: RGBA, shape, expressions: gathers(shape), sampler: samplerOf("nearest", turn) })),
    );
  }

  itReadsAlike("samples in every format", (gpu) =>
    sampledFormats(gpu)
      .filter(({ scalar }) => scalar === "f32")
      .map((format, turn) => ({
        ...{ format, shape: "2d", expressions: ["textureSampleLevel(t, s, p.xy, 0)"] },
        sampler: samplerOf(isFilterable(gpu, format) ? "linear" : "nearest", turn),
      })),
  );

  itReadsAlike("gathers in every format", (gpu) =>
    sampledFormats(gpu).map((format) => ({ format, shape: "2d", expressions: gathers("2d").slice(0, 1), sampler: {} })),
  );

  itReadsAlike("the choice between the filters for magnifying and for minifying", () => {
    const expressions = [0.01, 0.9].map((step) => `textureSampleGrad(t, s, p.xy, vec2(${step}, 0), vec2(0, ${step}))`);
    return [{ magFilter: "linear" }, { minFilter: "linear" }].map((sampler) => ({
      ...{ format: RGBA, shape: "2d", sampler },
      expressions: ["textureSampleLevel(t, s, p.xy, 0)", ...expressions],
    }));
  });

  itReadsAlike("textureSampleBaseClampToEdge", () => {
    const expressions = ["textureSampleBaseClampToEdge(t, s, p.xy)"];
    return [{ format: RGBA, shape: "2d", expressions, sampler: samplerOf("linear", 1) }];
  });
});
