// Turns bytes into text. No detector is used: on source code, which is nearly all ASCII, they
// mistake one old encoding for another. So the user is told of every file that is not Unicode.

import { isUtf8 } from "node:buffer";
// Node 20's own decoder reads Windows-1252 as Latin-1, which turns curly quotes into control codes.
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { getOrCreate } from "../collections.ts";

/** The checks, the masking and the graph each read a changed file, and share one copy of its text. */
const decoded = new WeakMap<Buffer, string>();

/** Reads UTF-8, UTF-16 with its byte-order mark, or else Windows-1252. It drops the mark, and never fails. */
export function decodeText(bytes: Buffer): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
}

/** Whether `decodeText` is sure to read these bytes as they were meant. */
export function isUnicode(bytes: Buffer): boolean {
  return isUtf8(bytes) || (getBOMEncoding(bytes) ?? "utf-8") !== "utf-8";
}

/**
 * Reads code or a diff of it. Each line is decoded by itself, so that it reads the same in both: a
 * diff can hold several files, or one file before and after its conversion to UTF-8.
 */
export function decodeByLine(bytes: Buffer): string {
  return getOrCreate(decoded, bytes, () =>
    (isUnicode(bytes) ? [bytes] : byteLines(bytes)).map(decodeText).join(""),
  );
}

/** Reads a file name. Unlike a file, a name has no byte-order mark, so every byte counts. */
export function decodeName(bytes: Buffer): string {
  return decodeText(Buffer.concat([Buffer.from("/"), bytes])).slice(1);
}

/** Whether this text is the same bytes in UTF-8 and in the old encodings. */
export function isAscii(text: string): boolean {
  return !/\P{ASCII}/u.test(text);
}

/** What to tell the user of a file that is not Unicode. */
export function notUtf8Warning(name: string): string {
  return `${name} is not UTF-8. It was read as Windows-1252, which garbles text in other encodings, such as Shift-JIS or Windows-1251.`;
}

/** Cuts before each line break, so that only the first line can begin with a byte-order mark. */
function byteLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  let start = 0;
  for (let end = bytes.indexOf("\n"); end >= 0; end = bytes.indexOf("\n", end + 1)) {
    lines.push(bytes.subarray(start, end));
    start = end;
  }
  return [...lines, bytes.subarray(start)];
}
