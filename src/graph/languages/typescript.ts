// Describes TypeScript, TSX and JavaScript to the graph.

import type { Definition } from "../facts.ts";
import { type Language, type SupplyingLine, words } from "../language.ts";
import { isScriptGlobal, scriptBaseLacks } from "./standard-names.ts";
import { splitStatements } from "./typescript-chunks.ts";
import { importScript, placeOfScript } from "./typescript-modules.ts";
import { syntaxOf } from "./typescript-syntax.ts";

const shared = {
  family: "script",
  split: splitStatements,
  importModule: importScript,
  placeOfImport: placeOfScript,
  hoists: true,
  statics: "separate" as const,
  inheritsConstructors: true,
  isGlobal: isScriptGlobal,
  standardBaseLacks: scriptBaseLacks,
  // `find` and `filter` are left out, since their test can narrow the type.
  collectionMethods: {
    list: { item: ["at", "pop", "shift"], list: ["slice"] },
    map: { item: ["get"], list: ["values"] },
  },
  supplyingLines: [
    {
      line: /^import ["'](?![^"']*\.s?css["'])|^require\(|^importScripts\(|^\/\* *(globals?|eslint-env) |^\/\/\/ <reference /,
      gives: "names",
    },
    {
      line: /^(export )?@|\.prototype\s*[,[)]|^\w*[mM]ixin\w*\(|\bObject\.(assign|definePropert)/,
      gives: "members",
    },
  ] satisfies SupplyingLine[],
  // Scripts that are no modules share one scope.
  isSeenUnimported: ({ container }: Definition, text: string) =>
    container.length === 0 && !/^(import|export)\b|\brequire\(|\bexports\b/m.test(text),
  companions: words("vue svelte astro coffee mdx node wasm res"),
  builtins: new Set([
    ...Object.getOwnPropertyNames(Object.prototype),
    ...words(`Array Boolean Buffer Date Error Function Iterator JSON Map Math Number Object Promise Proxy Reflect RegExp Set
      String Symbol URL URLSearchParams WeakMap WeakRef WeakSet AbortController AbortSignal Blob CustomEvent Event EventTarget
      File FormData Headers Request Response ReadableStream WritableStream TextDecoder TextEncoder WebSocket atob btoa console
      crypto escape unescape fetch isFinite isNaN navigator parseFloat parseInt performance process queueMicrotask
      requestAnimationFrame setImmediate setInterval setTimeout clearInterval clearTimeout structuredClone window document location history name event open close top status stop focus find print self require
      describe it test expect Node Element Text Comment Range Selection Window Document Location Image Option Worker
      Record Partial Required Readonly Pick Omit Exclude Extract NonNullable Awaited ReturnType Parameters call apply bind then catch finally`),
  ]),
};

export const typescript: Language = {
  ...shared,
  grammar: "typescript",
  extensions: ["ts", "mts", "cts"],
  syntax: syntaxOf(true),
};

export const tsx: Language = { ...typescript, grammar: "tsx", extensions: ["tsx"] };

/** JavaScript is read with the TSX grammar, so that one description serves all three. */
export const javascript: Language = {
  ...shared,
  grammar: "tsx",
  extensions: ["js", "jsx", "mjs", "cjs"],
  syntax: syntaxOf(false),
  dynamic: true,
  // JSDoc declares types that TypeScript can import.
  generates: (name, text) =>
    [...text.matchAll(/@(?:typedef|callback)\b(?:(?:(?!\*\/)[^@])*\})?[\s*]*([\w$]+)/g)].some(
      ([, type]) => type === name,
    ),
  allowsExtraArguments: true,
  allowsMissingArguments: true,
};
