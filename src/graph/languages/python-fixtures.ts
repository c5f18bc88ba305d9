// Follows pytest's fixtures: a test's parameter holds what the fixture of that name gives.

import type { Node } from "web-tree-sitter";
import { foldersAbove } from "../../core/text/paths.ts";
import { CALL, ITEM, type Path, SELF } from "../facts.ts";
import type { LookupOrigin, Module } from "../language.ts";
import { childOf } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";

/** The specifier of the fixtures that a file sees. No module can have this name. */
export const FIXTURES = "<fixtures>";

const MARKS_FIXTURE = /^@(pytest(_asyncio)?\.)?fixture\b/;
/** Matches the head of a fixture, with its indentation and its name. */
const FIXTURE = /^( *)@(?:pytest(?:_asyncio)?\.)?fixture\b.*\r?\n *(?:async )?def (\w+)/gm;
/** Matches `parametrize`, with the names to which it gives values of its own. */
const PARAMETRIZED = /\bparametrize\(\s*(?:"[^"]*"|'[^']*'|[[(][^\])]*)/g;

export function isFixture(decorators: readonly string[]): boolean {
  return decorators.some((text) => MARKS_FIXTURE.test(text));
}

/** Returns what a fixture hands to a test. One that cleans up afterwards yields it. */
export function valueOfFixture(func: Node, out: PathReader): Path | undefined {
  const body = childOf(func, "body");
  const declared = out.instanceOf(childOf(func, "return_type"));
  const [yielded, ...others] = body?.descendantsOfType("yield").filter((y) => y.isNamed) ?? [];
  if (!yielded) return declared ?? out.returnedBy(body);
  if (declared && /^Iterator\[/.test(childOf(func, "return_type")?.text ?? ""))
    return [...declared, ITEM];
  return others.length === 0 ? out.pathOf(childOf(yielded, 0)) : undefined;
}

/** Returns what pytest passes for a parameter of a test or a fixture, which may be a method of `owner`. */
export function valueFromFixture(
  name: string,
  owner: Node | undefined,
  out: PathReader,
): Path | undefined {
  const parametrized = out.memo(
    "parametrized",
    () => new Set(out.code.match(PARAMETRIZED)?.join().match(/\w+/g)),
  );
  if (parametrized.has(name)) return undefined;
  const ofClasses = out.memo("fixtures of classes", () => fixturesIn(out.code, "class"));
  if (!ofClasses.has(name)) return [`@${FIXTURES}`, name, CALL];
  return owner && [SELF, name, CALL];
}

/** The fixtures of a file, and then those of each `conftest.py` above it, nearest first. */
export function fixturesSeenFrom({ workspace, path }: LookupOrigin): Module {
  const above = foldersAbove(path).map((folder) => `${folder}conftest.py`);
  return {
    container: [],
    async files(name): Promise<string[]> {
      for (const other of [path, ...above.toReversed()]) {
        const names = await workspace.memo(`fixtures ${other}`, async () =>
          fixturesIn((await workspace.text(other)) ?? "", "module"),
        );
        if (names.has(name)) return [other];
      }
      return [];
    },
  };
}

function fixturesIn(code: string, level: "module" | "class"): Set<string | undefined> {
  const heads = [...code.matchAll(FIXTURE)].filter(
    ([, indent]) => !indent === (level === "module"),
  );
  return new Set(heads.map(([, , name]) => name));
}
