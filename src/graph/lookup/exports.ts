// Looks up what a module exports. A CommonJS module may itself be a function, a class or an object.

import { DYNAMIC, mostOpen, UNSEEN, WHOLE_EXPORT } from "../facts.ts";
import type { Module } from "../language.ts";
import type { Resolver } from "../resolver.ts";
import { NOT_KNOWN, type UsedAs, type Value } from "../value.ts";
import { memberOfModule } from "./module.ts";

const COMMON_JS = /^(Object\.assign\()?(module\.)?exports\b|^export ?=/m;

/** Looks a name up in a module, and then in the class or the object that a CommonJS module is. */
export async function exportOf(
  resolver: Resolver,
  module: Module,
  name: string,
  usedAs: UsedAs,
): Promise<Value> {
  const own = await memberOfModule(resolver, module, name, usedAs);
  if (own.kind !== "missing" || own.searched[0]?.language.family !== "script") return own;
  // The default export of a CommonJS module is the module itself.
  const isItself = name === "default" && COMMON_JS.test(own.searched[0].text);
  if (own.open !== DYNAMIC) return isItself ? { kind: "module", module } : own;
  const whole = await wholeExportOf(resolver, module);
  const member = name === "default" ? whole : await resolver.step(whole, name, usedAs);
  if (member.kind === "missing") return { ...member, open: mostOpen(member.open, UNSEEN) };
  return member.kind === "symbols" ? member : own;
}

/** Returns the function or class that a CommonJS module is. */
export async function wholeExportOf(resolver: Resolver, module: Module): Promise<Value> {
  if (module.isNamespace) return NOT_KNOWN;
  const value = await memberOfModule(resolver, module, WHOLE_EXPORT, "any", "outside", "skip");
  return value.kind === "symbols" ? value : NOT_KNOWN;
}
