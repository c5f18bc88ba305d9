// Describes PHP to the graph.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { CONSTRUCTOR, DYNAMIC, type Parameter, UNKNOWN } from "../facts.ts";
import { type Language, type Module, words } from "../language.ts";
import { childOf, childOfType, childrenOf, textBefore } from "../nodes.ts";
import type { Workspace } from "../workspace.ts";
import { defineNamespace, NAME_PATTERN, namespace } from "./namespaces.ts";
import { declareDocumentedVariables } from "./php-doc.ts";
import { typeOfParameter, typeOfProperty, typeOfResult } from "./php-types.ts";
import { phpPathOf } from "./php-values.ts";
import { isPhpGlobal, phpBaseLacks } from "./standard-names.ts";

const declaring =
  (workspace: Workspace): Module["files"] =>
  (name) =>
    workspace.filesDeclaring(
      name,
      `^( *((abstract|final|readonly) +)*(class|interface|trait|enum)| {0,4}function) +${NAME_PATTERN}`,
      "php",
    );

/**
 * Whether a method is static. It is surely not only if it is public and uses `$this`: PHP 7 lets a
 * class call any other, and `__callStatic` takes the calls of one that is hidden.
 */
function isStatic(method: Node): boolean | undefined {
  if (childOfType(method, "static_modifier")) return true;
  const isPublic = (childOfType(method, "visibility_modifier")?.text ?? "public") === "public";
  return isPublic && childOf(method, "body")?.text.includes("$this") ? false : undefined;
}

