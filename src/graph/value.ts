// The values that the resolver gives, and helpers for symbols and positions.

import { countLeading, getOrCreate } from "../core/collections.ts";
import {
  CONSTRUCTOR,
  type Definition,
  type Facts,
  isType,
  type Openness,
  qualifiedName,
  RESULT,
  WHOLE_EXPORT,
} from "./facts.ts";
import type { Language, Module } from "./language.ts";
import type { CodeSymbol, SourceFile } from "./source-file.ts";

/** What an expression turned out to mean. */
export type Value =
  /** One thing, or the overloads and parts of one. More may hide in an `open` supertype. */
  | {
      kind: "symbols";
      symbols: CodeSymbol[];
      instance?: boolean;
      /** It is present for `this`, which in a static method is the type. */
      self?: { isStatic?: boolean };
      open?: Openness;
      viaType?: boolean;
      /** A module that shares the function's name, as one can in Rust. A path goes on through that. */
      namesake?: Value;
    }
  | { kind: "module"; module: Module }
  | Collection
  /** A collection's method, of which only the result is known. */
  | { kind: "method"; gives: Value }
  | Missing
  | { kind: "unknown" };

/** A list or a map of the standard library's, with what it holds. */
export interface Collection {
  kind: "list" | "map";
  of: Value;
  language: Language;
}

/**
 * The value of a path whose last name was looked for in places that we can read, and is in none of
 * them.
 */
export interface Missing {
  kind: "missing";
  open: Openness;
  /** The files that were expected to declare it. */
  searched: SourceFile[];
  /** The parts of the types that were expected to have it, with their supertypes. */
  types?: CodeSymbol[];
  /** What it was looked for in. */
  within: "module" | "namespace" | "type" | "scope" | "repository";
  /** How a path may go on, nearest first, if the name turns out to be a namespace. */
  namespaces?: Module[];
}

export const NOT_KNOWN: Value = { kind: "unknown" };

export interface FilePosition {
  file: SourceFile;
  facts: Facts;
  offset: number;
}

/** What is done with a name. It chooses between things that share one. */
export type UsedAs = "type" | "call" | "any";

export function positionOf({ file, facts, definition }: CodeSymbol): FilePosition {
  return { file, facts, offset: definition.span[0] };
}

/**
 * Returns a key that is the same for every part and overload of a symbol, and at both ends of a
 * change.
 */
export function symbolKey({ file, definition }: CodeSymbol): string {
  const home = file.language.homeOf?.(file.path, definition) ?? file.path;
  const local = definition.scope ? `@${file.path}:${definition.nameLine}` : "";
  return `${home}#${qualifiedName(definition)}${local}`;
}

export function canBeUsedAs(definition: Definition, usedAs: UsedAs, language: Language): boolean {
  if (definition.kind === "extension") return false;
  if (definition.kind === "import" || usedAs === "any") return true;
  if (usedAs === "type")
    return isType(definition) || (definition.kind === "variable" && language.hoists === true);
  if (definition.isNoCallee) return false;
  return !language.separateFunctions || definition.kind !== "variable" || !definition.isMember;
}

/** For each place where a definition begins, those that are open there, innermost first. */
type Openings = { start: number; open: Definition[] }[];
const openings = new WeakMap<Facts, Openings>();

/** Returns the definitions around a position, innermost first. */
export function enclosingDefinitions({ facts, offset }: FilePosition): Definition[] {
  const all = getOrCreate(openings, facts, () => openingsIn(facts));
  const nearest = all[countLeading(all, ({ start }) => start <= offset) - 1];
  return nearest?.open.filter(({ span }) => offset < span[1]) ?? [];
}

function openingsIn({ definitions }: Facts): Openings {
  const innermostFirst = definitions
    .filter(({ kind }) => kind !== "variable" && kind !== "import")
    .sort(
      (a, b) =>
        b.span[0] - a.span[0] || a.span[1] - b.span[1] || b.container.length - a.container.length,
    );
  let open: Definition[] = [];
  return innermostFirst.reverse().map((definition) => {
    const [start] = definition.span;
    open = [definition, ...open.filter(({ span }) => span[1] > start)];
    return { start, open };
  });
}

export function sameNames(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((name, index) => name === b[index]);
}

export function displayName(symbol: CodeSymbol | undefined): string {
  const { container = [], isMember, name = "" } = symbol?.definition ?? {};
  if (name === CONSTRUCTOR) return container.at(-1) ?? name;
  if (name === WHOLE_EXPORT) return symbol?.file.path ?? name;
  if (container.at(-1) === RESULT) return `${container.at(-2)}().${name}`;
  // A name in angle brackets is the graph's own, for an object or a class that has none.
  return isMember && !container.at(-1)?.startsWith("<") ? `${container.at(-1)}.${name}` : name;
}
