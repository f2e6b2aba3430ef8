import type { DeviceProperties, StaticProperties } from "sluice-gpu";
import { element } from "../ui/dom.ts";
import { bytes, count } from "../ui/format.ts";
import { type Searchable, matcherFor } from "./search.ts";

const LIVE = ["pendingLaunches", "lockedBuffers", "bytesInUse", "bytesReserved", "isLost"] as const;
const IS_BYTES = /^bytes|(Buffer|Binding|Storage|Immediate)Size$|(Alignment|Stride|BytesPerSample)$/;
const IS_LIMIT = /^(max|min)[A-Z]/;
const FOR_COMPUTE = /Compute|BufferSize|(Storage|Uniform)Buffer(?!sIn)|BindGroups?$/;

type Name = keyof StaticProperties | (typeof LIVE)[number];

export interface PropertyTable {
  showLive(): void;
  /** Hides the rows that do not match, and returns how many do. */
  filter(search: string): number;
}

/** `defaults` are WebGPU's, shown beside the limits. Leave them out where the properties are the defaults themselves. */
export function drawTable(
  table: HTMLElement,
  properties: DeviceProperties,
  defaults?: StaticProperties,
): PropertyTable {
  const names = Object.keys(properties.toJSON()) as (keyof StaticProperties)[];
  const limits = names.filter((name) => IS_LIMIT.test(name));
  const others = names.filter((name) => !IS_LIMIT.test(name) && name !== "formatVersion");
  const valuesOf = (name: Name): unknown[] =>
    defaults && IS_LIMIT.test(name) ? [properties[name], defaults[name as keyof StaticProperties]] : [properties[name]];

  const groupOf = (headings: string[], members: readonly Name[]) => {
    const rows = members.map((name) => ({ name, row: drawRow(name, valuesOf(name)) }));
    return { headings, rows, body: element("tbody", {}, drawHeadings(headings), ...rows.map(({ row }) => row)) };
  };
  const limitColumns = defaults ? ["Here", "Default"] : ["Default"];
  const live = groupOf([defaults ? "Live" : "Live, in dry mode"], LIVE);
  const groups = [
    live,
    groupOf(defaults ? ["Adapter"] : ["No adapter", "Default"], others),
    groupOf(
      ["Compute limits", ...limitColumns],
      limits.filter((name) => FOR_COMPUTE.test(name)),
    ),
    groupOf(
      ["Other limits", ...limitColumns],
      limits.filter((name) => !FOR_COMPUTE.test(name)),
    ),
  ];
  live.body.className = "live";
  table.replaceChildren(...groups.map(({ body }) => body));

  return {
    showLive() {
      for (const { name, row } of live.rows) row.cells[1].replaceChildren(...describe(name, properties[name]));
    },
    filter(search) {
      const matches = matcherFor(search);
      for (const { headings, rows, body } of groups) {
        for (const { name, row } of rows) row.hidden = !matches(searchable(headings, name, valuesOf(name)));
        body.hidden = rows.every(({ row }) => row.hidden);
      }
      return groups.flatMap(({ rows }) => rows).filter(({ row }) => !row.hidden).length;
    },
  };
}

/** The table has three columns, and the last cell of a shorter row takes up the rest. */
function rowOf(cells: HTMLTableCellElement[], className = ""): HTMLTableRowElement {
  cells[cells.length - 1].colSpan = 4 - cells.length;
  return element("tr", { className }, ...cells);
}

const drawHeadings = (headings: string[]): HTMLTableRowElement =>
  rowOf(
    headings.map((text) => element("th", {}, text)),
    "group",
  );

function drawRow(name: Name, [value, usual]: unknown[]): HTMLTableRowElement {
  const label = element("code", {}, ...breakable(name));
  // A list gets the table's whole width, below its name.
  if (Array.isArray(value) && value.length > 0) {
    return rowOf([element("td", { className: "list" }, element("div", {}, label), ...describe(name, value))]);
  }
  const cells = [element("th", { scope: "row" }, label), element("td", {}, ...describe(name, value))];
  if (usual !== undefined) {
    cells[1].classList.toggle("differs", value !== usual);
    cells.push(element("td", { className: "default" }, ...describe(name, usual)));
  }
  return rowOf(cells);
}

/** Lets a long name wrap between its words. */
const breakable = (name: string): (string | Node)[] =>
  name.split(/(?=[A-Z])/).flatMap((word) => [word, element("wbr")]);

function describe(name: Name, value: unknown): (string | Node)[] {
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => element("code", {}, item)) : ["none"];
  if (typeof value !== "number") return [String(value ?? "") || "–"];
  return [IS_BYTES.test(name) ? element("span", { title: `${count(value)} bytes` }, bytes(value)) : count(value)];
}

function searchable(headings: string[], name: Name, values: unknown[]): Searchable {
  const shown = values.flatMap((value) => describe(name, value));
  const words = shown.map((part) => (typeof part === "string" ? part : part.textContent));
  const numbers = values.filter((value) => typeof value === "number");
  return { text: [...headings, name, ...words, ...numbers].join(" "), sizes: IS_BYTES.test(name) ? numbers : [] };
}
