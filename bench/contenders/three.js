// three.js has a prefix sum and a bitonic sort of keys. Its counting sort only orders by bin, so it fits no row.
import { BitonicSort } from "three/addons/gpgpu/BitonicSort.js";
import { PrefixSum } from "three/addons/gpgpu/PrefixSum.js";
import { Fn, instanceIndex, storage } from "three/tsl";
import { StorageBufferAttribute, WebGPURenderer } from "three/webgpu";
import { batchedRun, notRun } from "./job.js";
import { clear, requestAdapter } from "./webgpu-device.js";

/** The first has its defaults. */
const SCAN_SETTINGS = [
  { workgroupSize: 64, workPerInvocation: 4 },
  { workgroupSize: 256, workPerInvocation: 4 },
  { workgroupSize: 256, workPerInvocation: 2 },
];
/** Its default of 64 needs more passes, and more workgroups than fit along one dimension. */
const SORT_SETTINGS = [{ workgroupSize: 256 }, { workgroupSize: 1024 }];
const MAX_SERIAL_SCAN_LENGTH = 2 ** 20;
const RAISED_LIMITS = ["maxComputeInvocationsPerWorkgroup", "maxComputeWorkgroupSizeX"];

/** @returns {Promise<import("./job.js").Contender>} */
export async function open() {
  const { limits } = await requestAdapter();
  const renderer = new WebGPURenderer({
    canvas: new OffscreenCanvas(1, 1),
    powerPreference: "high-performance",
    requiredLimits: Object.fromEntries(RAISED_LIMITS.map((name) => [name, limits[name]])),
  });
  await renderer.init();
  if (!renderer.backend.isWebGPUBackend) throw new Error("its WebGPU backend did not start");

  const variants = (settings, build) =>
    settings
      .filter(({ workgroupSize }) => RAISED_LIMITS.every((name) => workgroupSize <= limits[name]))
      .map((setting) => ({
        name: JSON.stringify(setting),
        prepare: ([x]) => prepare(renderer, x.data, (input, output) => build(renderer, input, output, setting)),
      }));

  return ({ op, length, segment, leading }) => {
    if (op === "sort" && !segment && !leading) return variants(SORT_SETTINGS, sort);
    if (op !== "scan") return [];
    if (renderer.hasFeature("subgroups") || length <= MAX_SERIAL_SCAN_LENGTH) return variants(SCAN_SETTINGS, scan);
    return notRun("without subgroups, it scans in one thread");
  };
}

function scan(renderer, input, output, setting) {
  const sum = new PrefixSum(input, { ...setting, outputAttribute: output });
  return { step: () => sum.compute(renderer), dispose: () => sum.dispose() };
}

/** The sort is in place, so each one first copies the unsorted data, as Sluice's does. */
function sort(renderer, input, output, setting) {
  const type = input.array instanceof Uint32Array ? "uint" : "float";
  const [unsorted, keys] = [input, output].map((attribute) => storage(attribute, type, attribute.count));
  const copy = Fn(() => {
    keys.element(instanceIndex).assign(unsorted.element(instanceIndex));
  })().compute(input.count, [setting.workgroupSize]);
  const sorter = new BitonicSort(keys, setting);
  return {
    step() {
      renderer.compute(copy);
      sorter.compute(renderer);
    },
    dispose: () => sorter.tempBuffer.value.dispose(),
  };
}

/** @returns {import("./job.js").Job} */
function prepare(renderer, data, build) {
  const { device } = renderer.backend;
  const ArrayType = data.constructor;
  const [input, output] = [data, new ArrayType(data.length)].map((array) => new StorageBufferAttribute(array, 1));
  const { step, dispose } = build(input, output);
  return {
    // It submits in every call.
    run: batchedRun(1, () => device.queue.onSubmittedWorkDone(), step),
    clearOutputs: () => clear(device, [renderer.backend.get(output).buffer]),
    read: async () => ({ output: new ArrayType(await renderer.getArrayBufferAsync(output)) }),
    dispose() {
      dispose();
      for (const attribute of [input, output]) attribute.dispose();
    },
  };
}
