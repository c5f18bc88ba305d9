// Checks a call's arguments against the parameters of the function that it reaches.

import { isOneOf } from "../core/collections.ts";
import { plural } from "../core/text/text.ts";
import {
  type Arguments,
  CLOSED,
  CONSTRUCTOR,
  type Definition,
  DYNAMIC,
  mostOpen,
  type Openness,
  type Parameter,
} from "./facts.ts";
import type { Language } from "./language.ts";
import { findSupertypes, loadHierarchy } from "./lookup/hierarchy.ts";
import { mayBeOverwritten } from "./lookup/overwritten.ts";
import { findOwnMembers } from "./lookup/type.ts";
import type { Resolver } from "./resolver.ts";
import type { CodeSymbol, Use } from "./source-file.ts";
import type { Value } from "./value.ts";

/** The functions that a call may reach, all with known parameters. */
export interface Callee {
  overloads: CodeSymbol[];
  /** How far other overloads may hide in a supertype. */
  open: Openness;
  /** True if the call passes the receiver as its first argument. */
  passesSelf: boolean;
}

/**
 * Returns the functions that a call of this value reaches, or undefined unless every way to make
 * the call is in plain sight.
 */
export async function resolveCallee(resolver: Resolver, value: Value): Promise<Callee | undefined> {
  if (value.kind !== "symbols" || value.instance) return undefined;
  const [only, ...others] = value.symbols;
  if (only?.definition.isAlias && others.length === 0)
    return resolveCallee(resolver.into(only.definition), await resolver.follow(only, "call"));
  const runnable = value.symbols.filter(
    ({ definition }) => !isOneOf(definition.kind, ["interface", "type", "module"]),
  );
  const isClass =
    runnable.length > 0 && runnable.every(({ definition }) => definition.kind === "class");
  const overloads = isClass ? await constructorsOf(resolver, runnable) : runnable;
  const isKnown =
    overloads.length > 0 && overloads.every(({ definition }) => definition.parameters);
  for (const symbol of runnable) if (await mayBeOverwritten(resolver, symbol)) return undefined;
  const open = mostOpen(value.open);
  const passesSelf =
    !isClass && value.viaType === true && overloads[0]?.definition.takesSelf === true;
  return isKnown && open !== DYNAMIC ? { overloads, open, passesSelf } : undefined;
}

/**
 * Returns a class's constructors. One with none has those of its one base, where the language
 * passes them down.
 */
async function constructorsOf(resolver: Resolver, type: CodeSymbol[]): Promise<CodeSymbol[]> {
  const [own] = (await loadHierarchy(resolver, type)).levels;
  if (!own || own.parts.some(({ definition }) => definition.open === DYNAMIC)) return [];
  const declared = await findOwnMembers(own, CONSTRUCTOR);
  const [part, ...others] = own.parts;
  const bases = part?.definition.supertypes?.filter(({ contract }) => !contract) ?? [];
  const isPlain = part && others.length === 0 && !part.definition.open && bases.length === 1;
  if (declared.length > 0 || !isPlain || !part.file.language.inheritsConstructors) return declared;
  const { supertypes } = await findSupertypes(resolver, part);
  const base = supertypes.find(([first]) => first?.definition.kind === "class");
  return base ? constructorsOf(resolver.into(part.definition), base) : [];
}

/** Returns why no overload takes the arguments, or undefined if one does or might. */
export function findMismatch(
  { overloads, passesSelf }: Callee,
  given: Arguments,
  language: Language,
): ArgumentMismatch | undefined {
  // Python and PHP pass what is written out as it is, whatever a spread adds to it.
  if (given.spread && (!language.dynamic || language.keywordsAsMap)) return undefined;
  const actual = passesSelf ? { ...given, count: given.count - 1 } : given;
  const mismatches = overloads.map((overload) => {
    const { definition } = language.impliesReceiver ? withoutReceiver(overload) : overload;
    return mismatchWith(definition.parameters ?? [], actual, language);
  });
  return mismatches.includes(undefined) ? undefined : mismatches[0];
}

/** Whether a call's arguments fit a definition, or may, since its parameters are not known. */
export function mayTake(symbol: CodeSymbol, { file, reference }: Use): boolean {
  const callee: Callee = { overloads: [symbol], open: CLOSED, passesSelf: false };
  const { arguments: given } = reference;
  return !given || !symbol.definition.parameters || !findMismatch(callee, given, file.language);
}

