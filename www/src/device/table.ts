import type { DeviceProperties, StaticProperties } from "sluice-gpu";
import { element } from "../ui/dom.ts";
import { bytes, count } from "../ui/format.ts";

const LIVE = ["pendingLaunches", "lockedBuffers", "bytesInUse", "bytesReserved", "isLost"] as const;
const IS_BYTES = /^bytes|(Buffer|Binding|Storage)Size$/;
const IS_LIMIT = /^(max|min)[A-Z]/;
const FOR_COMPUTE = /Compute|BufferSize|(Storage|Uniform)Buffer(?!sIn)|BindGroups?$/;

export interface PropertyTable {
  showLive(): void;
  /** Returns how many rows hold every word. */
  filter(search: string): number;
}

/** `defaults` are WebGPU's, shown beside the limits. */
export function drawTable(table: HTMLElement, properties: DeviceProperties, defaults: StaticProperties): PropertyTable {
  const names = Object.keys(properties.toJSON()) as (keyof StaticProperties)[];
  const limits = names.filter((name) => IS_LIMIT.test(name));
  const rowOf = (name: keyof StaticProperties | (typeof LIVE)[number]) => {
    const heading = element("th", { scope: "row" }, element("code", {}, ...breakable(name)));
    const value = element("td", {}, ...describe(name, properties[name]));
    // A list gets the table's whole width, below its name.
    if (value.querySelector("code")) {
      value.prepend(element("div", {}, ...heading.childNodes));
      return element("tr", {}, Object.assign(value, { colSpan: 3, className: "list" }));
    }
    if (!IS_LIMIT.test(name)) return element("tr", {}, heading, Object.assign(value, { colSpan: 2 }));
    const usual = defaults[name as keyof StaticProperties];
    value.classList.toggle("beyond", usual !== properties[name]);
    return element("tr", {}, heading, value, element("td", { className: "default" }, ...describe(name, usual)));
  };

  const liveRows = LIVE.map(rowOf);
  const limitColumns = ["Here", "Default"];
  const groups = [
    group("Live", ["", ""], liveRows),
    group("Adapter", ["", ""], names.filter((name) => !IS_LIMIT.test(name) && name !== "formatVersion").map(rowOf)),
    group("Compute limits", limitColumns, limits.filter((name) => FOR_COMPUTE.test(name)).map(rowOf)),
    group("Other limits", limitColumns, limits.filter((name) => !FOR_COMPUTE.test(name)).map(rowOf)),
  ];
  groups[0].body.className = "live";
  table.replaceChildren(...groups.map(({ body }) => body));

  return {
    showLive() {
      LIVE.forEach((name, place) => liveRows[place].cells[1].replaceChildren(...describe(name, properties[name])));
    },
    filter(search) {
      const words = search.toLowerCase().split(/\s+/);
      for (const { body, rows } of groups) {
        for (const row of rows) row.hidden = !words.every((word) => row.textContent?.toLowerCase().includes(word));
        body.hidden = rows.every((row) => row.hidden);
      }
      return groups.flatMap(({ rows }) => rows).filter((row) => !row.hidden).length;
    },
  };
}

function group(title: string, columns: string[], rows: HTMLTableRowElement[]) {
  const headings = [title, ...columns].map((text) => element(text ? "th" : "td", {}, text));
  return { body: element("tbody", {}, element("tr", { className: "group" }, ...headings), ...rows), rows };
}

/** Lets a long name wrap between its words. */
const breakable = (name: string): (string | Node)[] =>
  name.split(/(?=[A-Z])/).flatMap((word) => [word, element("wbr")]);

function describe(name: string, value: unknown): (string | Node)[] {
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => element("code", {}, item)) : ["none"];
  if (typeof value !== "number") return [String(value ?? "") || "–"];
  return [IS_BYTES.test(name) ? element("span", { title: `${count(value)} bytes` }, bytes(value)) : count(value)];
}
