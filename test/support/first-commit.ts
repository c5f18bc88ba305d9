// Writes a repository's first commit as `git add` and `git commit` would, but starts no process.
// Nearly every test needs one. gitformat-index(5) describes the index.

import { createHash } from "node:crypto";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { groupBy } from "../../src/core/collections.ts";

const FILE_MODE = 0o100644;
const FOLDER_MODE = 0o40000;

/** Whether git would take these files just as they are. Its own files, such as `.gitignore`, may tell it otherwise. */
export function arePlain(files) {
  return Object.keys(files).every((path) => !/(^|\/)\.git(?!hub|lab|ea)/i.test(path));
}

/** Commits `files` to `main`. They must be plain, and lie in the new repository's folder already. */
export function writeFirstCommit(folder, files) {
  const entries = Object.entries(files)
    .map(([path, content]) => ({ path, id: writeObject(folder, "blob", Buffer.from(content)) }))
    .sort((a, b) => Buffer.compare(Buffer.from(a.path), Buffer.from(b.path)));
  const tree = writeTree(folder, entries).toString("hex");
  const stamp = `Test <test@example.com> ${Math.floor(Date.now() / 1000)} +0000`;
  const text = `tree ${tree}\nauthor ${stamp}\ncommitter ${stamp}\n\nChange\n`;
  const commit = writeObject(folder, "commit", Buffer.from(text)).toString("hex");
  writeFileSync(join(folder, ".git/refs/heads/main"), `${commit}\n`);
  writeIndex(folder, entries);
}

/** Returns the object's id, in binary. */
function writeObject(folder, type, content) {
  const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
  const id = sha1(object);
  const home = join(folder, ".git/objects", id.toString("hex", 0, 1));
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, id.toString("hex", 1)), deflateSync(object, { level: 1 }));
  return id;
}

/** The entries are sorted by path, which is the order that a tree needs too. */
function writeTree(folder, entries) {
  const record = (mode, name, id) => [Buffer.from(`${mode.toString(8)} ${name}\0`), id];
  const byStart = groupBy(entries, ({ path }) => /^[^/]+\/?/.exec(path)[0]);
  const records = [...byStart].flatMap(([start, group]) => {
    if (!start.endsWith("/")) return record(FILE_MODE, start, group[0].id);
    const inside = group.map(({ path, id }) => ({ path: path.slice(start.length), id }));
    return record(FOLDER_MODE, start.slice(0, -1), writeTree(folder, inside));
  });
  return writeObject(folder, "tree", Buffer.concat(records));
}

/** The index holds each file's true dates and size, since git goes by those to find edits. */
function writeIndex(folder, entries) {
  const records = entries.map(({ path, id }) => {
    const info = statSync(join(folder, path), { bigint: true });
    const times = [info.ctimeNs, info.mtimeNs].flatMap((ns) => [ns / 10n ** 9n, ns % 10n ** 9n]);
    const facts = words(...times, info.dev, info.ino, FILE_MODE, info.uid, info.gid, info.size);
    const name = Buffer.from(path);
    const record = Buffer.concat([facts, id, words(name.length).subarray(2), name]);
    return Buffer.concat([record, Buffer.alloc(8 - (record.length % 8))]);
  });
  const index = Buffer.concat([Buffer.from("DIRC"), words(2, entries.length), ...records]);
  writeFileSync(join(folder, ".git/index"), Buffer.concat([index, sha1(index)]));
}

/** Each number takes 32 bits, the highest first. */
function words(...numbers) {
  return Buffer.from(Uint32Array.from(numbers, Number).buffer).swap32();
}

function sha1(bytes) {
  return createHash("sha1").update(bytes).digest();
}
