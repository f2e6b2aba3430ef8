import { type DeviceBuffer, createRuntime } from "sluice-gpu";
import type { ViewContext } from "../shell/view.ts";
import { byId, onAbort, prefersStillness, saveJson } from "../ui/dom.ts";
import { plural } from "../ui/format.ts";
import { showCode } from "../ui/syntax.ts";
import "./device.css";
import { drawTable } from "./table.ts";

export { default as html } from "./view.html?raw";

const TICK_MS = 500;
const PROFILE_USE = `const gpu = await createRuntime({
  backend: "dry",
  profile: JSON.parse(savedText),
});`;

export async function start({ gpu, signal }: ViewContext): Promise<void> {
  const weakest = await createRuntime({ backend: "dry", profile: "webgpu-default" });
  const defaults = weakest.properties.toJSON();
  weakest.dispose();
  if (signal.aborted) return;

  const table = drawTable(byId("properties"), gpu.properties, defaults);
  const search = byId<"input">("search");
  const filter = () => (byId("match-count").textContent = plural(table.filter(search.value), "property", "properties"));
  search.oninput = filter;
  filter();

  showCode(byId("profile-source"), PROFILE_USE);
  byId("save-profile").onclick = () => saveJson("sluice-profile.json", gpu.properties);
  const lose = byId<"button">("lose-device");
  lose.disabled = !gpu.device;
  lose.onclick = () => gpu.device?.destroy();

  const keepBusy = byId<"input">("keep-busy");
  keepBusy.checked = !prefersStillness();
  let held: DeviceBuffer[] = [];
  const release = () => held.forEach((buffer) => buffer.dispose());
  const timer = setInterval(() => {
    release();
    held = Array.from({ length: keepBusy.checked ? (held.length % 8) + 1 : 0 }, () => gpu.zeros("f32", 16_384));
    for (const x of held) gpu.elementwise("x = x + 1;", { x });
    // Before this task ends, while the launches are still pending.
    table.showLive();
  }, TICK_MS);
  onAbort(signal, () => {
    clearInterval(timer);
    release();
  });
}
