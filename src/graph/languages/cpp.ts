// Describes C and C++ to the graph.

import {
  type Arguments,
  CONSTRUCTOR,
  type Definition,
  ITEM,
  type Path,
  SELF,
  UNKNOWN,
  WILDCARD,
} from "../facts.ts";
import { type Language, words } from "../language.ts";
import { childOf, childOfType } from "../nodes.ts";
import type { SourceFile } from "../source-file.ts";
import { aliasedBy, declare, declareType, holdsArguments, POINTERS } from "./cpp-declarations.ts";
import { importHeader } from "./cpp-includes.ts";
import { isReachedByUsing, namespacesInReach } from "./cpp-namespaces.ts";
import { blankUnparsable, declareMacro } from "./cpp-preprocessor.ts";
import { defineNamespace } from "./namespaces.ts";
import { cppBaseLacks, isCGlobal } from "./standard-names.ts";

const GIVES_ITS_ARGUMENT =
  /^(\w+::)*(\w+_cast|make_unique|make_shared|MakeRefCounted)<[^()]*>$|^QSharedPointer<[^()]*>::create$/;
const GIVES_ITS_VALUE = /^(std::(move|as_const)|qAsConst|asConst)$/;
const MAKES_OBJECT = /^(std::)?make_(unique|shared)</;

/** The description serves both languages, since the grammar of C++ reads nearly all of C. */
/** Whether a function of C++ begins as a library's header is named, as `zip_open` does beside `<zip.h>`. */
function overloadsLibrary({ path, text }: SourceFile, { name, isMember }: Definition): boolean {
  const [prefix] = /^[a-z][a-z\d]+(?=_)/.exec(name) ?? [];
  if (!prefix || isMember || path.endsWith(".c")) return false;
  return new RegExp(`^#[ \\t]*include *<(\\w+/)?(lib)?${prefix}[./]`, "m").test(text);
}

