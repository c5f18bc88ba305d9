// Reads the functions, types, modules and imports that Rust declares.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  type DefinitionKind,
  DYNAMIC,
  INSTANCE,
  LIST,
  PAYLOAD,
  type Path,
  UNKNOWN,
  UNSEEN,
  WILDCARD,
} from "../facts.ts";
import { childOf, childrenOf } from "../nodes.ts";
import { joinSupers } from "./rust-modules.ts";

const PLAIN_ATTRIBUTE =
  /^#\[(inline|must_use|allow|expect|warn|deny|doc|cfg|cfg_attr|cold|test|track_caller|deprecated|(tracing::)?instrument)\b/;
const PLAIN_DERIVE = /^(Clone|Copy|Debug|Default|Hash|(Partial)?(Eq|Ord)|Serialize|Deserialize)$/;

function attributesOf(node: Node): string[] {
  const texts: string[] = [];
  for (
    let item = node.previousNamedSibling;
    item && /attribute_item|comment/.test(item.type);
    item = item.previousNamedSibling
  ) {
    if (item.type === "attribute_item") texts.push(item.text);
  }
  return texts;
}

/** Reads the type `impl Iterator<Item = T>` as a list of `T`. */
function iteratorOf(type: Node | undefined, out: Collector): Path | undefined {
  if (!/^impl \w*Iterator<Item = /.test(type?.text ?? "")) return undefined;
  const item = out.instanceOf(childOf(type?.descendantsOfType("type_binding")[0], "type"));
  return item && [...item, LIST];
}

/**
 * Reads a function's type such as `RunResult<'a, T>` as `T`. Its body must show, by `Ok(…)`, that
 * this is an alias of `Result` and no type of its own.
 */
function aliasedResultOf(func: Node, type: Node | undefined, out: Collector): Path | undefined {
  if (type?.type !== "generic_type" || !/\wResult$/.test(childOf(type, "type")?.text ?? ""))
    return undefined;
  const [only, ...others] = childrenOf(childOf(type, "type_arguments")).filter(
    (argument) => argument.type !== "lifetime",
  );
  const isAlias = others.length === 0 && /(?<![\w:])Ok\(/.test(childOf(func, "body")?.text ?? "");
  return isAlias ? out.instanceOf(only) : undefined;
}

export function declareFunction(node: Node, out: Collector): void {
  const items = childrenOf(childOf(node, "parameters"));
  const isSelf = (item: Node): boolean =>
    item.type === "self_parameter" || childOf(item, "pattern")?.type === "self";
  const isPlain = items.every(({ type }) => /^(self_)?parameter$/.test(type));
  const parameters = items
    .filter((item) => !isSelf(item))
    .map((item) => ({ name: childOf(item, "pattern")?.text ?? "_", takes: "position" as const }));
  const returned = childOf(node, "return_type");
  out.define(node, childOf(node, "name"), "function", {
    parameters: isPlain ? parameters : undefined,
    wrappers: attributesOf(node).filter((text) => !PLAIN_ATTRIBUTE.test(text)),
    value:
      iteratorOf(returned, out) ?? aliasedResultOf(node, returned, out) ?? out.instanceOf(returned),
    takesSelf: items.some(isSelf),
    overrides: childOf(node.parent?.parent ?? undefined, "trait") !== undefined,
    abstract:
      node.type === "function_signature_item" &&
      !attributesOf(node).some((text) => text.startsWith("#[cfg")),
  });
}

export function declareUse(node: Node | undefined, prefix: Path, out: Collector): void {
  if (!node) return;
  const pathOf = (part: Node | undefined): Path =>
    !part || (part.type === "self" && prefix.length > 0)
      ? prefix
      : joinSupers([...prefix, ...out.pathOf(part)]);
  if (node.type === "use_list") for (const item of childrenOf(node)) declareUse(item, prefix, out);
  else if (node.type === "scoped_use_list")
    declareUse(childOf(node, "list"), pathOf(childOf(node, "path")), out);
  else if (node.type === "use_wildcard") out.import(node, WILDCARD, pathOf(childOf(node, 0)));
  else if (node.type === "use_as_clause")
    out.import(node, childOf(node, "alias")?.text, pathOf(childOf(node, "path")));
  else out.import(node, pathOf(node).at(-1), pathOf(node));
}

/** Returns the specifier of a `mod` line. A `#[path]` goes on from those of the inline modules around it. */
export function moduleFileOf(node: Node, name: string): string {
  const placingsOf = (item: Node): string[] =>
    attributesOf(item).filter((text) => /\bpath\s*=/.test(text));
  if (placingsOf(node).length === 0) return `@./${name.replace("r#", "")}`;
  const steps: string[] = [];
  for (let item: Node | null | undefined = node; item; item = item.parent?.parent) {
    const [placing, ...others] = placingsOf(item);
    const step = placing ? /^#\[path\s*=\s*"(.+)"/.exec(placing)?.[1] : childOf(item, "name")?.text;
    if (item.type !== "mod_item" || !step || others.length > 0) return UNKNOWN;
    steps.unshift(step);
  }
  return steps.at(-1)?.endsWith(".rs") ? `@=${steps.join("/")}` : UNKNOWN;
}

/** Declares a struct or an enum. A derive counts as a supertype that cannot be read. */
export function declareType(node: Node, out: Collector): void {
  const derives = attributesOf(node)
    .flatMap((text) => /\bderive\(([^()]*)/.exec(text)?.[1]?.match(/\w+(?![\w:])/g) ?? [])
    .filter((name) => !PLAIN_DERIVE.test(name));
  out.define(node, childOf(node, "name"), "class", {
    supertypes: derives.map((name) => ({ path: [UNKNOWN, name], contract: true })),
  });
}

export function declareVariant(node: Node, out: Collector): void {
  const [only, ...others] = childOf(node, "body")?.childrenForFieldName("type") ?? [];
  const steps = only && others.length === 0 ? { [PAYLOAD]: out.instanceOf(only) } : undefined;
  out.define(node, childOf(node, "name"), "variable", { steps });
}

/** Declares an `impl`. The target of a `Deref` lends its methods to the type's objects. */
export function declareImpl(node: Node, out: Collector): void {
  const [type, trait] = [out.pathOf(childOf(node, "type")), childOf(node, "trait")];
  const items = childrenOf(childOf(node, "body"));
  const derefs = /Deref$/.test(trait?.text ?? "");
  const target = derefs
    ? childOf(
        items.find((item) => item.type === "type_item"),
        "type",
      )
    : undefined;
  // A trait's object or a type parameter may have any method, and a `Mutex<Cart>` is no `Cart`.
  const isPlain = target?.type.endsWith("type_identifier") && !childOf(node, "type_parameters");
  const isDynamic = derefs ? !isPlain : items.some((item) => /macro|expression/.test(item.type));
  out.define(node, type.at(-1), "extension", {
    value: [...type, INSTANCE],
    supertypes: isPlain
      ? [{ path: out.pathOf(target), serves: "objects" }]
      : trait && [{ path: out.pathOf(trait), contract: true }],
    open: isDynamic ? DYNAMIC : UNSEEN,
  });
}

export const named =
  (kind: DefinitionKind) =>
  (node: Node, out: Collector): void => {
    out.define(node, childOf(node, "name"), kind, {
      value: kind === "variable" ? out.instanceOf(childOf(node, "type")) : undefined,
    });
  };
