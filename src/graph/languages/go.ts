// Describes Go to the graph.

import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  type Arguments,
  CALL,
  INSTANCE,
  ITEM,
  LIST,
  laterResult,
  type Parameter,
  type Path,
  type Supertype,
  UNKNOWN,
  WILDCARD,
} from "../facts.ts";
import { type Language, words } from "../language.ts";
import { childOf, childrenOf, unquoted } from "../nodes.ts";
import { importModule, outlineOf, packageFiles, placeOfImport } from "./go-packages.ts";
import { goBaseLacks, isGoGlobal } from "./standard-names.ts";

function declareFunction(node: Node, out: Collector): void {
  const parameters = childrenOf(childOf(node, "parameters")).flatMap((item): Parameter[] => {
    const names = item.childrenForFieldName("name").map(({ text }) => text);
    const takes = item.type === "variadic_parameter_declaration" ? "rest" : "position";
    return (names.length > 0 ? names : ["_"]).map((name) => ({ name, takes }));
  });
  const receiver = childOf(childOf(childOf(node, "receiver"), 0), "type");
  const result = childOf(node, "result");
  const [returned, ...later] = result?.type === "parameter_list" ? typesIn(result) : [result];
  out.define(node, childOf(node, "name"), "function", {
    parameters,
    value: out.instanceOf(returned),
    laterResults:
      later.length > 0 ? later.map((type) => out.instanceOf(type) ?? [UNKNOWN]) : undefined,
    owner: receiver && out.pathOf(receiver),
    takesSelf: node.type !== "function_declaration",
    abstract: node.type === "method_elem",
  });
  for (const statement of childrenOf(childOf(childOf(node, "body"), 0))) {
    if (statement.type === "return_statement")
      declareConformance(childOf(childOf(statement, 0), 0), returned, out);
  }
}

/** The type of each result in a list, where several names may share one. */
function typesIn(list: Node): (Node | undefined)[] {
  return childrenOf(list).flatMap((item) =>
    Array(item.childrenForFieldName("name").length || 1).fill(childOf(item, "type")),
  );
}

/**
 * Records that a type implements an interface. Go never declares that, but `var _ I = &T{}` and
 * `func() I { return &T{} }` promise it.
 */
function declareConformance(value: Node | undefined, type: Node | undefined, out: Collector): void {
  const [name, step, ...rest] = out.pathOf(value);
  const isNew = step === INSTANCE || (step === "()" && /\(nil\)$/.test(value?.text ?? ""));
  const path = out.pathOf(type);
  if (
    !value ||
    !name ||
    name.startsWith("<") ||
    !isNew ||
    rest.length > 0 ||
    path[0] === UNKNOWN ||
    String(path) === name
  )
    return;
  out.define(value, name, "extension", {
    value: [name, INSTANCE],
    supertypes: [{ path, contract: true }],
    abstract: true,
  });
}

function declareType(node: Node, out: Collector): void {
  const type = childOf(node, "type");
  const value = node.type === "type_alias" ? out.pathOf(type) : undefined;
  const kind = value ? "type" : type?.type === "interface_type" ? "interface" : "class";
  const held = /^(slice|array|map)_type$/.test(type?.type ?? "") && out.instanceOf(type);
  out.notScope(type);
  out.define(node, childOf(node, "name"), kind, {
    value,
    supertypes: embeddedIn(type, out),
    steps: held ? { [ITEM]: [...held, ITEM] } : undefined,
  });
}

const nameOfStruct = (node: Node): string => `<struct at ${node.startIndex}>`;

/** Declares a struct that has no name, as the rows of a test's table are. */
function declareStruct(node: Node, out: Collector): void {
  if (/^type_(spec|alias)$/.test(node.parent?.type ?? "") || !childOf(childOf(node, 0), 0)) return;
  out.notScope(node);
  out.define(node, nameOfStruct(node), "class", { supertypes: embeddedIn(node, out) });
}

function embeddedIn(type: Node | undefined, out: Collector): Supertype[] {
  const isStruct = type?.type === "struct_type";
  return childrenOf(
    isStruct ? childOf(type, 0) : type?.type === "interface_type" ? type : undefined,
  )
    .filter((item) => !childOf(item, "name"))
    .map((item) => ({ path: out.pathOf(childOf(item, "type") ?? childOf(item, 0)) }));
}

function declareVariables(node: Node, out: Collector): void {
  const names =
    node.type === "short_var_declaration"
      ? childrenOf(childOf(node, "left"))
      : node.childrenForFieldName("name");
  const values = childrenOf(childOf(node, "value") ?? childOf(node, "right"));
  const type = childOf(node, "type");
  for (const [index, name] of names.filter(({ isNamed }) => isNamed).entries()) {
    const value = out.instanceOf(type) ?? valueAt(values, index, out);
    const isList = node.type.startsWith("variadic");
    out.define(node, name, "variable", { value: isList ? [...value, LIST] : value });
    if (type) declareConformance(values[index], type, out);
  }
}

