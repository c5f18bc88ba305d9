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
/** Matches the decorators of a test that are known to leave its parameters to pytest. */
const PASSES_NOTHING =
  /^@((pytest\.)?mark\.|(\w+\.)?(freeze_time|override_settings|activate|(skip|require|need)\w*)\b)/;
/** Matches the head of a fixture, with its indentation and its name. Other decorators may stand between. */
const FIXTURE =
  /^([ \t]*)@(?:pytest(?:_asyncio)?\.)?fixture\b[\s\S]*?(?:^[ \t]*(?:async )?def (\w+)|(?![\s\S]))/gm;
/** Matches what a file's top level imports or assigns to, with those names. */
const BINDS_NAMES = /^(?:from \S+ import |(?=\w+ = ))(\([^)]*|\w+(?= = )|.*)/gm;
/** Matches `parametrize`, with the names to which it gives values of its own. */
const PARAMETRIZED = /\bparametrize\(\s*(?:argnames=)?("[^"]*"|'[^']*'|[[(][^\])]*)/g;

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
  const isOnlyValue = others.length === 0 && !/^yield\s+from\b/.test(yielded.text);
  return isOnlyValue ? out.pathOf(childOf(yielded, 0)) : undefined;
}

/**
 * Whether pytest alone fills a function's parameters. `decorators` are its own and its class's.
 * One that is not pytest's may pass arguments, as `mock.patch` does, or hide a `parametrize`.
 */
export function takesFixtures(name: string, decorators: readonly string[]): boolean {
  if (isFixture(decorators)) return true;
  return name.startsWith("test_") && decorators.every((text) => PASSES_NOTHING.test(text));
}

/** Returns what pytest passes for a parameter of a test or a fixture, which may be a method of `owner`. */
export function valueFromFixture(
  name: string,
  owner: Node | undefined,
  out: PathReader,
): Path | undefined {
  const parametrized = out.memo("parametrized", () => wordsMatching(out.code, PARAMETRIZED));
  if (parametrized.has(name)) return undefined;
  const { ofClasses, unfollowed } = out.memo("fixtures", () => fixturesIn(out.code));
  if (unfollowed.has(name)) return undefined;
  if (ofClasses.has(name)) return owner && [SELF, name, CALL];
  // A base in another file may have a fixture of that name.
  const hasBase = /^\((?!(object)?\))/.test(childOf(owner, "superclasses")?.text ?? "");
  return hasBase ? undefined : [`@${FIXTURES}`, name, CALL];
}

/**
 * The fixtures of a file, and then those of each `conftest.py` above it, nearest first. The search
 * ends at a file that may have the name in a way that is not followed, since that hides those above.
 */
export function fixturesSeenFrom({ workspace, path }: LookupOrigin): Module {
  const above = foldersAbove(path).map((folder) => `${folder}conftest.py`);
  return {
    container: [],
    async files(name): Promise<string[]> {
      for (const other of [path, ...above.toReversed()]) {
        const { ofModule, unfollowed } = await workspace.memo(`fixtures ${other}`, async () =>
          fixturesIn((await workspace.text(other)) ?? ""),
        );
        if (ofModule.has(name) && !unfollowed.has(name)) return [other];
        if (unfollowed.has(name) || unfollowed.has("*")) break;
      }
      return [];
    },
  };
}

/** The names of a file's fixtures. */
interface Fixtures {
  ofModule: Set<string>;
  ofClasses: Set<string>;
  /** The names that an import, an assignment or `name=` may make fixtures of. It has `*` for a wildcard. */
  unfollowed: Set<string>;
}

function fixturesIn(code: string): Fixtures {
  const found: Fixtures = {
    ofModule: new Set(),
    ofClasses: new Set(),
    unfollowed: wordsMatching(code, BINDS_NAMES),
  };
  for (const [head, indent, name] of code.matchAll(FIXTURE)) {
    const [, alias] = /\bname\s?=\s?["'](\w+)/.exec(head) ?? [];
    if (alias && alias !== name) found.unfollowed.add(alias);
    else if (name) (indent ? found.ofClasses : found.ofModule).add(name);
  }
  return found;
}

/** Returns the words and stars in the first group of each match. */
function wordsMatching(code: string, pattern: RegExp): Set<string> {
  return new Set([...code.matchAll(pattern)].flatMap(([, text]) => text?.match(/\w+|\*/g) ?? []));
}
