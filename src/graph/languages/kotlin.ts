// Describes Kotlin to the graph. It is of Java's family, since each can call the other.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { type Arguments, type Path, SELF, SUPER, UNKNOWN, WILDCARD } from "../facts.ts";
import { type Language, words } from "../language.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";
import { java } from "./java.ts";
import {
  declareAlias,
  declareCompanion,
  declareConstructor,
  declareFunction,
  declareType,
  declareVariable,
  hideReceiver,
} from "./kotlin-declarations.ts";
import { defineNamespace } from "./namespaces.ts";

/**
 * Matches what the grammar misreads: the `fun` of `fun interface`, and an annotation at the margin,
 * after which it can take a declaration for an expression.
 */
const MISREAD =
  /\bfun(?= interface\b)|^@(?!file:)[\w.:]+(?:\((?:"(?:[^"\\\n]|\\.){0,400}"|[^()"]|\([^()]{0,400}\)){0,400}\))?(?![\w.:(])/gm;

/** Matches the start of a primary constructor on a line of its own, which the grammar cannot read. */
const LATE_CONSTRUCTOR =
  /\n(?<=\bclass \w+(?:<[^\n]{0,200}>)?\r?\n)(?:\s|@\w+\b(?:\([^()]{0,400}\))?|private|internal|protected|public){0,200}constructor\(/g;

const blank = (text: string): string => text.replace(/[^\n]/g, " ");

/** Blanks what the grammar misreads, and moves a late constructor's bracket up to the class's name. */
function preprocess(code: string): string {
  return code
    .replace(LATE_CONSTRUCTOR, (text) => `(${blank(text.slice(0, -1))}`)
    .replace(MISREAD, blank);
}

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
  toList toMap toMutableList toSet zip`);

const namesIn = (node: Node | undefined): string[] =>
  childrenOf(node).map(({ text }) => text.replaceAll("`", ""));

const keywordOf = (argument: Node): Node | undefined =>
  childOfType(argument, "=") && childOf(argument, 0);

/**
 * Reads a call's arguments. A trailing lambda, or a plain argument after a named one, does not fill
 * the next parameter, so such a call is not counted.
 */
function argumentsIn(list: Node): Arguments {
  const items = childrenOf(childOfType(list, "value_arguments") ?? list);
  const keywords = items.map((item) => keywordOf(item)?.text);
  const count = keywords.filter((keyword) => keyword === undefined).length;
  const spread =
    list.hasError ||
    [list, list.parent?.nextNamedSibling].some((part) => childOfType(part, "annotated_lambda")) ||
    items.some((item) => childOfType(item, "spread_expression")) ||
    keywords.slice(count).includes(undefined);
  return { count, keywords: keywords.filter((keyword) => keyword !== undefined), spread };
}

const stepsOf = (type: Node): Node[] =>
  childrenOf(type).filter((part) => part.type === "type_identifier");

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

function declareImport(node: Node, out: Collector): void {
  const names = namesIn(childOfType(node, "identifier"));
  const alias = childOf(childOfType(node, "import_alias"), 0)?.text;
  const name = childOfType(node, "wildcard_import") ? WILDCARD : (alias ?? names.at(-1));
  out.import(node, name, ["@", ...names], { seen: "inside" });
  out.skip(node);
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
  overloads: true,
  wildcardsLast: true,
  contractsBringCode: true,
  // Java knows a property by its accessors, and anything by its `@JvmName`.
  generates: (name, text) =>
    /^([gs]et[A-Z]|component\d|(INSTANCE|DefaultImpls|CREATOR|serializer|entries)$)/.test(name) ||
    text.includes(`"${name}"`),
  isGlobal: (name) =>
    STANDARD.has(name) || STANDARD.has(name.replace(VARIANT, "")) || java.isGlobal(name),
  builtins: new Set([...java.builtins, ...words("also apply let run to use copy invoke")]),
  syntax: {
    preprocess,
    names: ["simple_identifier", "type_identifier", "interpolated_identifier"],
    typeParameters: "type_parameters",
    members: { navigation_expression: [0, 1] },
    calls: { call_expression: [0, 1] },
    wrappers: {
      navigation_suffix: -1,
      nullable_type: -1,
      parenthesized_expression: 0,
      postfix_expression: 0,
    },
    casts: { as_expression: -1 },
    scopes: [
      "statements",
      "lambda_literal",
      "anonymous_function",
      "for_statement",
      "catch_block",
      "when_expression",
      "getter",
      "setter",
      "function_type",
    ],
    pathOf(node): Path | undefined {
      if (node.type === "user_type") return stepsOf(node).map(({ text }) => text);
      if (node.type === "this_expression") return [node.text === "this" ? SELF : UNKNOWN];
      return node.type === "super_expression" && node.text === "super" ? [SUPER] : undefined;
    },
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
        if (childOfType(node, "this")) out.callConstructor(node, SELF, childOf(node, 0));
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
      lambda_literal: hideReceiver,
      anonymous_function: hideReceiver,
      getter: hideReceiver,
      setter: hideReceiver,
      user_type: referToType,
      callable_reference: (node, out) => {
        const name = childOf(node, -1);
        if (name) out.refer(name, namesIn(node));
      },
      // These names are no bare names: a keyword, an infix function, and a member that is assigned.
      value_argument: (node, out) => out.take(keywordOf(node)),
      infix_expression: (node, out) => out.take(childOf(node, 1)),
      navigation_suffix: (node, out) => out.take(childOf(node, -1)),
    },
  },
};
