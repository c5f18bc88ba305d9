// Reads the types, functions and properties that Kotlin declares.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  CALL,
  CONSTRUCTOR,
  DYNAMIC,
  LIST,
  NOTHING,
  type Parameter,
  type Path,
  SELF,
  SELF_TYPE,
  type Supertype,
  type Traits,
  UNSEEN,
} from "../facts.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";
import { sameNames } from "../value.ts";
import { extensionTraits } from "./extensions.ts";
import {
  declareReceiver,
  lambdaSteps,
  TYPES,
  valueFromContext,
  valueOfType,
} from "./kotlin-values.ts";

/** Matches a standard type that is no function, or a literal of one. */
const PLAIN_VALUE =
  /^((Boolean|Double|Int|Long|String|(Mutable)?(List|Map|Set)|true|false)\b|[\d"])/;

function hasModifier(node: Node | null, modifier: RegExp): boolean {
  const modifiers = childrenOf(childOfType(node, "modifiers"));
  return modifiers.some(({ type, text }) => type !== "annotation" && modifier.test(text));
}

/** A private declaration at the top level is seen only in its own file. */
function visibility(node: Node): Traits {
  const isHidden = node.parent?.type === "source_file" && hasModifier(node, /private/);
  return isHidden ? { seen: "inside" } : {};
}

/** Returns the type that a function or a property extends, as `fun Cart.total()` does. */
function extendedType(node: Node | null): Node | undefined {
  return childOfType(node, ".")?.previousNamedSibling ?? undefined;
}

/** Declares the receiver of a getter or a setter. The grammar may put one after its property, or in it. */
export function declareAccessor(node: Node, out: Collector): void {
  let property = node.parent?.type === "property_declaration" ? node.parent : node;
  while (/etter$|comment$/.test(property.type) && property.previousNamedSibling)
    property = property.previousNamedSibling;
  const extended = extendedType(property);
  if (extended || property.type !== "property_declaration")
    declareReceiver(node, out, valueOfType(extended, out));
}

/** Whether a parameter is a `vararg`. A class's holds its modifiers, and a function's stands after them. */
function takesSeveral(parameter: Node): boolean {
  const before = parameter.previousNamedSibling;
  return (
    hasModifier(parameter, /vararg/) ||
    (before?.type === "parameter_modifiers" && /\bvararg\b/.test(before.text))
  );
}

function parametersOf(list: Node | undefined): Parameter[] {
  const parameters: Parameter[] = [];
  let isPastVararg = false;
  for (const item of childrenOf(list).filter(({ type }) => type.endsWith("parameter"))) {
    const isVararg = takesSeveral(item);
    let next = item.nextSibling;
    while (next?.isExtra) next = next.nextSibling;
    parameters.push({
      name: childOfType(item, "simple_identifier")?.text ?? "",
      optional: next?.type === "=" || childOfType(item, "=") !== undefined,
      takes: isVararg ? "rest" : isPastVararg ? "keyword" : undefined,
    });
    isPastVararg ||= isVararg;
  }
  return parameters;
}

export function declareFunction(node: Node, out: Collector): void {
  const list = childOfType(node, "function_value_parameters");
  const body = childOfType(node, "function_body");
  const result = childOfType(node, ":")?.nextNamedSibling ?? undefined;
  const extended = extendedType(node);
  const parameters = parametersOf(list);
  const receiver: Parameter[] = extended ? [{ name: "this", takes: "position" }] : [];
  out.define(node, childOfType(node, "simple_identifier"), "function", {
    // An `actual` function takes its defaults from the `expect` one.
    parameters: hasModifier(node, /actual/) ? undefined : [...receiver, ...parameters],
    value: valueOfType(result, out) ?? (extended ? undefined : resultOf(node, parameters, out)),
    ...(extended &&
      extensionTraits(
        { extended, result, typeParameters: childOfType(node, "type_parameters") },
        out,
      )),
    steps: lambdaSteps(
      childrenOf(list).findLast(({ type }) => type === "parameter"),
      out,
    ),
    // Java implements a `suspend` function with one more parameter.
    abstract: !body && !hasModifier(node, /external|expect|suspend/),
    overrides: hasModifier(node, /override/),
    ...visibility(node),
  });
  if (extended) declareReceiver(node, out, valueOfType(extended, out));
}

/** Returns what a body such as `= Cart()` gives. That is looked up outside the function, where no parameter is seen. */
function resultOf(node: Node, parameters: readonly Parameter[], out: Collector): Path | undefined {
  const body = childOfType(node, "function_body");
  if (body?.firstChild?.type !== "=") return undefined;
  if (/^=\s*apply \{/.test(body.text)) return [SELF];
  const path = out.pathOf(childOf(body, 0));
  // An overload that passes its call on gives what the others do.
  if (sameNames(path, [childOfType(node, "simple_identifier")?.text ?? "", CALL])) return [NOTHING];
  return parameters.some(({ name }) => name === path[0]) ? undefined : path;
}

export function declareConstructor(node: Node, out: Collector): void {
  const list = childOfType(node, "function_value_parameters") ?? node;
  out.define(node, CONSTRUCTOR, "function", { parameters: parametersOf(list) });
}

/**
 * Whether a property holds nothing that can be called. Its type may show that, or a method of the
 * same name, as a builder has. Any other type may be an alias of a function's, or have an `invoke`.
 */
function isNoCallee(node: Node, type: Node | undefined, out: Collector): boolean {
  const isMember = node.type === "class_parameter" || node.parent?.parent?.type === "class_body";
  if (!isMember) return false;
  const written = type?.text ?? childOfType(node.parent, "=")?.nextNamedSibling?.text ?? "{";
  if (/->|::|^\{|^fun\b/.test(written)) return false;
  const name = childOfType(node, "simple_identifier")?.text;
  return PLAIN_VALUE.test(written) || out.code.includes(`fun ${name}(`);
}

export function declareVariable(node: Node, out: Collector): void {
  const name = childOfType(node, "simple_identifier");
  const holder = node.parent?.type === "property_declaration" ? node.parent : undefined;
  const type = childOfType(node, ...TYPES);
  const value =
    node.type === "enum_entry"
      ? [SELF]
      : (valueOfType(type, out) ?? valueFromContext(node.parent, out));
  out.define(name ?? node, name, "variable", {
    value:
      value && node.type.endsWith("parameter") && takesSeveral(node) ? [...value, LIST] : value,
    isNoCallee: isNoCallee(node, type, out) || undefined,
    setOnSelf: node.type === "class_parameter",
    ...(holder && visibility(holder)),
  });
}

export function declareType(node: Node, out: Collector): void {
  const name = childOfType(node, "type_identifier");
  const heads = childrenOf(node).filter(({ type }) => type === "delegation_specifier");
  const supertypes = heads.map((head): Supertype => {
    const type = childOfType(head, ...TYPES) ?? childOf(childOf(head, 0), 0);
    return { path: out.pathOf(type) };
  });
  const body = childOfType(node, "class_body", "enum_class_body");
  const companion = childOfType(body, "companion_object");
  const isInterface = childOfType(node, "interface") !== undefined;
  const isEnum = childOfType(node, "enum") !== undefined;
  // The last delegate is blanked before parsing, so only the code has it.
  const delegates =
    heads.some((head) => childOfType(head, "explicit_delegation")) ||
    out.code.startsWith(" by ", heads.at(-1)?.endIndex);
  // The grammar can lose a class's body after an error, or take it for a delegate's lambda.
  const { hasError } = node.tree.rootNode;
  const isDynamic =
    (hasError && !isReadWhole(node, body)) ||
    (delegates && !body) ||
    hasModifier(node, /expect|actual|external/) ||
    childOfType(companion, "delegation_specifier") !== undefined ||
    /\bfun (<[^>\n]{0,100}> )?invoke\b/.test(companion?.text ?? "");
  out.define(node, name ?? `<class at ${node.startIndex}>`, isInterface ? "interface" : "class", {
    supertypes,
    abstract: isEnum || hasModifier(node, /abstract|sealed/),
    open: isDynamic ? DYNAMIC : isEnum || delegates || hasError ? UNSEEN : undefined,
    ...visibility(node),
  });
  const hasConstructor =
    childOfType(node, "primary_constructor") ?? childOfType(body, "secondary_constructor");
  if (name && node.type === "class_declaration" && !isInterface && !hasConstructor)
    out.define(name, CONSTRUCTOR, "function", { parameters: [] });
}

/** Whether a class's head has no error, and its body ends in the column where the class begins. */
function isReadWhole(node: Node, body: Node | undefined): boolean {
  return (
    body?.endPosition.column === node.startPosition.column + 1 &&
    !body.lastChild?.isMissing &&
    node.children.every((part) => !part.hasError || part.id === body.id)
  );
}

/** A companion's members count as its class's own, so its name stands for that class. */
export function declareCompanion(node: Node, out: Collector): void {
  const name = childOfType(node, "type_identifier") ?? "Companion";
  out.define(node.firstChild ?? node, name, "variable", { value: [SELF_TYPE] });
}

export function declareAlias(node: Node, out: Collector): void {
  out.define(node, childOfType(node, "type_identifier"), "type", {
    value: out.pathOf(childOf(node, -1)),
    ...visibility(node),
  });
}