export const cpp: Language = {
  family: "c",
  grammar: "cpp",
  extensions: ["cpp", "cc", "cxx", "c", "h", "hpp", "hh", "hxx"],
  importModule: importHeader,
  ambient: namespacesInReach,
  homeOf: (path, { static: isStatic, isMember }) => (isStatic && !isMember ? path : "c"),
  implicitSelf: true,
  overloads: true,
  mergesFiles: true,
  nestsNamespaces: true,
  impliesAbstract: true,
  isSeenUnimported: (definition) => !definition.static,
  isGlobal: isCGlobal,
  supplyingLines: [
    {
      line: /^\s*#\s*include *<(?![a-z_]+>)|^#\s*define _\w+_SOURCE|^\s*inline namespace |^import /,
      gives: "names",
    },
    // The standard library has no name that mixes small letters and capitals.
    { line: /^\s*#\s*include *<[a-z_]+>/, gives: "names", onlyNames: /^([^A-Z]+|[^a-z]+)$/ },
    {
      line: /^( {0,4}|\t{1,2})[A-Z][A-Z\d]*_[A-Z\d_]+(\([^;]*|\s*)$|^[A-Z][A-Z\d_]{3,}\(/,
      gives: "members",
      // These only forbid copies, or tell Qt of members that are written out.
      unless: (line) => /\b(Q_(DISABLE_\w+|ENUM|FLAG|PROPERTY)|DISALLOW_\w+)\(/.test(line),
    },
  ],
  companions: words("m mm cu cuh inc inl ipp tpp tcc def s asm ixx cppm"),
  mayOverrideUnmarked: (text) => /^[^{]*?\bvirtual /.test(text),
  standardBaseLacks: cppBaseLacks,
  forwardDeclares: (name, text) => new RegExp(`\\b(class|struct|union) +${name} *;`).test(text),
  doubtAboutCall(use, { file: home, definition }): string | undefined {
    const { file, reference } = use;
    if (isReachedByUsing(use, definition) || overloadsLibrary(file, definition))
      return "a library's function of that name may be in reach too";
    if (definition.name === CONSTRUCTOR && (reference.arguments?.count ?? 0) <= 1)
      return "the compiler may supply such a constructor";
    const head = home.text.split("\n")[definition.nameLine - 1] ?? "";
    return file.path.endsWith(".c") && /\(\s*\)/.test(head)
      ? "empty brackets leave the parameters open in C"
      : undefined;
  },
  // An iterator is read as its item, and a map's pair as its value.
  collectionMethods: {
    list: { item: [...words("at front back top first last begin cbegin rbegin find")], list: [] },
    map: { item: [ITEM, "at", "value", "begin", "find"], list: ["values"] },
  },
  unwrappers: new Map([
    ["get", "method"],
    ["value", "method"],
    ["second", "field"],
  ]),
  membersOfPointers: words(
    "clear data expired get has_value isNull lock release reset swap use_count value value_or",
  ),
  builtins: words(
    "get reset release swap value first second emplace size begin end min max abs move main malloc free memcpy strlen printf asprintf getline memmem snprintf strcasecmp strdup strlcat strlcpy strndup strnlen strsep vasprintf",
  ),
  syntax: {
    names: ["identifier", "type_identifier", "namespace_identifier"],
    typeParameters: "template_parameter_list",
    preprocess: blankUnparsable,
    keywords: { this: SELF },
    members: { field_expression: ["argument", "field"], qualified_identifier: ["scope", "name"] },
    calls: { call_expression: ["function", "arguments"] },
    creations: { new_expression: ["type", "arguments"] },
    wrappers: {
      ...{
        template_function: "name",
        template_type: "name",
        template_method: "name",
        type_descriptor: "type",
        parameter_declaration: "type",
      },
      ...{
        parenthesized_expression: 0,
        pointer_expression: "argument",
        struct_specifier: "name",
        class_specifier: "name",
      },
    },
    pointers: POINTERS,
    lists: [
      ...words(
        "vector list deque array span set unordered_set queue stack QList QVector QSet SmallVector",
      ),
    ],
    maps: ["map", "unordered_map", "flat_hash_map", "QMap", "QHash"],
    subscripts: { subscript_expression: "argument" },
    casts: { cast_expression: "type", compound_literal_expression: "type" },
    scopes: [
      "compound_statement",
      "lambda_expression",
      "for_statement",
      "for_range_loop",
      "if_statement",
      "catch_clause",
      "template_parameter_list",
      "abstract_function_declarator",
    ],
    // A macro among the arguments may stand for several.
    argument: (node) =>
      node.type === "parameter_pack_expansion" ||
      /^(__VA_ARGS__|[A-Z_]+_ARGS?\b)|^#/.test(node.text)
        ? "spread"
        : undefined,
    adjustArguments(read, list, code, out): Arguments {
      const only = read.count === 1 ? childOf(list, 0) : undefined;
      const mayBeObject = only && !/literal$|^(true|false|null|new_expression)$/.test(only.type);
      return {
        ...read,
        spread: read.spread || /^\s*#/m.test(code.slice(list.startIndex, list.endIndex)),
        sole: mayBeObject ? out.pathOf(only) : undefined,
      };
    },
    pathOf(node, out): Path | undefined {
      const callee = node.type === "call_expression" ? childOf(node, "function") : undefined;
      if (callee && GIVES_ITS_ARGUMENT.test(callee.text))
        return out.instanceOf(childOf(callee.descendantsOfType("template_argument_list")[0], 0));
      if (GIVES_ITS_VALUE.test(callee?.text ?? ""))
        return out.pathOf(childOf(childOf(node, "arguments"), 0));
      // The grammar nests `a::b::c` to the right.
      const rest = node.type === "qualified_identifier" ? childOf(node, "name") : undefined;
      if (!rest) return undefined;
      const scope = childOf(node, "scope");
      const tail = /^(destructor|operator)_name$/.test(rest.type) ? [rest.text] : out.pathOf(rest);
      const isPointer = POINTERS.test(/^\w+(?=<)/.exec(rest.text)?.[0] ?? "");
      return isPointer ? tail : [...(scope ? out.pathOf(scope) : ["@"]), ...tail];
    },
    declarations: {
      preproc_include: (node, out) => {
        const path = childOf(node, "path")?.text ?? "";
        if (path.startsWith('"')) out.import(node, undefined, [`@${path.slice(1, -1)}`]);
      },
      preproc_def: declareMacro,
      preproc_function_def: declareMacro,
      namespace_definition: (node, out) => {
        out.take(childOf(node, "name"));
        // What an inline namespace holds belongs to the one around it.
        if (childOfType(node, "inline")) return;
        defineNamespace(out, node, childOf(node, "name")?.text.split("::") ?? [], true);
      },
      namespace_alias_definition: (node, out) => {
        // An alias at the margin is followed from each use, which sees more headers than it does.
        if (node.startPosition.column > 0)
          out.define(node, childOf(node, "name"), "import", {
            value: childOf(node, -1)?.text.split("::"),
          });
        out.skip(node);
      },
      using_declaration: (node, out) => {
        const path = out.pathOf(childOf(node, -1));
        // `using Base::Base` inherits constructors, which then cannot all be seen.
        if (path.at(-1) === path.at(-2)) out.define(node, CONSTRUCTOR, "function");
        else out.import(node, childOfType(node, "namespace") ? WILDCARD : path.at(-1), path);
        out.skip(node);
      },
      alias_declaration: (node, out) =>
        void out.define(node, childOf(node, "name"), "type", {
          value: aliasedBy(childOf(node, "type"), out),
        }),
      call_expression: (node, out) => {
        if (!MAKES_OBJECT.test(out.code.slice(node.startIndex, node.startIndex + 20))) return;
        const callee = childOf(node, "function");
        const type = childOf(callee?.descendantsOfType("template_argument_list")[0], 0);
        if (callee?.text.endsWith(">") && /^[\w:]+$/.test(type?.text ?? ""))
          out.noteCreation(type, childOf(node, "arguments"));
      },
      compound_literal_expression: (node, out) => {
        const [type, list] = [childOf(node, "type"), childOf(node, "value")];
        // In `Cart{1, 2}`, the type stands in no brackets. C's `(Cart[]){a, b}` calls nothing.
        if (type?.startIndex === node.startIndex && holdsArguments(list))
          out.noteCreation(type, list);
      },
      field_initializer: (node, out) => {
        const name = childOf(node, 0);
        // The name may be a base class or a field. A field is a variable, so no arguments are
        // checked against it.
        if (name?.type === "field_identifier")
          out.refer(name, [name.text], out.callWith(childOf(node, 1)));
      },
      class_specifier: declareType,
      struct_specifier: declareType,
      union_specifier: declareType,
      enum_specifier: (node, out) => {
        const name = childOf(node, "name");
        if (name && childOf(node, "body")) out.define(name, name, "type", { value: [UNKNOWN] });
      },
      enumerator: (node, out) => void out.define(node, childOf(node, "name"), "variable"),
      function_definition: declare,
      declaration: declare,
      field_declaration: declare,
      type_definition: declare,
      parameter_declaration: declare,
      optional_parameter_declaration: declare,
      for_range_loop: declare,
    },
  },
};