function declareFunction(node: Node, out: Collector): void {
  const name = childOf(node, "name");
  const body = childOf(node, "body");
  const parameters = childrenOf(childOf(node, "parameters")).map(
    (item): Parameter => ({
      name: childOf(item, "name")?.text.slice(1) ?? "",
      optional: childOf(item, "default_value") !== undefined,
      takes: item.type === "variadic_parameter" ? "rest" : undefined,
    }),
  );
  const collectsRest =
    parameters.some(({ takes }) => takes === "rest") || /\bfunc_get_args?\(/.test(body?.text ?? "");
  out.take(name);
  out.define(node, name?.text === "__construct" ? CONSTRUCTOR : name, "function", {
    parameters: collectsRest
      ? [...parameters, { name: "", takes: "rest" }, { name: "", takes: "keywords" }]
      : parameters,
    value: typeOfResult(node, out),
    abstract: !body,
    static: isStatic(node),
  });
}

function declareType(node: Node, out: Collector): void {
  const uses = childrenOf(childOf(node, "body")).filter(({ type }) => type === "use_declaration");
  const inherited = [...uses, childOfType(node, "base_clause")].flatMap(childrenOf);
  const supertypes = [
    ...inherited
      .filter(({ type }) => type !== "use_list")
      .map((base) => ({ path: out.pathOf(base) })),
    ...childrenOf(childOfType(node, "class_interface_clause")).map((base) => ({
      path: out.pathOf(base),
      contract: true,
    })),
  ];
  const name = childOf(node, "name");
  out.define(
    node,
    name ?? `<class at ${node.startIndex}>`,
    node.type === "interface_declaration" ? "interface" : "class",
    {
      supertypes,
      abstract:
        node.type === "trait_declaration" ||
        (name !== undefined && /\babstract\b/.test(textBefore(node, name))),
      // Which of two traits gives a method can be chosen where they are used.
      open: uses.some(({ text }) => /\binsteadof\b/.test(text)) ? DYNAMIC : undefined,
    },
  );
}

function declareParameter(node: Node, out: Collector): void {
  const name = childOf(node, "name")?.text;
  const value = typeOfParameter(node, out);
  out.define(node, name, "variable", { value });
  if (node.type === "property_promotion_parameter")
    out.define(node, name?.slice(1), "variable", { value, setOnSelf: true });
}

/** Declares the variables of a loop or a list, so that what else they hold says nothing of their type. */
function bindVariables(pattern: Node | undefined, out: Collector): void {
  for (const name of pattern?.descendantsOfType("variable_name") ?? [])
    out.define(name, name.text, "variable");
}

function declareLoop(node: Node, out: Collector): void {
  const [list, target] = childrenOf(node);
  const [key, item] = target?.type === "pair" ? childrenOf(target) : [undefined, target];
  bindVariables(key, out);
  if (item?.type === "variable_name")
    out.define(item, item.text, "variable", { value: out.itemOf(list) });
  else bindVariables(item, out);
}

function declareUse(node: Node, out: Collector): void {
  const prefix = childOfType(node, "namespace_name")?.text.split("\\") ?? [];
  for (const clause of node.descendantsOfType("namespace_use_clause")) {
    const names = [...prefix, ...(childOf(clause, 0)?.text.split("\\") ?? [])].filter(Boolean);
    out.import(clause, childOf(clause, "alias")?.text ?? names.at(-1), ["@", ...names], {
      seen: "inside",
    });
  }
  out.skip(node);
}

export const php: Language = {
  family: "php",
  grammar: "php",
  extensions: ["php"],
  importModule: async (_, { workspace }) => namespace([], declaring(workspace)),
  ambient: async ({ workspace, container }) =>
    [namespace([], declaring(workspace)), namespace(container, declaring(workspace))].reverse(),
  namespaceLike: ({ container, name }, workspace) =>
    namespace([...container, name], declaring(workspace)),
  homeOf: () => "php",
  separateFunctions: true,
  hoists: true,
  statics: "shared",
  dynamic: true,
  inheritsConstructors: true,
  allowsExtraArguments: true,
  isGlobal: isPhpGlobal,
  standardBaseLacks: phpBaseLacks,
  supplyingLines: [
    { line: /\bclass_alias\(/, gives: "names", everywhere: true },
    { line: /^(require|include)(_once)?\b/, gives: "names" },
    // A package or a version of PHP that `composer.json` now requires may have the name.
    { line: /^\s*"([\w.-]+\/[\w.-]+|php|ext-\w+)": *"[\^~>*\d]/, gives: "names", everywhere: true },
  ],
  ignoresCase: true,
  companions: words("inc phtml"),
  builtins: words("class cases from tryFrom count"),
  syntax: {
    names: ["name"],
    constructorName: "__construct",
    importsLastName: true,
    members: {
      member_call_expression: ["object", "name"],
      nullsafe_member_call_expression: ["object", "name"],
      member_access_expression: ["object", "name"],
      nullsafe_member_access_expression: ["object", "name"],
      scoped_call_expression: ["scope", "name"],
      class_constant_access_expression: [0, 1],
      qualified_name: ["prefix", -1],
    },
    calls: {
      function_call_expression: ["function", "arguments"],
      member_call_expression: [null, "arguments"],
      nullsafe_member_call_expression: [null, "arguments"],
      scoped_call_expression: [null, "arguments"],
    },
    wrappers: { named_type: 0, optional_type: 0, parenthesized_expression: 0, clone_expression: 0 },
    subscripts: { subscript_expression: 0 },
    scopes: ["anonymous_function", "arrow_function"],
    argument: (node) =>
      node.text.startsWith("...")
        ? "spread"
        : childOf(node, "name") && { keyword: childOf(node, "name")?.text ?? "" },
    pathOf: phpPathOf,
    declarations: {
      named_label_statement: (node, out) => out.skip(node),
      goto_statement: (node, out) => out.skip(node),
      namespace_definition: (node, out) => {
        for (const part of childrenOf(childOf(node, "name"))) out.take(part);
        defineNamespace(
          out,
          node,
          childOf(node, "name")?.text.split("\\") ?? [],
          childOf(node, "body") !== undefined,
        );
      },
      namespace_use_declaration: declareUse,
      // As in `use Greets { hello as private greet; }`.
      use_as_clause: (node, out) => {
        const alias = childOf(node, -1);
        if (alias?.type === "name") out.define(node, alias, "function");
        out.skip(node);
      },
      namespace_name: (node, out) => out.skip(node),
      class_declaration: declareType,
      interface_declaration: declareType,
      trait_declaration: declareType,
      enum_declaration: declareType,
      anonymous_class: declareType,
      function_definition: declareFunction,
      method_declaration: declareFunction,
      simple_parameter: declareParameter,
      variadic_parameter: declareParameter,
      property_promotion_parameter: declareParameter,
      property_declaration: (node, out) => {
        for (const item of node.descendantsOfType("property_element")) {
          const name = childOf(childOf(item, 0), 0);
          out.define(item, name, "variable", {
            value: typeOfProperty(node, name?.text ?? "", out),
          });
        }
      },
      const_element: (node, out) => void out.define(node, childOf(node, 0), "variable"),
      enum_case: (node, out) => void out.define(node, childOf(node, "name"), "variable"),
      assignment_expression: (node, out) => {
        const [left, value] = [childOf(node, "left"), out.pathOf(childOf(node, "right"))];
        const field = /^\$this->(\w+)$/.exec(left?.text ?? "")?.[1];
        if (field) out.define(node, field, "variable", { value, setOnSelf: true });
        else if (left?.type === "variable_name") out.define(node, left.text, "variable", { value });
        else if (left?.type === "list_literal") bindVariables(left, out);
      },
      reference_assignment_expression: (node, out) => {
        const left = childOf(node, "left");
        if (left?.type === "variable_name") bindVariables(left, out);
      },
      // A closure can assign a variable that it takes by reference.
      anonymous_function_use_clause: (node, out) => {
        for (const [, name = ""] of node.text.matchAll(/&\s*(\$\w+)/g))
          out.assign(node, [name], [UNKNOWN], true);
      },
      comment: declareDocumentedVariables,
      foreach_statement: declareLoop,
      catch_clause: (node, out) => {
        const [name, types] = [childOf(node, "name"), childrenOf(childOf(node, "type"))];
        const value = types.length === 1 ? out.instanceOf(types[0]) : undefined;
        if (name) out.define(name, name.text, "variable", { value });
      },
      object_creation_expression: (node, out) =>
        out.noteCreation(childOf(node, 0), childOfType(node, "arguments")),
      argument: (node, out) => out.take(childOf(node, "name")),
      // A variable is a use only as the start of a path.
      variable_name: (node, out) => {
        for (const name of childrenOf(node)) out.refer(name, [UNKNOWN, node.text]);
      },
    },
  },
};
