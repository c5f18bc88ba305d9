// Finds another definition of a missing name, which a use may reach by a way that the graph does not follow.

import { isOneOf } from "../../../core/collections.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { CALL, type Definition, type Facts, referencedName, SELF, SELF_TYPE } from "../../facts.ts";
import { EXTENSION_BLOCK } from "../../languages/csharp-preprocessor.ts";
import { mayTake, withoutReceiver } from "../../signature.ts";
import {
  type CodeSymbol,
  definitionsIn,
  mentions,
  type SourceFile,
  type Use,
} from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import type { Missing } from "../../value.ts";
import { mayBeOfObject } from "../by-name/extension.ts";
import { lineBefore } from "../changed-symbols.ts";

/** Matches Rust's `impl<T> Trait for T`. */
const IMPLEMENTED_FOR_ALL = /^impl<(\w+)\b[^{\n]* for &?(mut )?\1\b/m;
const OPENS_NAMESPACE = /^(?=\w*BEGIN)\w*NAMESPACE\w*\s*$/m;
const CONDITIONAL_NAMESPACE = /^#el.*\r?\nnamespace /m;
const COPIES_METHODS = /mix(ins?)?\(|\.prototype[,)]/i;

/**
 * Looks for another definition of the same name. Where lookup rests on conventions, that may be the
 * one that is meant.
 */
export async function doubtFromNamesakes(
  graph: ChangeGraph,
  use: Use,
  missing: Missing,
): Promise<string | undefined> {
  const { language } = use.file;
  const name = referencedName(use.reference);
  const [first] = use.reference.path;
  const isOnSelf =
    first === SELF || first === SELF_TYPE || (missing.within === "scope" && language.implicitSelf);
  const namesakes = await findNamesakes(graph.head, name, language.family);
  const isMixed = isOnSelf && namesakes.length > 0 && (await isMixedWithOthers(graph, missing));
  const isSuspect = (symbol: CodeSymbol): boolean => {
    const { definition, file, facts } = symbol;
    const isNew = lineBefore(graph.change.file(file.path), definition.nameLine) === undefined;
    if (isAmbient(symbol, use, missing)) return true;
    // The lookup has passed over a member of the type's other side.
    const isOfSameType = missing.types?.some(
      (type) => type.facts === facts && type.definition.name === definition.container.at(-1),
    );
    if (language.statics && isOfSameType && definition.static !== undefined) return false;
    // Each build may put the file in another namespace.
    if (missing.within !== "type" && CONDITIONAL_NAMESPACE.test(file.text)) return true;
    if (missing.within === "type" || definition.isMember) {
      // A subclass, a mixin's host, an extension method or a trait may supply a member.
      return (
        definition.isMember &&
        (language.dynamic
          ? (isOnSelf === true && (isMixed || mayShareObject(symbol, use, missing))) ||
            use.reference.path.includes(CALL) ||
            (isNew && isInSubtype(definition, facts, missing)) ||
            definition.container.includes("ClassMethods")
          : (isNew || IMPLEMENTED_FOR_ALL.test(file.text)) &&
            !language.overloads &&
            isInInterface(definition, facts))
      );
    }
    // A namespace that a macro opens is not seen, so the definition may be in any.
    if (language.mergesFiles && OPENS_NAMESPACE.test(file.text)) return true;
    // An exported macro is at its crate's root, wherever it is written.
    if (file.text.includes(`macro_rules! ${name}`)) return true;
    return (
      missing.within === "scope" && language.isSeenUnimported?.(definition, file.text) === true
    );
  };
  const namesake = (await findExtension(graph, use, namesakes)) ?? namesakes.find(isSuspect);
  return namesake && `${namesake.file.path} defines something of that name`;
}

/**
 * Whether TypeScript may take a declaration for the missing name. `declare module` adds to another
 * module. A file of declarations, or `declare global`, adds globals and the members of types. But no
 * declaration makes a member exist for JavaScript.
 */
function isAmbient({ definition, file }: CodeSymbol, use: Use, { within }: Missing): boolean {
  if (/^["']/.test(definition.container[0] ?? "")) return true;
  if (!/\.d\.ts$/.test(file.path) && !file.text.includes("declare global")) return false;
  if (within === "type") return !use.file.language.dynamic;
  return within !== "module" || !file.text.includes("declare global");
}

/** Finds, among the definitions of a use's name, one that may be an extension which takes it. */
async function findExtension(
  { head }: ChangeGraph,
  use: Use,
  namesakes: readonly CodeSymbol[],
): Promise<CodeSymbol | undefined> {
  for (const other of namesakes) {
    const { file, facts, definition } = other;
    const isRead = definition.isExtension && facts.errors.length === 0;
    const mayServe = isRead
      ? mayTake(withoutReceiver(other), use) && (await mayBeOfObject(head, use, other))
      : declaresExtension(file, definition.name);
    if (mayServe) return other;
  }
  return undefined;
}

/** Whether a file declares an extension method of this name, as C# or Kotlin writes one. */
export function declaresExtension({ text, language }: SourceFile, name: string): boolean {
  if (language.grammar === "kotlin")
    return new RegExp(`\\b(fun|va[lr]) [^\\n(=]{0,200}\\.${name.replace(/\W/g, ".")}\\b`).test(
      text,
    );
  if (text.search(EXTENSION_BLOCK) >= 0 && language.family === "csharp") return true;
  return new RegExp(`\\b${name.replace(/\W/g, ".")}(<[^(]*>)?\\(\\s*(\\[\\w+\\] )?this `).test(
    text,
  );
}

/**
 * Whether a member may be on the same object as a use on `this`. In JavaScript and PHP, two plain classes
 * share one only if the member's descends from the other, and a component's methods serve no class.
 */
function mayShareObject(
  { definition, facts, file }: CodeSymbol,
  use: Use,
  { types = [] }: Missing,
): boolean {
  const isPlainClass = ({ kind, supertypes, abstract }: Definition): boolean =>
    kind === "class" && supertypes !== undefined && !abstract;
  const [own] = types;
  if (!isOneOf(use.file.language.family, ["script", "php"])) return true;
  if (!own || !isPlainClass(own.definition)) return true;
  if (file.language.hasMarkup && definition.container.at(-1) === "methods") return false;
  const [holder] = definitionsIn(facts, definition.container.at(-1) ?? "");
  return !holder || !isPlainClass(holder) || holder.supertypes?.length !== 0;
}

/** Whether a script copies methods to or from the class that lacks a name, as `applyMixins(Cart, [Pays])` does. */
async function isMixedWithOthers({ head }: ChangeGraph, { types = [] }: Missing): Promise<boolean> {
  const [own] = types;
  if (own?.file.language.family !== "script") return false;
  const { name } = own.definition;
  return head.memo(`mixed ${name}`, async () => {
    for (const path of await head.filesWith(name, "script")) {
      const lines = (await head.text(path))?.split("\n") ?? [];
      if (lines.some((line) => COPIES_METHODS.test(line) && mentions(line, name))) return true;
    }
    return false;
  });
}

/** Whether a member's class extends one of the types that lack it. */
function isInSubtype({ container }: Definition, facts: Facts, { types = [] }: Missing): boolean {
  return definitionsIn(facts, container.at(-1) ?? "")
    .flatMap(({ supertypes = [] }) => supertypes)
    .some(({ path }) => types.some(({ definition }) => definition.name === path.at(-1)));
}

function isInInterface({ container }: Definition, facts: Facts): boolean {
  return definitionsIn(facts, container.at(-1) ?? "").some(({ kind }) => kind === "interface");
}