/** Returns the value that the variable at an index is given. One call may give them all. */
function valueAt(values: Node[], index: number, out: Collector): Path {
  if (index < values.length) return out.pathOf(values[index]);
  const first = out.pathOf(values[0]);
  return first.at(-1) === CALL ? first.with(-1, laterResult(index)) : [UNKNOWN];
}

/** Gives a type switch's variable the type of a case that names only one. */
function declareCase(node: Node, out: Collector): void {
  const alias = childOf(childOf(node.parent ?? undefined, "alias"), 0);
  const [type, ...others] = node.childrenForFieldName("type");
  if (type && others.length === 0)
    out.define(type, alias?.text, "variable", { value: out.instanceOf(type) });
}

function declareImport(node: Node, out: Collector): void {
  const path = unquoted(childOf(node, "path"));
  const alias = childOf(node, "name")?.text;
  const name = posix.basename(path.replace(/[/.]v\d+$/, "")).replace(/^go-|-go$/, "");
  out.import(node, alias === "." ? WILDCARD : (alias ?? name), [`@${path}`], { seen: "inside" });
  out.skip(node);
}

export const go: Language = {
  family: "go",
  grammar: "go",
  extensions: ["go"],
  outlineOf,
  importModule,
  placeOfImport,
  ambient: async (origin) => [{ files: () => packageFiles(origin), container: [] }],
  extensionFiles: (_, origin) => packageFiles(origin),
  embeds: true,
  importsFolders: true,
  homeOf: (path) => posix.dirname(path),
  isGlobal: isGoGlobal,
  supplyingLines: [
    { line: /^\/\/go:generate / },
    { line: /^type \w+ \w+\.\w+$/, gives: "members" },
  ],
  standardBaseLacks: goBaseLacks,
  builtins:
    words(`any append bool byte cap clear close comparable copy delete error false float64 int int64 iota len
    make max min new nil panic print println recover rune string true uint _`),
  syntax: {
    names: ["identifier", "type_identifier", "package_identifier"],
    typeParameters: "type_parameter_list",
    blank: "_",
    members: { selector_expression: ["operand", "field"], qualified_type: ["package", "name"] },
    calls: { call_expression: ["function", "arguments"] },
    wrappers: {
      pointer_type: 0,
      unary_expression: "operand",
      parenthesized_expression: 0,
      generic_type: "type",
      type_elem: 0,
      slice_expression: "operand",
    },
    listTypes: { slice_type: "element", array_type: "element", map_type: "value" },
    subscripts: { index_expression: "operand" },
    casts: { type_assertion_expression: "type", composite_literal: "type" },
    scopes: [
      ...[
        "block",
        "func_literal",
        "function_type",
        "struct_type",
        "interface_type",
        "if_statement",
        "for_statement",
      ],
      ...[
        "expression_switch_statement",
        "type_switch_statement",
        "expression_case",
        "type_case",
        "communication_case",
      ],
    ],
    argument: (node) => (node.type === "variadic_argument" ? "spread" : undefined),
    // One call can supply all arguments, if it returns several values.
    adjustArguments(read, list, _, out): Arguments {
      const only = read.count === 1 ? childOf(list, 0) : undefined;
      // The grammar reads the call `read[Row](file)` as a conversion.
      const isCall = /^(call|type_conversion)_expression$/.test(only?.type ?? "");
      return isCall ? { ...read, sole: out.pathOf(only) } : read;
    },
    pathOf(node, out): Path | undefined {
      if (node.type === "struct_type" && node.parent?.type !== "type_alias")
        return [nameOfStruct(node)];
      const isMade =
        /^(new|make)\(/.test(out.code.slice(node.startIndex, node.startIndex + 5)) &&
        /^(new|make)$/.test(childOf(node, "function")?.text ?? "");
      return isMade ? out.instanceOf(childOf(childOf(node, "arguments"), 0)) : undefined;
    },
    declarations: {
      package_clause: (node, out) => out.skip(node),
      import_spec: declareImport,
      function_declaration: declareFunction,
      method_declaration: declareFunction,
      method_elem: declareFunction,
      type_spec: declareType,
      type_alias: declareType,
      struct_type: declareStruct,
      field_declaration: declareVariables,
      parameter_declaration: declareVariables,
      variadic_parameter_declaration: declareVariables,
      var_spec: declareVariables,
      const_spec: declareVariables,
      short_var_declaration: declareVariables,
      range_clause: (node, out) => {
        const item = childOf(childOf(node, "left"), 1);
        if (item) out.define(node, item, "variable", { value: out.itemOf(childOf(node, "right")) });
        out.bind(childOf(node, "left"));
      },
      receive_statement: (node, out) => out.bind(childOf(node, "left")),
      type_switch_statement: (node, out) => out.bind(childOf(node, "alias")),
      type_case: declareCase,
      keyed_element: (node, out) => {
        const key = childOf(childOf(node, 0), 0);
        if (key?.type === "identifier") out.refer(key, [UNKNOWN, key.text]);
      },
    },
  },
};
