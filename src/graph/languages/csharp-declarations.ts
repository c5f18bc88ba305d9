// Reads the types, members and variables that C# declares.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { CONSTRUCTOR, type Parameter, SUPER, type Traits, UNSEEN } from "../facts.ts";
import { childOf, childOfType, childrenOf, declaratorsOf, textBefore } from "../nodes.ts";
import { declareIfExtension, isExtensionBlock } from "./csharp-extensions.ts";
import { iteratedItemOf, lambdaSteps } from "./csharp-values.ts";
import { defineNamespace } from "./namespaces.ts";

/** Matches `async` as a variable's name, which the grammar cannot read. It is parsed under another. */
export const ASYNC_AS_NAME = /\basync(?=\s*(?:[,);:?=]|&&|\|\||!=))/g;
export const ASYNC_STAND_IN = "asyn_";

export function writtenName(node: Node | undefined): string {
  return node?.text === ASYNC_STAND_IN ? "async" : (node?.text ?? "");
}

function parametersOf(list: Node | undefined): Parameter[] {
  const plain = childrenOf(list).filter(({ type }) => type === "parameter");
  const rest = childOf(list, "name");
  return [
    ...plain.map((item) => ({
      name: writtenName(childOf(item, "name")),
      optional: /=|\bOptional\b/.test(item.text),
    })),
    ...(rest ? [{ name: rest.text, takes: "rest" as const }] : []),
  ];
}

export function declareMember(node: Node, out: Collector): void {
  const name = childOf(node, "name");
  const head = textBefore(node, name);
  const list = childOf(node, "parameters");
  const isConstructor = node.type === "constructor_declaration";
  const hasCode = childOf(node, "body") !== undefined || /=>|[gs]et\s*\{/.test(node.text);
  const isInInterface = node.parent?.parent?.type === "interface_declaration";
  const type = childOf(node, "returns") ?? childOf(node, "type");
  out.take(name);
  const given = childOf(node, "value") ?? childOf(node, "body");
  const made = given?.type === "arrow_expression_clause" ? childOf(given, 0) : given;
  if (made?.type === "implicit_object_creation_expression")
    out.noteCreation(type, childOfType(made, "argument_list"));
  out.noteType(type);
  if (isConstructor && /\bstatic\b/.test(head)) return;
  const traits: Traits = {
    parameters: list && !list.text.includes("#if") ? parametersOf(list) : undefined,
    value: out.instanceOf(type),
    steps: lambdaSteps(list, out),
    abstract: /\babstract\b/.test(head) || (isInInterface && !hasCode),
    overrides: /\b(override|new)\b/.test(head),
    static: /\bstatic\b/.test(head),
  };
  out.define(node, isConstructor ? CONSTRUCTOR : name, list ? "function" : "variable", {
    ...traits,
    ...declareIfExtension(node, traits, out),
  });
  // A constructor that names no other calls `base()`.
  const isBare = isConstructor && !childOfType(node, "constructor_initializer") && !node.hasError;
  if (isBare && childOfType(node.parent?.parent ?? undefined, "base_list"))
    out.callConstructor(node, SUPER, undefined);
}

export function declareType(node: Node, out: Collector): void {
  if (isExtensionBlock(node, out)) {
    out.take(childOf(node, "name"));
    return;
  }
  const head = textBefore(node, childOf(node, "name"));
  const isInterface = node.type === "interface_declaration";
  const supertypes = childrenOf(childOfType(node, "base_list")).flatMap((base) => {
    const path = out.pathOf(base);
    // Only the naming convention tells an interface from a base class that we cannot see.
    return base.type === "argument_list"
      ? []
      : { path, contract: !isInterface && /^I[A-Z]/.test(path.at(-1) ?? "") };
  });
  out.define(node, childOf(node, "name"), isInterface ? "interface" : "class", {
    supertypes,
    abstract: /\babstract\b/.test(head),
    // A partial type is open, since a generator may write another part.
    open: /\bpartial\b/.test(head) || /struct|record/.test(node.type) ? UNSEEN : undefined,
  });
  declarePrimaryConstructor(node, out);
  // A struct always has a constructor that takes nothing.
  const keyword = childOfType(node, "struct");
  if (keyword) out.define(keyword, CONSTRUCTOR, "function", { parameters: [] });
  // A primary constructor calls the base's, as in `class Square(int side) : Shape(side)`.
  const bases = childOfType(node, "base_list");
  const call = childOfType(bases, "primary_constructor_base_type") ?? bases;
  const list = childOfType(call, "argument_list");
  if (list) out.noteCreation(childOf(call, 0), list);
}

/** Declares the constructor in `record Point(int X, int Y)`. */
function declarePrimaryConstructor(type: Node, out: Collector): void {
  const [name, list] = [childOf(type, "name"), childOfType(type, "parameter_list")];
  if (!name || !list) return;
  // It is placed at the name. Around the list, it would make locals of the parameters, which are members.
  const parameters = list.text.includes("#if") ? undefined : parametersOf(list);
  out.define(name, CONSTRUCTOR, "function", { parameters });
}

export function declareVariables(node: Node, out: Collector): void {
  const type = childOf(node, "type");
  out.noteType(type);
  for (const item of declaratorsOf(node)) {
    const name = childOf(item, "name") ?? childOf(item, "left");
    const initial = item === node ? undefined : childOf(item, 1);
    const inferred = initial ? out.pathOf(initial) : iteratedItemOf(childOf(node, "right"), out);
    const value = type?.type === "implicit_type" ? inferred : out.instanceOf(type);
    if (initial?.type === "implicit_object_creation_expression")
      out.noteCreation(type, childOfType(initial, "argument_list"));
    if (name?.type === "identifier") out.define(name, name, "variable", { value });
    else out.bind(name ?? childOfType(item, "tuple_pattern"));
  }
}

export const noteType = (node: Node, out: Collector): void => out.noteType(childOf(node, "type"));

export function declareNamespace(node: Node, out: Collector): void {
  const name = childOf(node, "name");
  for (const part of name?.descendantsOfType("identifier") ?? []) out.take(part);
  defineNamespace(out, node, name?.text.split(".") ?? [], childOf(node, "body") !== undefined);
}
