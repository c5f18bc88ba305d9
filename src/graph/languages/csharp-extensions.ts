// Reads C#'s extension methods, be they written with `this` or in an `extension` block.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { INSTANCE, type Path, type Traits, UNKNOWN } from "../facts.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";
import { mentions } from "../source-file.ts";
import { extensionTraits } from "./extensions.ts";

/** Matches a block's head, and captures its type parameters, and the type and the name of its object. */
const BLOCK_HEAD =
  /^extension(<[^(]*>)? ?\((?:\[.*\] *)?(?:(?:ref|in|readonly|scoped) )*(.+?) (\w+)\)/;

/** Whether a class only stands for a block, whose members are those of the class around it. */
export function isExtensionBlock(node: Node | null | undefined, out: Collector): boolean {
  return node?.type === "class_declaration" && out.code.startsWith("extension", node.startIndex);
}

/**
 * Returns the traits of a method that is an extension. One in a block gains the block's object as
 * its first parameter, which is declared here.
 */
export function declareIfExtension(method: Node, traits: Traits, out: Collector): Traits {
  const list = childOf(method, "parameters");
  const typeParameters = childOfType(method, "type_parameter_list");
  if (childrenOf(childOf(list, 0)).some(({ text }) => text === "this")) {
    const extended = childOf(childOf(list, 0), "type");
    return extensionTraits({ extended, result: childOf(method, "returns"), typeParameters }, out);
  }
  const block = method.parent?.parent;
  if (!list || !block || traits.static || !isExtensionBlock(block, out)) return {};
  const head = out.code.slice(block.startIndex, childOf(block, "body")?.startIndex);
  const [, generics = "", type = UNKNOWN, name = "this"] = BLOCK_HEAD.exec(head) ?? [];
  const path: Path = /^([\w.]+)(<.*>)?\??$/.exec(type)?.[1]?.split(".") ?? [UNKNOWN];
  const extended = mentions(generics, path[0] ?? "") ? undefined : path;
  const value = extended && !type.includes("<") ? [...extended, INSTANCE] : undefined;
  out.define(list.firstChild ?? list, name, "variable", { value });
  const parameters = traits.parameters && [{ name }, ...traits.parameters];
  return { isExtension: true, extended, parameters, static: true };
}
