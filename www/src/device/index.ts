import { type Runtime, type StaticProperties, createRuntime } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import { byId, prefersStillness, saveJson } from "../ui/dom.ts";
import { plural } from "../ui/format.ts";
import { keepValue } from "../ui/memory.ts";
import { showCode } from "../ui/syntax.ts";
import "./device.css";
import { drawTable } from "./table.ts";
import { runWorkload } from "./workload.ts";

export { default as html } from "./view.html?raw";

const PROFILE_USE = `const gpu = await createRuntime({
  backend: "dry",
  profile: JSON.parse(savedText),
});`;

export async function start({ gpu, signal }: ViewContext): Promise<void> {
  if (!gpu.device) labelAsDefaults();
  showCode(byId("profile-source"), PROFILE_USE);
  byId("save-profile").onclick = () => saveProfile(gpu);
  byId("lose-device").onclick = () => gpu.device?.destroy();

  const [search, keepBusy] = [byId<"input">("search"), byId<"input">("keep-busy")];
  keepBusy.checked = !prefersStillness();
  keepValue(search);
  keepValue(keepBusy);

  const defaults = gpu.device ? await defaultProperties() : undefined;
  if (signal.aborted) return;
  const table = drawTable(byId("properties"), gpu.properties, defaults);
  const filter = () => (byId("match-count").textContent = plural(table.filter(search.value), "property", "properties"));
  search.oninput = filter;
  filter();
  runWorkload(gpu, { signal, isOn: () => keepBusy.checked, onTick: table.showLive });
}

function labelAsDefaults(): void {
  document.title = "WebGPU's defaults · Sluice";
  for (const part of byId("view").querySelectorAll<HTMLElement>("[data-shown]")) {
    part.hidden = part.dataset.shown === "with-gpu";
  }
}

function saveProfile({ device, properties }: Runtime): void {
  if (device) return saveJson("sluice-profile.json", properties);
  // The file may be passed on as someone's device, so it says for itself that it is none.
  const description = "WebGPU's default limits, not read from a device";
  saveJson("sluice-default-profile.json", { ...properties.toJSON(), description });
}

async function defaultProperties(): Promise<StaticProperties> {
  const dry = await createRuntime({ backend: "dry", profile: "webgpu-default" });
  const properties = dry.properties.toJSON();
  dry.dispose();
  return properties;
}
