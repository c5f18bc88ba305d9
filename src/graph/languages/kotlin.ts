// Describes Kotlin to the graph. It is of Java's family, since each can call the other.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { type Arguments, SELF, SUPER, WILDCARD } from "../facts.ts";
import { type Language, words } from "../language.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";
import { java } from "./java.ts";
import {
  declareAccessor,
  declareAlias,
  declareCompanion,
  declareConstructor,
  declareFunction,
  declareType,
  declareVariable,
} from "./kotlin-declarations.ts";
import { respellUnparsable } from "./kotlin-preprocessor.ts";
import {
  declareLambda,
  declareReceiver,
  declareSmartCast,
  specialPathOf,
  stepsOf,
} from "./kotlin-values.ts";
import { defineNamespace } from "./namespaces.ts";

/** Matches the endings with which the standard library varies a name, as in `mapIndexedNotNull`. */
const VARIANT = /(Indexed|NotNull|OrNull|To|By|With|While|Descending)+$/;
/** The common functions and types that need no import. Many extend every object, or every collection. */
const STANDARD =
  words(`Any Array Boolean Byte Char Collection Double Float Int Iterable Iterator Lazy List Long Map MutableList
  MutableMap MutableSet Nothing Pair Regex Result Sequence Set Short Throwable Triple Unit TODO
  JvmField JvmName JvmOverloads JvmStatic Synchronized Throws Transient Volatile
  also apply let run runCatching takeIf takeUnless to use with repeat lazy synchronized assert check checkNotNull error
  require requireNotNull print println maxOf minOf arrayOf listOf listOfNotNull mapOf setOf mutableListOf mutableMapOf
  mutableSetOf emptyList emptyMap emptySet buildList buildMap buildSet buildString sequence sequenceOf invoke
  addAll all any append appendLine asSequence chunked coerceAtLeast coerceAtMost coerceIn contains copy copyTo count distinct drop
  filter find first firstOrNull flatMap fold forEach getOrDefault getOrElse getOrNull getValue indexOf isEmpty isNotEmpty iterator
  joinToString last lastOrNull map max min minus none orEmpty plus putAll reduce remove removeAll reversed single sorted sum take
  toList toMap toMutableList toSet zip lowercase uppercase replaceFirstChar sumOf toHexString`);

/** Those of them that any object may have. */
const OF_ANY = words("also apply copy invoke let run runCatching takeIf takeUnless to use");

const isStandard = (name: string): boolean =>
  STANDARD.has(name) || STANDARD.has(name.replace(VARIANT, ""));

const namesIn = (node: Node | undefined): string[] =>
  childrenOf(node).map(({ text }) => text.replaceAll("`", ""));

const keywordOf = (argument: Node): Node | undefined =>
  childOfType(argument, "=") && childOf(argument, 0);

/**
 * Reads a call's arguments. A plain argument after a named one does not fill the next parameter, so
 * such a call is not counted. Nor is one whose lambda may be the body of a class, as after `by`.
 */
function argumentsIn(list: Node): Arguments {
  const all = childrenOf(childOfType(list, "value_arguments") ?? list);
  const items = all.filter(({ type }) => type === "value_argument");
  const keywords = items.map((item) => keywordOf(item)?.text);
  const count = keywords.filter((keyword) => keyword === undefined).length;
  const trailed = [list, list.parent?.nextNamedSibling].find((part) =>
    childOfType(part, "annotated_lambda"),
  );
  const spread =
    list.hasError ||
    trailed?.parent?.parent?.type === "explicit_delegation" ||
    items.some((item) => childOfType(item, "spread_expression")) ||
    keywords.slice(count).includes(undefined);
  const named = keywords.filter((keyword) => keyword !== undefined);
  return { count, keywords: named, spread, ...(trailed && { fillsLast: true }) };
}

/** Records each step of `a.B.C` as a use. The last is a call in a class's head, as in `: Base(1)`. */
function referToType(node: Node, out: Collector): void {
  const steps = stepsOf(node);
  const list =
    node.parent?.parent?.type === "delegation_specifier" &&
    childOfType(node.parent, "value_arguments");
  for (const [index, step] of steps.entries()) {
    const path = steps.slice(0, index + 1).map(({ text }) => text);
    const isCalled = list && step === steps.at(-1);
    out.refer(step, path, isCalled ? { ...out.callWith(list), role: "new" } : undefined);
  }
}

/** Records `a merge b` as the call `a.merge(b)`. */
function referToInfix(node: Node, out: Collector): void {
  const [object, name] = childrenOf(node);
  if (!name || node.hasError) return void out.take(name);
  const given = { count: 1, keywords: [], spread: false };
  out.refer(name, [...out.pathOf(object), name.text], {
    arguments: given,
    lastLine: out.lastLineOf(node),
  });
}