/** Makes a plain method of an extension, whose first parameter the object of the call fills. */
export function withoutReceiver(symbol: CodeSymbol): CodeSymbol {
  const { definition } = symbol;
  if (!definition.isExtension) return symbol;
  const parameters = definition.parameters?.slice(1);
  return { ...symbol, definition: { ...definition, parameters, isExtension: false } };
}

export interface ArgumentMismatch {
  kind: "surplus" | "shortfall" | "keyword" | "moved" | "unguarded";
  /** The keyword that is not a parameter. */
  keyword?: string;
  /** The mismatch in words, which complete "the call …". */
  text: string;
}

function mismatchWith(
  parameters: readonly Parameter[],
  given: Arguments,
  language: Language,
): ArgumentMismatch | undefined {
  if (given.fillsLast) {
    if (parameters.length === 0)
      return { kind: "surplus", text: "passes a lambda, but no argument can be taken" };
    const others = parameters.at(-1)?.takes === "rest" ? parameters : parameters.slice(0, -1);
    const mismatch = mismatchWith(others, { ...given, fillsLast: false }, language);
    return mismatch && { ...mismatch, text: `${mismatch.text}, leaving its lambda aside` };
  }
  const takes = (...kinds: Parameter["takes"][]): Parameter[] =>
    parameters.filter((p) => kinds.includes(p.takes));
  const asMap =
    language.keywordsAsMap &&
    given.keywords.length > 0 &&
    takes("keyword", "keywords").length === 0;
  const [count, keywords] = asMap ? [given.count + 1, []] : [given.count, given.keywords];
  const positional = takes("position", undefined);
  const filled = count + takes(undefined).filter(({ name }) => keywords.includes(name)).length;
  if (filled > positional.length && takes("rest").length === 0) {
    return {
      kind: "surplus",
      text: `passes ${plural(filled, "argument")}, but at most ${positional.length} can be taken`,
    };
  }
  const named = takes("keyword", undefined, ...(language.overloads ? (["rest"] as const) : [])).map(
    ({ name }) => name,
  );
  const unknownKeyword =
    takes("keywords").length === 0 && keywords.find((keyword) => !named.includes(keyword));
  if (unknownKeyword)
    return {
      kind: "keyword",
      keyword: unknownKeyword,
      text: `passes \`${unknownKeyword}\`, which is not a parameter`,
    };

  if (given.spread) return undefined;

  const needed = (list: Parameter[]): Parameter[] =>
    list.filter((p) => !p.optional && !keywords.includes(p.name));
  // Ruby fills required parameters first, wherever they stand.
  const unfilled = language.keywordsAsMap
    ? positional.filter((p) => !p.optional).slice(count)
    : needed(positional.slice(count));
  const [lacking] = [...unfilled, ...needed(takes("keyword"))];
  return lacking && { kind: "shortfall", text: `passes nothing for \`${lacking.name}\`` };
}

/**
 * Returns what a caller must know of a function's parameters, as text. It is equal for two
 * functions that take the same calls.
 */
export function arityOf({ parameters }: Definition): string {
  return JSON.stringify(
    parameters?.map((p) => [p.takes === "position" ? "" : p.name, p.takes, p.optional === true]),
  );
}

/** Returns the decorators of all the overloads. */
export function wrappersOf({ overloads }: Callee): string[] {
  return overloads.flatMap(({ definition }) => definition.wrappers ?? []);
}

/**
 * Finds what a call now does wrong although any parameter may be left out: it passes an argument
 * whose parameter has moved, or none for a new one that the function counts on.
 */
export function findLenientMismatch(
  old: Callee,
  now: Callee,
  { count, spread }: Arguments,
): ArgumentMismatch | undefined {
  if (spread) return undefined;
  const [was = [], is = []] = [old, now].map(
    ({ overloads }) => overloads[0]?.definition.parameters,
  );
  const [before = [], after = []] = [was, is].map((list) => list.map(({ name }) => name));
  // Parameters that only change places may be put into the order in which the calls have them.
  const isInserted = after.length > before.length && count <= before.length;
  const moved = before
    .slice(0, count)
    .find(
      (name, index) =>
        /^[\w$]+$/.test(name) &&
        (after.indexOf(name) >= count || (isInserted && after.indexOf(name) > index)),
    );
  if (moved) return { kind: "moved", text: `passes \`${moved}\` in its old place` };
  const added = is.slice(count).find(({ name, unguarded }) => unguarded && !before.includes(name));
  return added && count >= before.length
    ? { kind: "unguarded", text: `passes nothing for \`${added.name}\`` }
    : undefined;
}
