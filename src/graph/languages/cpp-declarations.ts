// Reads the declarations of C and C++: functions, variables, aliases and classes.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  CALL,
  CONSTRUCTOR,
  INSTANCE,
  ITEM,
  LIST,
  type Parameter,
  type Path,
  UNSEEN,
} from "../facts.ts";
import { childOf, childOfType, childrenOf, textBefore } from "../nodes.ts";
import { withoutProse } from "./conditionals.ts";

/** Matches the names of smart pointers, of which many a project has its own. */
export const POINTERS = /^(\w+(ptr|Ptr|Pointer|Handle)|optional|[rR]ef|not_null)$/;
/** Matches the macros that make a test a method of the fixture which they name first. */
const FIXTURE_TEST = /^(TEST_[FP]|TYPED_TEST|TEST_CASE_METHOD)$/;
const CONVERSION = /::operator\s+(?!new\b|delete\b)\w/;
/** Matches the types that say no more than the value which they are given. */
const INFERRED = /^auto$|::(const_)?(reverse_)?iterator$/;
/** Matches a line that begins with a macro, such as `MOCK_METHOD2(`, which may declare members. */
const MACRO_LINE = /^[ \t]*[A-Z_][A-Z\d_]{3,}( ?\(|\r?$)/m;

/** Matches a directive or a macro among parameters, such as `LIB_ARGS`. */
const MAY_HIDE_PARAMETERS =
  /#|\b[A-Z_]{4,}\((?!\w+\) ?\*)|_(ARGS?|PARAMS?|PARAMETERS)\s*[,)]|^\([A-Z_]{5,}\)$/;

/** Digs through `*`, `&`, `[]` and `=` to the name, and to the parameters if it is a function. */
function declaratorOf(node: Node | undefined): { name?: Node; parameters?: Node; initial?: Node } {
  if (!node || !/(?<!binding)_declarator$/.test(node.type)) return { name: node };
  const inner = childOf(node, "declarator") ?? childOf(node, -1);
  const found = declaratorOf(inner);
  if (node.type === "init_declarator") return { ...found, initial: childOf(node, "value") };
  const isFunction =
    node.type === "function_declarator" && inner?.type !== "parenthesized_declarator";
  return isFunction ? { ...found, parameters: childOf(node, "parameters") } : found;
}

/** Whether a parameter is a pack, or takes all that stands in braces. */
function takesSeveral(parameter: Node): boolean {
  return parameter.type.startsWith("variadic") || parameter.text.includes("initializer_list<");
}

/** Whether a node holds a constructor's arguments, in round brackets or in braces that name no field. */
export function holdsArguments(node: Node | undefined): boolean {
  if (node?.type !== "initializer_list") return node?.type === "argument_list";
  return !childOfType(node, "initializer_pair");
}

function parametersOf(list: Node): Parameter[] {
  const items = childrenOf(list).filter(({ text }) => text !== "void" && text !== "VOID");
  const parameters = items.map(
    (item): Parameter => ({
      name: declaratorOf(childOf(item, "declarator")).name?.text ?? "_",
      optional: item.type === "optional_parameter_declaration",
      takes: takesSeveral(item) ? "rest" : "position",
    }),
  );
  return childOfType(list, "...") ? [...parameters, { name: "...", takes: "rest" }] : parameters;
}

/** Returns the parameters, unless a macro or a conditional may stand for some. */
function readParameters(list: Node, out: Collector): Parameter[] | undefined {
  const text = withoutProse(out.code.slice(list.startIndex, list.endIndex));
  if (MAY_HIDE_PARAMETERS.test(text)) return undefined;
  // In `f(this auto& self)`, the first parameter is the object, which the grammar cannot read.
  if (/^\(\s*this\b/.test(text)) return undefined;
  return list.hasError ? parametersInText(text) : parametersOf(list);
}

/** Reads a list in which a macro qualifies a type, as in `(nonnull char *a, int b)`. Each parameter must have a type and a name. */
function parametersInText(text: string): Parameter[] | undefined {
  const inner = /^\((.*)\)$/s.exec(text)?.[1] ?? "";
  const items = inner.replace(/<[^<>]*>|\([^()]*\)/g, " ").split(",");
  const names = items.map((item) => /^[\w\s:*&]*\w[\s*&]+(\w+)\s*(=[^<>(){};]*)?$/.exec(item));
  return names.every((match) => match !== null)
    ? names.map(([, name = "_", initial]) => ({ name, optional: !!initial, takes: "position" }))
    : undefined;
}

function valueOfVariable(node: Node, declarator: Node, out: Collector): Path | undefined {
  const type = childOf(node, "type");
  if (!INFERRED.test(type?.text ?? "")) {
    const value = out.instanceOf(type);
    return value && /^[^=({]*\[/.test(declarator.text) ? [...value, LIST] : value;
  }
  if (node.type === "for_range_loop") return out.itemOf(childOf(node, "right"));
  // In a condition, the value belongs to the declaration itself.
  const initial = declaratorOf(declarator).initial ?? childOf(node, "value");
  return out.pathOf(initial?.type === "initializer_list" ? childOf(initial, 0) : initial);
}

/** Returns what an alias stands for. A collection has no path but that of its instances. */
export function aliasedBy(type: Node | undefined, out: Collector): Path {
  const value = out.instanceOf(type);
  return value && value.at(-1) !== INSTANCE ? value : out.pathOf(type);
}

/** Declares the names of `auto [a, b]`. Only the second of a loop over a map is known. */
function declareBindings(node: Node, names: Node, out: Collector): void {
  const [, second, third] = childrenOf(names);
  if (node.type === "for_range_loop" && second && !third) {
    const value = [...out.pathOf(childOf(node, "right")), "values", CALL, ITEM];
    out.define(second, second, "variable", { value });
  }
  out.bind(names);
}

/** Whether a function has its class's name. It is then a constructor, and what looks like its type is a macro. */
function isNamedAsClass(node: Node, steps: Path): boolean {
  if (steps.length > 1) return steps.at(-1) === steps.at(-2);
  let holder = node.parent;
  while (holder && /^(preproc_|template_declaration)/.test(holder.type)) holder = holder.parent;
  return (
    holder?.type === "field_declaration_list" && childOf(holder.parent, "name")?.text === steps[0]
  );
}

export function declare(node: Node, out: Collector): void {
  const type = childOf(node, "type");
  for (const declarator of node.childrenForFieldName("declarator")) {
    const { name, parameters, initial } = declaratorOf(declarator);
    if (name?.type === "structured_binding_declarator") {
      declareBindings(node, name, out);
      continue;
    }
    if (!name || /^abstract|parameter_list/.test(name.type)) continue;
    // A conversion, such as `operator std::string()`, does not declare the type that it names.
    if (CONVERSION.test(out.code.slice(node.startIndex, name.endIndex))) continue;
    const steps = /^(qualified_|template_)/.test(name.type) ? out.pathOf(name) : [name.text];
    const last = name
      .descendantsOfType(["identifier", "field_identifier", "type_identifier"])
      .at(-1);
    out.take(last);
    const isLocal = node.parent?.type === "compound_statement";
    if (!parameters || (isLocal && node.type === "declaration")) {
      // `Cart cart(owner);` is parsed as a function's declaration.
      const hasNames = /^\((?!void\))\w+(,\s*\w+)*\)$/.test(parameters?.text ?? "");
      const given = holdsArguments(initial) ? initial : hasNames ? parameters : undefined;
      // The arguments of a pointer, a reference or an array are not those of its type.
      const isObject =
        /^\w[\w:]*\s*[({=]/.test(declarator.text) &&
        !POINTERS.test(/(\w+)</.exec(type?.text ?? "")?.[1] ?? "");
      if (given && isObject) out.noteCreation(type, given);
      const isAlias = node.type === "type_definition";
      out.define(isAlias ? name : (last ?? name), steps.at(-1), isAlias ? "type" : "variable", {
        value: isAlias ? aliasedBy(type, out) : valueOfVariable(node, declarator, out),
        owner: steps.slice(0, -1),
      });
      continue;
    }
    const isConstructor = isNamedAsClass(node, steps);
    // With no type before it, a name is a constructor, or a macro that looks like a definition.
    const isMember =
      steps.length > 1 ||
      isConstructor ||
      /field_declaration_list|template_declaration/.test(node.parent?.type ?? "");
    const fixture = FIXTURE_TEST.test(name.text) ? childOf(parameters, 0)?.text : undefined;
    const head = textBefore(node, childOf(node, "body"));
    const definition = out.define(
      node,
      (type && !isConstructor) || /^(~|operator)/.test(steps.at(-1) ?? "")
        ? steps.at(-1)
        : isMember
          ? CONSTRUCTOR
          : `<${name.text}>`,
      "function",
      {
        parameters: readParameters(parameters, out),
        value: out.instanceOf(
          childOf(childOfType(parameters.parent ?? undefined, "trailing_return_type"), 0) ?? type,
        ),
        owner: steps.length > 1 ? steps.slice(0, -1) : fixture?.split("::"),
        static: /\bstatic\b/.test(textBefore(node, declarator)),
        abstract: /\bvirtual\b[\s\S]*=\s*0\s*;$/.test(head),
        overrides: /\b(override|final)\b/.test(head),
      },
    );
    // The name's own line is recorded, since the type may stand on a line above it.
    if (definition) definition.nameLine += name.startPosition.row - node.startPosition.row;
  }
}

export function declareType(node: Node, out: Collector): void {
  const [name, body] = [childOf(node, "name"), childOf(node, "body")];
  if (!body) {
    // `class A;` only declares a class ahead, and needs no definition of it.
    if (/^\s*;/.test(out.code.slice(node.endIndex, node.endIndex + 20))) out.take(name);
    return;
  }
  const bases = childrenOf(childOfType(node, "base_class_clause")).filter(
    ({ type }) => type !== "access_specifier",
  );
  const steps = name ? out.pathOf(name) : [`<type at ${node.startIndex}>`];
  out.take(name);
  out.define(node, steps.at(-1), "class", {
    owner: steps.slice(0, -1),
    supertypes: bases.map((base) => ({ path: out.pathOf(base) })),
    open:
      body.hasError || MACRO_LINE.test(out.code.slice(body.startIndex, body.endIndex))
        ? UNSEEN
        : undefined,
  });
}
