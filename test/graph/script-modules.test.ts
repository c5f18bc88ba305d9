// Imports and calls between the modules and packages of TypeScript and JavaScript.

import { expect, test } from "vitest";
import { alarms, marked } from "../support/alarms.ts";

const WORKSPACE = { "package.json": '{"workspaces": ["packages/*"]}' };

test.each([
  [
    "a name that a namespace exports as an alias",
    {
      "proxy.ts": "export namespace Proxy {\n  export interface Options {}\n}\n",
      "cache.ts":
        'import { Proxy } from "./proxy";\nexport namespace Cache {\n  export import Options = Proxy.Options;\n}\n',
      "b.ts": 'import { Cache } from "./cache";\n«¦let options: Cache.Options;\n»',
    },
  ],
  [
    "calls that a test of types expects not to compile",
    {
      "a.ts": "export function first(rows: string[]) {}\n",
      "b.ts":
        'import { first } from "./a";\n«¦first(); // $ExpectError\n\n\n\nexpectError(first());\n»',
    },
  ],
  [
    "a name that a namespace passes on",
    {
      "css.d.ts": "export namespace Styles {\n  export interface Sheet {}\n}\n",
      "ast.d.ts":
        'import type { Styles } from "./css";\nexport namespace AST {\n«¦  export interface Root { css: AST.CSS.Sheet }\n  export type { Styles as CSS };\n»}\n',
      "b.ts": 'import type { AST } from "./ast";\n«¦let sheet: AST.CSS.Sheet;\n»',
    },
  ],
  [
    "no argument for a class's type parameter, which may be void",
    {
      "a.ts": "export class Subject<T = void> {\n  next(value«?¦»: T) {}\n}\n",
      "b.ts": 'import { Subject } from "./a";\nnew Subject().next();\n',
    },
  ],
  [
    "a site that installs the published version of the repository's package",
    {
      "package.json": '{"name": "streams"}',
      "src/index.ts": "export function open(«¦path: string») {}\n",
      "site/package.json": '{"name": "site", "dependencies": {"streams": "^6.5.2"}}',
      "site/b.ts": 'import { open } from "streams";\nopen();\n',
    },
  ],
  [
    "a wrapper that imports the file of its own name",
    {
      "index.ts": "export const a = 1;\nexport default a;\n",
      "index.mjs": '«¦import all from "./index.js";\n»export const b = 1;\n',
    },
  ],
  [
    "a type that only the declarations beside an ES module have",
    {
      "a.mjs": "export const a = 1;\n",
      "a.d.mts": "export declare const a: number;\nexport type Options = {};\n",
      "b.ts": '«¦import type { Options } from "./a.mjs";\n»',
    },
  ],
  [
    "a type from a package whose declarations are built",
    {
      ...WORKSPACE,
      "packages/core/package.json":
        '{"name": "core", "exports": {"types": "./typings/index.d.ts", "import": "./lib/index.mjs"}}',
      "packages/core/src/index.mjs": "export const a = 1;\n",
      "packages/app/b.ts": '«¦import type { Options } from "core";\n»',
    },
  ],
  [
    "a name from a package that declares itself as an ambient module",
    {
      "tsconfig.json": '{"compilerOptions": {"paths": {"shop": ["./types/index.d.ts"]}}}',
      "types/index.d.ts": 'declare module "shop" {\n  export * from "carts";\n}\n',
      "b.ts": '«¦import { Cart } from "shop";\n»',
    },
  ],
  [
    "too many or too few arguments from JavaScript to TypeScript",
    {
      "a.ts": "export function limit(rows: number) {}\n",
      "b.js": 'import { limit } from "./a";\n«¦limit(1, 2);\nlimit();\n»',
    },
  ],
])("no alarm for %s", async (_, files) => {
  expect(await alarms(...marked(files))).toEqual([]);
});

test.each([
  ["by its path", {}, "file:../streams"],
  ["by Lerna", { "js/lerna.json": "{}" }, "^6.5.2"],
  ["by a workspace below the root", { "js/package.json": '{"workspaces": ["*"]}' }, "^6.5.2"],
])("a caller of a package that is linked %s is reported", async (_, linking, streams) => {
  const files = {
    ...linking,
    "js/streams/package.json": '{"name": "streams"}',
    "js/streams/src/index.ts": "export function open(«¦path: string») {}\n",
    "js/site/package.json": JSON.stringify({ dependencies: { streams } }),
    "js/site/b.ts": 'import { open } from "streams";\nopen();\n',
  };
  expect(await alarms(...marked(files))).toEqual(["index.ts:1 <- b.ts:2"]);
});

test("a function's own type parameter does not let a call leave its argument out", async () => {
  const files = {
    "a.ts": "export function first<T>(item«?¦»: T) {}\n",
    "b.ts": 'import { first } from "./a";\nfirst();\n',
  };
  expect(await alarms(...marked(files))).toEqual(["a.ts:1 <- b.ts:2"]);
});
