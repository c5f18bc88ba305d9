// Declares Ruby's classes and modules, with what they mix in.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { DYNAMIC, INSTANCE, SELF_TYPE, type Supertype } from "../facts.ts";
import { childOf, childrenOf } from "../nodes.ts";

/** Matches the modules that bring a class only macros, or names that every object may have. */
const BRINGS_NOTHING =
  /^(::)?(Comparable|(Single)?Forwardable|Singleton|ActiveSupport::Concern|T::(Sig|Helpers|Generic))$/;
const MIXES_IN = /^:?(include|prepend|extend)$/;
/** Matches the methods to which Ruby hands the class that takes a module or a base. */
const HOOK = /^(included|extended|prepended|inherited)$/;

/** Returns the supertypes of a class or a module. Calls in its body add to them. */
function supertypesOf(type: Node, out: Collector): Supertype[] {
  return out.memo(`supertypes ${type.id}`, () => []);
}

function around(node: Node, types: RegExp): Node | undefined {
  let outer = node.parent;
  while (outer && !types.test(outer.type)) outer = outer.parent;
  return outer ?? undefined;
}

/** Whether a part of a class's body gives that class a `new` of its own, and not a class inside it. */
function definesNew({ type, text }: Node): boolean {
  if (type === "singleton_class") return /\bdef new\b/.test(text);
  return type !== "class" && type !== "module" && /\bdef self\.new\b/.test(text);
}

export function declareType(node: Node, out: Collector): void {
  const name = childOf(node, "name");
  const items = childrenOf(childOf(node, "body"));
  const supertypes = supertypesOf(node, out);
  for (const base of childrenOf(childOf(node, "superclass")))
    supertypes.push({ path: out.pathOf(base) });
  const isConcern = items.some(
    (item) => item.type === "call" && item.text.endsWith("ActiveSupport::Concern"),
  );
  if (isConcern && items.some((item) => childOf(item, "name")?.text === "ClassMethods"))
    supertypes.push({ path: ["ClassMethods"], serves: "type" });
  const steps = name?.text.replace(/^::/, "").split("::") ?? [];
  out.take(childOf(name, "name") ?? name);
  out.define(node, steps.at(-1), "class", {
    supertypes,
    owner: steps.slice(0, -1),
    isMixin: node.type === "module" || undefined,
    open: items.some(definesNew) ? DYNAMIC : undefined,
  });
}

/**
 * If a call mixes modules in, adds them to the type around it. What a hook such as `included` mixes
 * into its argument counts too, since whoever takes the type gets that. Later ones come first.
 */
export function declareMixins(call: Node, method: string, given: Node[], out: Collector): void {
  const isSent = /^(send|__send__)$/.test(method);
  const verb = isSent ? (given[0]?.text ?? "") : method;
  if (!MIXES_IN.test(verb)) return;
  const type = around(call, /^(class|module)$/);
  const holder = around(call, /^(class|module|method|singleton_method)$/);
  const receiver = childOf(call, "receiver");
  const isOwn =
    HOOK.test(childOf(holder, "name")?.text ?? "") ||
    (holder?.id === type?.id && /^(self|singleton_class)$/.test(receiver?.text ?? "self"));
  if (!type || !isOwn) return;
  const mixins = given.slice(isSent ? 1 : 0).filter((mixin) => mixin.type !== "self");
  if (mixins.some(({ text }) => /^(::)?Singleton$/.test(text)))
    out.define(call, "instance", "variable", { static: true, value: [SELF_TYPE, INSTANCE] });
  supertypesOf(type, out).unshift(
    ...mixins.map((mixin) => ({
      path: out.pathOf(mixin),
      contract: BRINGS_NOTHING.test(mixin.text),
      serves: verb.endsWith("extend") ? ("type" as const) : servedByInclude(call, type),
    })),
  );
}

/** Returns who gets the methods that a call of `include` or `prepend` brings, where that is plain. */
function servedByInclude(call: Node, type: Node): Supertype["serves"] {
  const isPlain = call.parent?.parent?.id === type.id && !childOf(call, "receiver");
  // A module may hand what it includes on to itself, or to whoever takes it.
  const handsOn = type.type === "module" && /extend[ (,]+self\b|module_function/.test(type.text);
  return isPlain && !handsOn ? "objects" : undefined;
}

/**
 * Whether a method is its type's own, and not its objects'. Returns undefined if it may be either, as
 * a module's is through `extend` or `module_function`.
 */
export function isStatic(method: Node): boolean | undefined {
  const holder = around(method, /^(class|module|singleton_class|block|do_block)$/);
  if (method.type === "singleton_method" || holder?.type === "singleton_class") return true;
  if (childOf(holder?.parent, "method")?.text === "class_methods") return true;
  return holder?.type === "class" ? false : undefined;
}

/** Whether a node is in a class. In a module, `self.class` is whichever class mixes that in. */
export function isInClass(node: Node): boolean {
  return around(node, /^(class|module)$/)?.type === "class";
}

/** Whether a node stands directly in a class's `initialize`. */
export function isInConstructor(node: Node): boolean {
  const method = around(node, /^(method|singleton_method)$/);
  return childOf(method, "name")?.text === "initialize" && !!method && isStatic(method) === false;
}
