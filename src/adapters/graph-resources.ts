import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { GraphResources } from "../core/graph-resources.ts";
import { GraphCache } from "./graph-cache.ts";

/** Set by the build, to a digest of the graph's source and grammars. Absent when run from source. */
declare const GRAPH_DIGEST: string | undefined;
const digest = typeof GRAPH_DIGEST === "undefined" ? undefined : GRAPH_DIGEST;

/** The build copies these files beside the bundle. */
function readWasm(folder: string, name: string): Promise<Uint8Array> {
  const bundled = new URL(`../grammars/${name}`, import.meta.url);
  return readFile(digest ? bundled : createRequire(import.meta.url).resolve(`${folder}/${name}`));
}

export function openGraphResources(
  cacheFolder: string | undefined,
): GraphResources & { close(): Promise<void> } {
  const cache = new GraphCache(cacheFolder, digest ?? "source");
  return {
    parserRuntime: () => readWasm("web-tree-sitter", "web-tree-sitter.wasm"),
    grammar: (name) => readWasm("@vscode/tree-sitter-wasm/wasm", `tree-sitter-${name}.wasm`),
    recall: (key) => cache.recall(key),
    keep: (key, value) => cache.keep(key, value),
    close: () => cache.save(),
  };
}
