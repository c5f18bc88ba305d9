// Describes TypeScript, TSX and JavaScript to the graph.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  CONSTRUCTOR,
  type Definition,
  type DefinitionKind,
  DYNAMIC,
  LIST,
  NOTHING,
  RESULT,
  SELF,
  SUPER,
  type Supertype,
  type Traits,
  UNSEEN,
} from "../facts.ts";
import { type Language, type SupplyingLine, type Syntax, words } from "../language.ts";
import { childOf, childOfType, childrenOf, textBefore, unquoted } from "../nodes.ts";
import { returnedAs } from "./javascript-literals.ts";
import { declareListedMethods, nameGivenTo } from "./javascript-members.ts";
import { declareObject } from "./javascript-objects.ts";
import { noteAssignment, noteSpread } from "./javascript-overwrites.ts";
import { isScriptGlobal, scriptBaseLacks } from "./standard-names.ts";
import { splitStatements } from "./typescript-chunks.ts";
import {
  declareParameterTypes,
  typeFromArgument,
  typeFromContext,
  typeFromFallback,
  typeFromUtility,
} from "./typescript-context.ts";
import {
  declareAssignment,
  declareExport,
  declareImport,
  isExportedObject,
  markDynamicExports,
  requiredModule,
  visibility,
} from "./typescript-exports.ts";
import { importScript, placeOfScript } from "./typescript-modules.ts";
import { functionIn, functionTraits } from "./typescript-parameters.ts";
import { resultOfHook } from "./typescript-react.ts";
import { declareParameter, declareVariables, PATTERN_NAMES } from "./typescript-variables.ts";

