// What a visitor does in the playground.
import { textOf } from "./site.js";

export const ENDED = /Done|Failed|Stopped/;

export async function type(page, language, text) {
  await page.getByLabel(`${language} source`).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function run(page, js) {
  await type(page, "JavaScript", js);
  await page.keyboard.press("ControlOrMeta+Enter");
  return outputOf(page);
}

export async function runExample(page, id) {
  await page.selectOption("#example", id);
  return outputOf(page);
}

export async function check(page) {
  await page.click("#check");
  return outputOf(page);
}

/** Waits for the run to end. */
export async function outputOf(page) {
  await textOf(page, "#run-status", ENDED);
  return (await page.locator("#output > :is(pre, p)").allTextContents()).join("\n");
}

const linesOf = (page, selector) => page.locator(selector).allTextContents();

export const sourceOf = async (page, editor) => (await linesOf(page, `${editor} .cm-line`)).join("\n");

export const underlinedLines = async (page, editor) =>
  (await linesOf(page, `${editor} .cm-line:has(.cm-lintRange-error)`)).map((line) => line.trim());
