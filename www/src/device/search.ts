import { bytes } from "../ui/format.ts";

/** What a search sees of one row. */
export interface Searchable {
  /** Its headings, its name and its values, with numbers as plain digits. */
  text: string;
  /** Those of its values that count bytes. */
  sizes: number[];
}

const SIZE = /\b(\d+(?:\.\d+)?) *(?:([kmg])i?b|bytes?|b)\b/g;

/** A row matches if it has every word and every size of the search. "KB" is taken to mean KiB, and so on. */
export function matcherFor(search: string): (row: Searchable) => boolean {
  const plain = withPlainNumbers(search.toLowerCase());
  const words = plain.replace(SIZE, " ").split(/\s+/);
  const sizeTests = [...plain.matchAll(SIZE)].map(([, amount, prefix]) => (size: number) => {
    if (!prefix) return size === Number(amount);
    // The table rounds its sizes, and a visitor types what the table shows.
    return bytes(size) === bytes(Number(amount) * 1024 ** ("kmg".indexOf(prefix) + 1));
  });
  return ({ text, sizes }) =>
    words.every((word) => text.toLowerCase().includes(word)) && sizeTests.every((test) => sizes.some(test));
}

/** Turns 0xffff, 2^16, 65,535, 65_535, 65.535 and 65 535 into plain digits. */
const withPlainNumbers = (text: string): string =>
  text
    .replace(/\b0x[\da-f]+\b/g, (hex) => String(Number(hex)))
    .replace(/\b2(?:\^|\*\*)(\d+)/g, (_, power: string) => String(2 ** Number(power)))
    .replace(/(?<=\d)[,_'’](?=\d|$)/g, "")
    .replace(/\b[1-9]\d{0,2}(?:[.\s]\d{3})+(?!\d)/g, (grouped) => grouped.replace(/\D/g, ""));