function declareClass(node: Node, out: Collector): void {
  const supertypes = childrenOf(childOfType(node, "class_heritage")).flatMap(
    (clause): Supertype[] =>
      clause.type === "extends_clause"
        ? [{ path: out.pathOf(childOf(clause, "value")) }]
        : childrenOf(clause).map((type) => ({ path: out.pathOf(type), contract: true })),
  );
  const own = childOf(node, "name");
  // A class with no name of its own is known by what it is assigned to, as in `shop.Cart = class {}`.
  const given = own ? undefined : nameGivenTo(node);
  const name = own ?? given?.at(-1) ?? `<class at ${node.startIndex}>`;
  const statement = given && node.parent?.parent;
  const hasIndex = childOfType(childOf(node, "body"), "index_signature");
  const isDynamic =
    hasIndex ||
    /Object\.(assign|defineProperty)\(this\b|\bthis\[[^\]]+\] =[^=]|new Proxy\(/.test(node.text);
  const abstract = node.type === "abstract_class_declaration";
  out.define(node, name, "class", {
    supertypes,
    abstract,
    open: isDynamic ? DYNAMIC : undefined,
    ...visibility(statement ?? node, out),
    ...(name === "default" && { seen: "outside" }),
    ...(given && { owner: given.slice(0, -1) }),
  });
}

/** An alias of an object's type or a function's has members of its own. Any other stands for its value. */
function aliasTraits(node: Node, out: Collector): Traits {
  const [name, value] = [childOf(node, "name"), childOf(node, "value")];
  if (value?.type === "object_type") {
    out.notScope(value);
    return { open: childOfType(value, "index_signature") ? DYNAMIC : undefined };
  }
  if (value?.type === "intersection_type") return intersectionTraits(value, out);
  if (!name || value?.type !== "function_type") return { value: out.pathOf(value) };
  declareParameterTypes(name, value, out);
  return { open: DYNAMIC };
}

/** Reads `A & B & { … }` as a type that extends the named ones, and has the literals' members. */
function intersectionTraits(node: Node, out: Collector): Traits {
  const parts: Node[] = [];
  let rest: Node | undefined = node;
  for (; rest?.type === "intersection_type"; rest = childOf(rest, -2))
    parts.unshift(childOf(rest, -1) ?? rest);
  if (rest) parts.unshift(rest);
  const literals = parts.filter(({ type }) => type === "object_type");
  for (const literal of literals) out.notScope(literal);
  return {
    supertypes: parts.flatMap((part) =>
      literals.includes(part) ? [] : { path: out.pathOf(part) },
    ),
    open: literals.some((part) => childOfType(part, "index_signature")) ? DYNAMIC : undefined,
  };
}

function syntaxOf(typed: boolean): Syntax {
  const named =
    (kind: DefinitionKind, traits?: (node: Node, out: Collector) => Traits) =>
    (node: Node, out: Collector): void => {
      out.define(node, childOf(node, "name"), kind, {
        ...visibility(node, out),
        ...traits?.(node, out),
      });
    };
  const rebindSelf = (node: Node, out: Collector): void => {
    out.define(childOf(node, "parameters") ?? node, SELF, "variable");
  };
  const declareFunction = (node: Node, out: Collector): void => {
    named("function", () => functionTraits(node, out, typed))(node, out);
    rebindSelf(node, out);
  };
  const declareMember = (node: Node, out: Collector): void => {
    const name = childOf(node, "name");
    const value = childOf(node, "value");
    const head = textBefore(node, name);
    const isMethod = /method/.test(node.type) && !/\b[gs]et\s+$/.test(head);
    const func = isMethod ? node : functionIn(node);
    const isSignature =
      /abstract/.test(head) ||
      (/_signature$/.test(node.type) && node.parent?.type !== "class_body");
    const held =
      out.instanceOf(childOf(node, "type") ?? childOf(node, "return_type")) ?? out.pathOf(value);
    out.take(name);
    out.define(
      node,
      name?.text === "constructor" ? CONSTRUCTOR : name?.type === "string" ? unquoted(name) : name,
      func ? "function" : "variable",
      {
        ...(func ? functionTraits(func, out, typed) : { value: held }),
        abstract: isSignature && !childOfType(node, "?"),
        ...(!typed && node.type === "public_field_definition" && { isUntyped: true }),
        static: node.parent?.type === "class_body" ? !!childOfType(node, "static") : undefined,
        ...(isExportedObject(node.parent) && { seen: "outside" }),
      },
    );
  };
  const declareNamespace = (node: Node, out: Collector): void => {
    out.notScope(childOf(node, "body"));
    named("module")(node, out);
  };

  return {
    names: ["identifier", "type_identifier", "shorthand_property_identifier"],
    typeParameters: "type_parameters",
    keywords: { null: NOTHING, undefined: NOTHING, this: SELF, this_type: SELF, super: SUPER },
    members: {
      member_expression: ["object", "property"],
      nested_type_identifier: ["module", "name"],
      nested_identifier: [0, -1],
    },
    calls: { call_expression: ["function", "arguments"] },
    creations: { new_expression: ["constructor", "arguments"] },
    wrappers: {
      parenthesized_expression: 0,
      await_expression: 0,
      non_null_expression: 0,
      satisfies_expression: 0,
      type_annotation: 0,
      readonly_type: 0,
      generic_type: "name",
    },
    pointers: /^(Awaited|NonNullable|Promise|Readonly|Required)$/,
    lists: ["Array", "ReadonlyArray", "Set", "Iterable"],
    maps: ["Map", "ReadonlyMap", "WeakMap"],
    listTypes: { array_type: 0 },
    subscripts: { subscript_expression: "object" },
    casts: { as_expression: 1 },
    scopes: [
      ...[
        "statement_block",
        "arrow_function",
        "function_expression",
        "generator_function",
        "catch_clause",
      ],
      ...["for_statement", "for_in_statement", "function_type", "constructor_type", "object_type"],
      ...[
        "call_signature",
        "construct_signature",
        "method_signature",
        "method_definition",
        "switch_body",
      ],
    ],
    argument: (node) => (node.type === "spread_element" ? "spread" : undefined),
    adjustArguments: (read, list) => ({
      ...read,
      spread: read.spread || list.type === "template_string",
    }),
    pathOf(node, out): readonly string[] | undefined {
      // Each reading of a node's type is a call into the parser.
      const { type } = node;
      const copied = type === "array" && node.namedChildCount === 1 && childOf(node, 0);
      if (copied && copied.type === "spread_element")
        return [...out.itemOf(childOf(copied, 0)), LIST];
      if (type === "new_expression")
        return out.collectionNamed(
          childOf(node, "constructor")?.text ?? "",
          childOf(node, "type_arguments"),
        );
      if (type === "call_expression")
        return requiredModule(node) ?? typeFromArgument(node, out) ?? resultOfHook(node, out);
      if (type === "await_expression") return requiredModule(node);
      if (type === "binary_expression") return typeFromFallback(node, out);
      if (type === "generic_type") return typeFromUtility(node, out);
      if (type !== "union_type") return undefined;
      const [only, ...rest] = childrenOf(node).filter(
        ({ text }) => !/^(null|undefined)$/.test(text),
      );
      return rest.length === 0 ? out.pathOf(only) : undefined;
    },
    declarations: {
      program: (_, out) => markDynamicExports(out),
      call_expression: (node, out) => {
        if (out.code.startsWith("super(", node.startIndex))
          out.callConstructor(node, SUPER, childOf(node, "arguments"));
      },
      import_statement: declareImport,
      // As in `export import Options = Proxy.Options`.
      import_alias: (node, out) => {
        const [name, target] = childrenOf(node);
        out.define(node, name, "import", { value: out.pathOf(target) });
      },
      export_statement: (node, out) => declareExport(node, out, typed),
      assignment_expression: (node, out) => {
        declareAssignment(node, out);
        if (!typed) noteAssignment(node, out);
      },
      ...(!typed && { augmented_assignment_expression: noteAssignment }),
      spread_element: noteSpread,
      function_declaration: declareFunction,
      generator_function_declaration: declareFunction,
      function_signature: declareFunction,
      function_expression: (node, out) => {
        out.bind(childOf(node, "name"));
        rebindSelf(node, out);
      },
      class: declareClass,
      class_declaration: declareClass,
      abstract_class_declaration: declareClass,
      interface_declaration: named("interface", (node, out) => ({
        supertypes: childrenOf(childOfType(node, "extends_type_clause")).map((type) => ({
          path: out.pathOf(type),
        })),
        open: childOfType(childOf(node, "body"), "index_signature") ? DYNAMIC : undefined,
      })),
      type_alias_declaration: named("type", aliasTraits),
      enum_declaration: named("type", () => ({ open: UNSEEN })),
      enum_body: (node, out) => {
        for (const item of childrenOf(node)) {
          const name = childOf(item, "name") ?? item;
          out.define(item, name.type === "string" ? unquoted(name) : name, "variable");
        }
      },
      internal_module: declareNamespace,
      module: declareNamespace,
      // In an object with methods, `this` is that object.
      object: (node, out) => {
        if (out.isTaken(node) || isExportedObject(node)) return;
        if (declareListedMethods(node, out, typed)) return;
        const traits = returnedAs(node, out);
        if (traits) declareObject(node, RESULT, node, traits, out, typed);
        else if (childOfType(node, "method_definition"))
          out.define(node, `<object at ${node.startIndex}>`, "class", {
            open: DYNAMIC,
            seen: "inside",
          });
      },
      method_definition: declareMember,
      method_signature: declareMember,
      abstract_method_signature: declareMember,
      public_field_definition: declareMember,
      property_signature: declareMember,
      lexical_declaration: (node, out) => declareVariables(node, out, typed),
      variable_declaration: (node, out) => declareVariables(node, out, typed),
      required_parameter: declareParameter,
      optional_parameter: declareParameter,
      arrow_function: (node, out) => {
        const single = childOf(node, "parameter");
        if (single) out.define(single, single, "variable", { value: typeFromContext(single, out) });
      },
      catch_clause: (node, out) => out.bind(childOf(node, "parameter"), PATTERN_NAMES),
      for_in_statement: (node, out) => {
        const left = childOf(node, "left");
        if (left?.type === "identifier" && childOfType(node, "of"))
          out.define(left, left, "variable", { value: out.itemOf(childOf(node, "right")) });
        else out.bind(left, PATTERN_NAMES);
      },
    },
  };
}

const shared = {
  family: "script",
  split: splitStatements,
  importModule: importScript,
  placeOfImport: placeOfScript,
  hoists: true,
  statics: "separate" as const,
  inheritsConstructors: true,
  isGlobal: isScriptGlobal,
  standardBaseLacks: scriptBaseLacks,
  // `find` and `filter` are left out, since their test can narrow the type.
  collectionMethods: {
    list: { item: ["at", "pop", "shift"], list: ["slice"] },
    map: { item: ["get"], list: ["values"] },
  },
  supplyingLines: [
    {
      line: /^import ["'](?![^"']*\.s?css["'])|^require\(|^importScripts\(|^\/\* *(globals?|eslint-env) |^\/\/\/ <reference /,
      gives: "names",
    },
    {
      line: /^(export )?@|\.prototype\s*[,[)]|^\w*[mM]ixin\w*\(|\bObject\.(assign|definePropert)/,
      gives: "members",
    },
  ] satisfies SupplyingLine[],
  // Scripts that are no modules share one scope.
  isSeenUnimported: ({ container }: Definition, text: string) =>
    container.length === 0 && !/^(import|export)\b|\brequire\(|\bexports\b/m.test(text),
  companions: words("vue svelte astro coffee mdx node wasm res"),
  builtins: new Set([
    ...Object.getOwnPropertyNames(Object.prototype),
    ...words(`Array Boolean Buffer Date Error Function Iterator JSON Map Math Number Object Promise Proxy Reflect RegExp Set
      String Symbol URL URLSearchParams WeakMap WeakRef WeakSet AbortController AbortSignal Blob CustomEvent Event EventTarget
      File FormData Headers Request Response ReadableStream WritableStream TextDecoder TextEncoder WebSocket atob btoa console
      crypto escape unescape fetch isFinite isNaN navigator parseFloat parseInt performance process queueMicrotask
      requestAnimationFrame setImmediate setInterval setTimeout clearInterval clearTimeout structuredClone window document location history name event open close top status stop focus find print self require
      describe it test expect Node Element Text Comment Range Selection Window Document Location Image Option Worker
      Record Partial Required Readonly Pick Omit Exclude Extract NonNullable Awaited ReturnType Parameters call apply bind then catch finally`),
  ]),
};

export const typescript: Language = {
  ...shared,
  grammar: "typescript",
  extensions: ["ts", "mts", "cts"],
  syntax: syntaxOf(true),
};

export const tsx: Language = { ...typescript, grammar: "tsx", extensions: ["tsx"] };

/** JavaScript is read with the TSX grammar, so that one description serves all three. */
export const javascript: Language = {
  ...shared,
  grammar: "tsx",
  extensions: ["js", "jsx", "mjs", "cjs"],
  syntax: syntaxOf(false),
  dynamic: true,
  // JSDoc declares types that TypeScript can import.
  generates: (name, text) =>
    [...text.matchAll(/@(?:typedef|callback)\b(?:(?:(?!\*\/)[^@])*\})?[\s*]*([\w$]+)/g)].some(
      ([, type]) => type === name,
    ),
  allowsExtraArguments: true,
  allowsMissingArguments: true,
};
