// Reads the types, methods and variables that Java declares.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  CONSTRUCTOR,
  LAMBDA_PARAMETER,
  type Parameter,
  type Path,
  SUPER,
  type Supertype,
  type Traits,
  UNSEEN,
} from "../facts.ts";
import { words } from "../language.ts";
import { childOf, childOfType, childrenOf, declaratorsOf, textBefore } from "../nodes.ts";

/**
 * Matches the annotations with which Lombok and its like write members that the source does not
 * show.
 */
export const GENERATES_MEMBERS =
  /@(\w+\.)*(Data|Value|Getter|Setter|With|\w*Builder|\w+ArgsConstructor|Delegate|ToString|EqualsAndHashCode)\b/;
/** Matches the standard types of a lambda with one parameter, whose type is their first argument. */
const TAKES_ONE = /^(Consumer|Function|Predicate|UnaryOperator)</;
const HANDS_ITEMS = words(
  "allMatch anyMatch filter flatMap forEach ifPresent map noneMatch removeIf",
);

function parametersOf(list: Node | undefined): Parameter[] {
  return childrenOf(list).flatMap((item): Parameter[] => {
    if (item.type === "receiver_parameter") return [];
    const name = childOf(childOfType(item, "variable_declarator") ?? item, "name")?.text ?? "";
    return [{ name, takes: item.type === "spread_parameter" ? "rest" : "position" }];
  });
}

/** Whether a type is the parameter that stands for a class's subclass, as in `Base<B extends Base<B>>`. */
function isSelfType(type: Node | undefined, holder: Node | null | undefined): boolean {
  const bound = `${type?.text} extends ${childOf(holder, "name")?.text}<`;
  return childrenOf(childOf(holder, "type_parameters")).some(({ text }) => text.startsWith(bound));
}

/** Returns what a method hands to the lambda that it takes last. */
function lambdaSteps(parameters: Node | undefined, out: Collector): Traits["steps"] {
  const type = childOf(childOf(parameters, -1), "type");
  if (!TAKES_ONE.test(type?.text ?? "")) return undefined;
  const handed = childOf(childOf(type, -1), 0);
  // A lambda's parameter has the bound of `? super Cart` as its type.
  return {
    [LAMBDA_PARAMETER]: out.instanceOf(handed?.type === "wildcard" ? childOf(handed, -1) : handed),
  };
}

export function declareMethod(node: Node, out: Collector): void {
  const name = childOf(node, "name");
  const head = textBefore(node, name);
  out.take(name);
  out.define(node, node.type === "constructor_declaration" ? CONSTRUCTOR : name, "function", {
    parameters: parametersOf(childOf(node, "parameters")),
    value: out.instanceOf(childOf(node, "type")),
    steps: lambdaSteps(childOf(node, "parameters"), out),
    givesReceiver: isSelfType(childOf(node, "type"), node.parent?.parent) || undefined,
    abstract: !childOf(node, "body") && !/\bnative\b/.test(head),
    overrides: /@Override\b/.test(head),
  });
  const body = node.type === "constructor_declaration" ? childOf(node, "body") : undefined;
  const hasBase = body && childOf(node.parent?.parent ?? undefined, "superclass");
  // A constructor that calls no other begins with `super()`.
  if (hasBase && !node.hasError && !/\b(super|this)\s*\(/.test(body.text))
    out.callConstructor(node, SUPER, undefined);
}

export function declareType(node: Node, out: Collector): void {
  const isInterface = /interface|annotation/.test(node.type);
  const listed = childrenOf(
    childOf(childOfType(node, "super_interfaces", "extends_interfaces"), 0),
  );
  const supertypes: Supertype[] = [
    ...childrenOf(childOf(node, "superclass")).map((type) => ({ path: out.pathOf(type) })),
    ...listed.map((type) => ({ path: out.pathOf(type), contract: !isInterface })),
  ];
  const isGenerated = GENERATES_MEMBERS.test(node.text);
  const isImplied = /record|enum|annotation/.test(node.type);
  out.define(node, childOf(node, "name"), isInterface ? "interface" : "class", {
    supertypes,
    abstract:
      /\babstract\b/.test(childOfType(node, "modifiers")?.text ?? "") ||
      node.type === "enum_declaration",
    open: isGenerated || isImplied ? UNSEEN : undefined,
  });
  // A generated constructor is recorded with unknown parameters, so that it takes any call.
  if (isGenerated) out.define(childOf(node, "name") ?? node, CONSTRUCTOR, "function");
  const isBare = !isGenerated && !childOfType(childOf(node, "body"), "constructor_declaration");
  // The constructor that the compiler gives a class calls `super()`. An annotation may write another.
  if (isBare && childOf(node, "superclass") && !node.hasError && !node.text.startsWith("@"))
    out.callConstructor(node, SUPER, undefined);
  const components = node.type === "record_declaration" && childOf(node, "parameters");
  if (!components) return;
  out.define(components.firstChild ?? components, CONSTRUCTOR, "function", {
    parameters: parametersOf(components),
  });
  for (const item of childrenOf(components)) {
    const value = out.instanceOf(childOf(item, "type"));
    out.define(item.firstChild ?? item, childOf(item, "name")?.text, "function", {
      parameters: [],
      value,
    });
  }
}

export function declareVariables(node: Node, out: Collector): void {
  const type = childOf(node, "type");
  for (const item of declaratorsOf(node)) {
    const name = childOf(item, "name");
    const initial = childOf(item, "value");
    const inferred =
      node.type === "enhanced_for_statement" ? out.itemOf(initial) : out.pathOf(initial);
    const value = type?.text === "var" ? inferred : out.instanceOf(type);
    if (name) out.define(name, name, "variable", { value });
  }
}

export function declareLambda(node: Node, out: Collector): void {
  const list = childOf(node, "parameters");
  if (list?.type === "identifier")
    out.define(list, list, "variable", { value: handedTo(node, out) });
  else if (list?.type !== "formal_parameters") out.bind(list);
}

/** Returns what a lambda's one parameter holds: an item of a list, or what the method that takes the lambda declares. */
function handedTo(lambda: Node, out: Collector): Path | undefined {
  const call = lambda.parent?.parent;
  if (call?.type !== "method_invocation") return undefined;
  if (HANDS_ITEMS.has(childOf(call, "name")?.text ?? ""))
    return out.itemOf(childOf(call, "object"));
  const isLast = childOf(lambda.parent, -1)?.id === lambda.id;
  return isLast ? [...out.pathOf(call, true), LAMBDA_PARAMETER] : undefined;
}