function declareImport(node: Node, out: Collector): void {
  const names = namesIn(childOfType(node, "identifier"));
  const alias = childOf(childOfType(node, "import_alias"), 0)?.text;
  const name = childOfType(node, "wildcard_import") ? WILDCARD : (alias ?? names.at(-1));
  out.import(node, name, ["@", ...names], { seen: "inside" });
  out.skip(node);
}

/** Whether a text declares the property of which a name is an accessor. */
function hasPropertyFor(accessor: string, text: string): boolean {
  // Those of a record, of an annotation and of a collection's `size` have no prefix.
  const isBare = /@JvmRecord|\bannotation class |\boverride val (size|length)\b/.test(text);
  const [, property] =
    (isBare ? /^(?:[gs]et(?=[A-Z]))?(\w+)$/ : /^[gs]et([A-Z]\w*)$/).exec(accessor) ?? [];
  const declaration = `\\bva[lr] ([^\\n=:]{0,100}\\.)?\`?(is)?${property}\\b`;
  return property !== undefined && new RegExp(declaration, "i").test(text);
}

export const kotlin: Language = {
  family: java.family,
  grammar: "kotlin",
  extensions: ["kt"],
  importModule: java.importModule,
  ambient: java.ambient,
  homeOf: java.homeOf,
  companions: words("scala groovy sq"),
  implicitSelf: true,
  impliesReceiver: true,
  overloads: true,
  wildcardsLast: true,
  contractsBringCode: true,
  // A package brings its extensions.
  bringsMembers: ({ name }) => name === WILDCARD,
  collectionMethods: {
    list: {
      item: [...words("find first firstOrNull get getOrNull last lastOrNull single")],
      list: [...words("asSequence drop filter filterNot reversed sortedBy take toList")],
    },
    map: { item: ["get", "getValue"], list: [] },
  },
  collectionProperties: new Map([["values", "list"]]),
  // Java knows a property by its accessors, and anything by its `@JvmName`.
  generates: (name, text, user) =>
    /^(component\d|(INSTANCE|DefaultImpls|CREATOR|serializer|entries)$)/.test(name) ||
    (user === java && (hasPropertyFor(name, text) || text.includes(`"${name}"`))),
  isGlobal: (name) => isStandard(name) || java.isGlobal(name),
  builtins: new Set([...java.builtins, ...OF_ANY]),
  extendsOwnTypes: (name) => isStandard(name) && !OF_ANY.has(name),
  syntax: {
    preprocess: respellUnparsable,
    names: ["simple_identifier", "type_identifier", "interpolated_identifier"],
    typeParameters: "type_parameters",
    members: { navigation_expression: [0, 1] },
    calls: { call_expression: [0, 1] },
    wrappers: {
      navigation_suffix: -1,
      nullable_type: -1,
      parenthesized_expression: 0,
      postfix_expression: 0,
      type_projection: -1,
    },
    lists: [...words("Array Collection Iterable List MutableList MutableSet Sequence Set")],
    maps: ["Map", "MutableMap"],
    casts: { as_expression: -1 },
    scopes: [
      "statements",
      "control_structure_body",
      "lambda_literal",
      "anonymous_function",
      "for_statement",
      "catch_block",
      "when_expression",
      "getter",
      "setter",
      "function_type",
    ],
    pathOf: specialPathOf,
    adjustArguments: (_, list) => argumentsIn(list),
    bodyOf: (node) => childOfType(node, "function_body", "{"),
    declarations: {
      package_header: (node, out) => {
        defineNamespace(out, node, namesIn(childOfType(node, "identifier")), false);
        out.skip(node);
      },
      import_header: declareImport,
      class_declaration: declareType,
      object_declaration: declareType,
      object_literal: declareType,
      companion_object: declareCompanion,
      type_alias: declareAlias,
      function_declaration: declareFunction,
      primary_constructor: declareConstructor,
      secondary_constructor: declareConstructor,
      constructor_delegation_call: (node, out) => {
        out.callConstructor(node, childOfType(node, "this") ? SELF : SUPER, childOf(node, 0));
      },
      variable_declaration: declareVariable,
      parameter: declareVariable,
      class_parameter: declareVariable,
      parameter_with_optional_type: declareVariable,
      catch_block: declareVariable,
      enum_entry: (node, out) => {
        declareVariable(node, out);
        const body = childOfType(node, "class_body");
        if (body) out.define(body, `<class at ${body.startIndex}>`, "class");
      },
      control_structure_body: declareSmartCast,
      infix_expression: referToInfix,
      lambda_literal: declareLambda,
      anonymous_function: (node, out) => declareReceiver(node, out),
      getter: declareAccessor,
      setter: declareAccessor,
      user_type: referToType,
      callable_reference: (node, out) => {
        const name = childOf(node, -1);
        if (name) out.refer(name, namesIn(node));
      },
      // These names are no bare names: a keyword, and a member that is assigned.
      value_argument: (node, out) => out.take(keywordOf(node)),
      navigation_suffix: (node, out) => out.take(childOf(node, -1)),
    },
  },
};
