// Finds the buffers in what a tunable's `run` returns, however they are wrapped. The tuner pairs the buffers of two
// configurations by their order here. What is in a private field or a closure cannot be seen.

import { Handle } from "../buffers/handle.js";
import { prototypesOf } from "../values/fields.js";
import type { Session } from "../wasm/session.js";

// A getter may make a new object each time, as a tensor's `transposed` does, so there may be no end to them.
const MAX_GETTERS_IN_A_ROW = 6;
const MAX_OBJECTS_FROM_GETTERS = 4096;

/** Fields come before getters. Without `callsGetters`, none of the app's code runs. */
export function returnedBuffers(result: unknown, session: Session, callsGetters: boolean): object[] {
  const buffers: object[] = [];
  const containers: object[] = [];
  const seen = new Set<unknown>();
  let opened = 0;

  const reach = (value: unknown): void => {
    if (typeof value !== "object" || !value || seen.has(value)) return;
    seen.add(value);
    const handle = Handle.of(value);
    if (handle?.session === session && !handle.isStale) buffers.push(value);
    else if (!handle && !ArrayBuffer.isView(value)) containers.push(value);
  };
  const openContainers = (): void => {
    while (opened < containers.length) unlessItThrows(() => contentsOf(containers[opened++]))?.forEach(reach);
  };

  reach(result);
  openContainers();
  if (!callsGetters) return buffers;

  const most = containers.length + MAX_OBJECTS_FROM_GETTERS;
  for (let round = 0, start = 0; round < MAX_GETTERS_IN_A_ROW; round++) {
    const latest = containers.slice(start, most);
    start = containers.length;
    latest.flatMap(valuesOfGetters).forEach(reach);
    openContainers();
  }
  return buffers;
}

/** The app's program never calls most of these getters, nor looks into its proxies, so their errors are no fault. */
function unlessItThrows<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Fields and a Map's strings go by name, so that the order in which a configuration set them does not matter. */
function contentsOf(container: object): unknown[] {
  if (Array.isArray(container)) return Object.values(container);
  const fields = descriptorsOf(container).map(({ value }): unknown => value);
  // Unlike `instanceof`, the tag also finds a Map or a Set of another realm.
  const tag = Object.prototype.toString.call(container);
  if (tag === "[object Set]") return [...(container as Set<unknown>), ...fields];
  if (tag === "[object Map]") return [...[...(container as Map<unknown, unknown>)].sort(byName).flat(), ...fields];
  return fields;
}

function valuesOfGetters(instance: object): unknown[] {
  const getters = unlessItThrows(() => gettersOf(instance)) ?? [];
  const values = getters.map((getter) => unlessItThrows(() => getter.call(instance)));
  // A getter that reads a buffer is refused, and nobody else will see that promise.
  for (const value of values) unlessItThrows(() => value instanceof Promise && value.catch(() => {}));
  return values;
}

function gettersOf(instance: object): (() => unknown)[] {
  const getters = Array.isArray(instance) ? [] : descriptorsOf(instance);
  for (const prototype of prototypesOf(instance)) {
    getters.push(...descriptorsOf(prototype));
  }
  return getters.flatMap(({ get }) => get ?? []);
}

function descriptorsOf(owner: object): PropertyDescriptor[] {
  const names = [...Object.getOwnPropertyNames(owner).sort(), ...Object.getOwnPropertySymbols(owner)];
  return names.flatMap((name) => Object.getOwnPropertyDescriptor(owner, name) ?? []);
}

/** Keys that are not strings stay in their order, before the others. */
function byName([one]: readonly unknown[], [other]: readonly unknown[]): number {
  const [a, b] = [one, other].map((key) => (typeof key === "string" ? key : ""));
  return Number(a > b) - Number(a < b);
}
