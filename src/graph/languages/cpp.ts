// Describes C and C++ to the graph.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  CONSTRUCTOR,
  type Parameter,
  type Path,
  SELF,
  UNKNOWN,
  UNSEEN,
  WILDCARD,
} from "../facts.ts";
import { type Language, words } from "../language.ts";
import { childOf, childOfType, childrenOf, textBefore } from "../nodes.ts";
import { declaringFiles, importHeader } from "./cpp-includes.ts";
import { blankUnparsable, declareMacro } from "./cpp-preprocessor.ts";
import { defineNamespace, enclosingNamespaces } from "./namespaces.ts";
import { cppBaseLacks, isCGlobal } from "./standard-names.ts";

/** Matches the names of smart pointers, of which many a project has its own. */
const POINTERS = /^(\w+(ptr|Ptr|Pointer|Handle)|optional)$/;
const GIVES_ITS_ARGUMENT = /^(\w+::)*(\w+_cast|make_unique|make_shared|MakeRefCounted)<[^()]*>$/;
/** Matches a line that begins with a macro's call, such as `MOCK_METHOD2(`, which may declare members. */
const MACRO_LINE = /^[ \t]*[A-Z_][A-Z\d_]{3,} ?\(/m;

/** Digs through `*`, `&`, `[]` and `=` to the name, and to the parameters if it is a function. */
function declaratorOf(node: Node | undefined): { name?: Node; parameters?: Node; initial?: Node } {
  if (!node || !/_declarator$/.test(node.type)) return { name: node };
  const inner = childOf(node, "declarator") ?? childOf(node, -1);
  const found = declaratorOf(inner);
  if (node.type === "init_declarator") return { ...found, initial: childOf(node, "value") };
  const isFunction =
    node.type === "function_declarator" && inner?.type !== "parenthesized_declarator";
  return isFunction ? { ...found, parameters: childOf(node, "parameters") } : found;
}

function parametersOf(list: Node): Parameter[] {
  const items = childrenOf(list).filter(({ text }) => text !== "void");
  const parameters = items.map(
    (item): Parameter => ({
      name: declaratorOf(childOf(item, "declarator")).name?.text ?? "_",
      optional: item.type === "optional_parameter_declaration",
      takes: item.type.startsWith("variadic") ? "rest" : "position",
    }),
  );
  return childOfType(list, "...") ? [...parameters, { name: "...", takes: "rest" }] : parameters;
}

function declare(node: Node, out: Collector): void {
  const type = childOf(node, "type");
  for (const declarator of node.childrenForFieldName("declarator")) {
    const { name, parameters, initial } = declaratorOf(declarator);
    if (!name || /^abstract|parameter_list/.test(name.type)) continue;
    const steps = /^(qualified_|template_)/.test(name.type) ? out.pathOf(name) : [name.text];
    const last = name
      .descendantsOfType(["identifier", "field_identifier", "type_identifier"])
      .at(-1);
    out.take(last);
    const isLocal = node.parent?.type === "compound_statement";
    if (!parameters || (isLocal && node.type === "declaration")) {
      if (initial?.type === "argument_list") out.noteCreation(type, initial);
      const inferred =
        node.type === "for_range_loop" ? out.itemOf(childOf(node, "right")) : out.pathOf(initial);
      const value = type?.text === "auto" ? inferred : out.instanceOf(type);
      const isAlias = node.type === "type_definition";
      out.define(isAlias ? name : (last ?? name), steps.at(-1), isAlias ? "type" : "variable", {
        value: isAlias ? out.pathOf(type) : value,
        owner: steps.slice(0, -1),
      });
      continue;
    }
    // With no type before it, a name is a constructor, or a macro that looks like a definition.
    const isMember =
      steps.length > 1 ||
      /field_declaration_list|template_declaration/.test(node.parent?.type ?? "");
    const head = textBefore(node, childOf(node, "body"));
    const definition = out.define(
      node,
      type || /^(~|operator)/.test(steps.at(-1) ?? "")
        ? steps.at(-1)
        : isMember
          ? CONSTRUCTOR
          : `<${name.text}>`,
      "function",
      {
        parameters:
          parameters.hasError ||
          /#|\b[A-Z_]{4,}\(/.test(out.code.slice(parameters.startIndex, parameters.endIndex))
            ? undefined
            : parametersOf(parameters),
        value: out.instanceOf(type),
        owner: steps.length > 1 ? steps.slice(0, -1) : undefined,
        static: /\bstatic\b/.test(textBefore(node, declarator)),
        abstract: /\bvirtual\b[\s\S]*=\s*0\s*;$/.test(head),
        overrides: /\b(override|final)\b/.test(head),
      },
    );
    // The name's own line is recorded, since the type may stand on a line above it.
    if (definition) definition.nameLine += name.startPosition.row - node.startPosition.row;
  }
}

function declareType(node: Node, out: Collector): void {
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

/** The description serves both languages, since the grammar of C++ reads nearly all of C. */
export const cpp: Language = {
  family: "c",
  grammar: "cpp",
  extensions: ["cpp", "cc", "cxx", "c", "h", "hpp", "hh", "hxx"],
  importModule: importHeader,
  ambient: async (origin) => enclosingNamespaces(origin.container, declaringFiles(origin)),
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
      line: /^\s*#\s*include *<|^#\s*define _\w+_SOURCE|^\s*inline namespace |^import /,
      gives: "names",
    },
    { line: /^\s{0,4}[A-Z][A-Z\d]*_[A-Z\d_]+\([^;]*$|^[A-Z][A-Z\d_]{3,}\(/, gives: "members" },
  ],
  companions: words("m mm cu cuh inc inl ipp tpp tcc def s asm ixx cppm"),
  mayOverrideUnmarked: (text) => /^[^{]*?\bvirtual /.test(text),
  standardBaseLacks: cppBaseLacks,
  forwardDeclares: (name, text) => new RegExp(`\\b(class|struct|union) +${name} *;`).test(text),
  doubtAboutCall({ file, reference }, { file: home, definition }): string | undefined {
    if (definition.name === CONSTRUCTOR && (reference.arguments?.count ?? 0) <= 1)
      return "the compiler may supply such a constructor";
    const head = home.text.split("\n")[definition.nameLine - 1] ?? "";
    return file.path.endsWith(".c") && /\(\s*\)/.test(head)
      ? "empty brackets leave the parameters open in C"
      : undefined;
  },
  builtins: words(
    "get reset release swap value emplace size begin end min max abs move main malloc free memcpy strlen printf asprintf getline memmem snprintf strcasecmp strdup strlcat strlcpy strndup strnlen strsep vasprintf",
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
      },
      ...{
        parenthesized_expression: 0,
        pointer_expression: "argument",
        struct_specifier: "name",
        class_specifier: "name",
      },
    },
    pointers: POINTERS,
    lists: ["vector", "list", "deque", "array", "span", "set"],
    subscripts: { subscript_expression: "argument" },
    casts: { cast_expression: "type" },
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
    adjustArguments: (read, list, code) => ({
      ...read,
      spread: read.spread || /^\s*#/m.test(code.slice(list.startIndex, list.endIndex)),
    }),
    pathOf(node, out): Path | undefined {
      const callee = node.type === "call_expression" ? childOf(node, "function") : undefined;
      if (callee && GIVES_ITS_ARGUMENT.test(callee.text))
        return out.instanceOf(childOf(callee.descendantsOfType("template_argument_list")[0], 0));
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
        defineNamespace(out, node, childOf(node, "name")?.text.split("::") ?? [], true);
      },
      namespace_alias_definition: (node, out) => {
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
          value: out.pathOf(childOf(node, "type")),
        }),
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
