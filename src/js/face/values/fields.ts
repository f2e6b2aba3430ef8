// The fields of the app's objects: their own, and those that a class or a prototype provides.
import { className } from "../errors.js";

/** The nearest first. The last in the chain is some realm's Object.prototype, and is left out. */
export function prototypesOf(instance: object): object[] {
  const prototypes: object[] = [];
  for (let at = Object.getPrototypeOf(instance); at && Object.getPrototypeOf(at); at = Object.getPrototypeOf(at)) {
    prototypes.push(at);
  }
  return prototypes;
}

/** An instance's own fields, and the getters and enumerable values that it inherits. */
export function namesWithGetters(instance: object): string[] {
  const names = new Set(Object.keys(instance));
  for (const prototype of prototypesOf(instance)) {
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (property.get || (property.enumerable && typeof property.value !== "function")) names.add(name);
    }
  }
  return [...names];
}

/** Reads each field once, so that all who look at it later agree. What is no record stays as it is, to be refused. */
export function snapshot<T>(value: T): T {
  if (typeof value !== "object" || !value) return value;
  if (Object.getPrototypeOf(value) === Object.prototype) return { ...value };
  if (className(value) !== "Object") return value;
  return Object.fromEntries(namesWithGetters(value).map((name) => [name, Reflect.get(value, name)])) as T;
}
