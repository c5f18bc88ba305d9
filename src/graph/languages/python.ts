// Describes Python to the graph.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { CALL, DYNAMIC, INSTANCE, NOTHING, UNSEEN, WILDCARD } from "../facts.ts";
import { type Language, words } from "../language.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";
import { isDynamicClass, isDynamicModule } from "./python-dynamic.ts";
import { FIXTURES, fixturesSeenFrom } from "./python-fixtures.ts";
import {
  declareFunction,
  declareParameters,
  decoratorsOf,
  PLAIN_DECORATOR,
} from "./python-functions.ts";
import { importPythonModule, placeOfPythonModule } from "./python-modules.ts";
import { noteFallbacks, noteOperator, noteOuterNames } from "./python-overwrites.ts";
import { pythonPathOf } from "./python-values.ts";
import { isPythonGlobal, pythonBaseLacks } from "./standard-names.ts";

function declareClass(node: Node, out: Collector): void {
  const head = childOf(node, "superclasses");
  const bases = childrenOf(head).filter(({ type }) => type !== "keyword_argument");
  const isDecorated = decoratorsOf(node).some((text) => !PLAIN_DECORATOR.test(text));
  out.define(
    node,
    childOf(node, "name"),
    /\bProtocol\b/.test(head?.text ?? "") ? "interface" : "class",
    {
      supertypes: bases.map((base) => ({
        path: out.pathOf(base),
        contract: /^(\w+\.)?(Generic\[|ABC$)/.test(base.text) || undefined,
      })),
      abstract: /\bABC(Meta)?\b/.test(head?.text ?? ""),
      open: isDynamicClass(node) ? DYNAMIC : isDecorated ? UNSEEN : undefined,
    },
  );
}

function isOwnField(node: Node): boolean {
  return node.type === "attribute" && /^(self|cls)$/.test(childOf(node, "object")?.text ?? "");
}

function isUntypedField(assignment: Node): true | undefined {
  const holder = assignment.parent?.parent?.parent;
  return (holder?.type === "class_definition" && !childOf(assignment, "type")) || undefined;
}

function declareAssignment(node: Node, out: Collector): void {
  const left = childOf(node, "left");
  const value = out.instanceOf(childOf(node, "type")) ?? out.pathOf(childOf(node, "right"));
  if (left?.type === "identifier") {
    out.define(node, left, "variable", { value, isUntyped: isUntypedField(node) });
  } else if (left && isOwnField(left)) {
    out.define(node, childOf(left, "attribute"), "variable", { value, setOnSelf: true });
  } else if (left && /pattern/.test(left.type)) {
    declareTargets(left, out);
  }
}

/** Declares the variables and the own fields that are assigned together, as in `self.a, (b, c) = …`. */
function declareTargets(target: Node | undefined, out: Collector): void {
  if (!target) return;
  if (isOwnField(target))
    out.define(target, childOf(target, "attribute"), "variable", { setOnSelf: true });
  else if (target.type === "identifier") out.bind(target);
  else if (!/^(attribute|subscript)$/.test(target.type))
    for (const part of childrenOf(target)) declareTargets(part, out);
}

function declareLoop(node: Node, out: Collector): void {
  const left = childOf(node, "left");
  if (left?.type === "identifier")
    out.define(left, left, "variable", { value: out.itemOf(childOf(node, "right")) });
  else declareTargets(left, out);
}

/** Declares the name after `as`. In a `with`, it holds what `__enter__` returns, and in an `except` the error. */
function declareAlias(node: Node, out: Collector): void {
  const alias = childOf(node, "alias");
  const holder = node.parent?.type ?? "";
  const name = /^(with_item|except_clause)$/.test(holder) ? childOf(alias, 0) : undefined;
  if (name?.type !== "identifier") {
    declareTargets(alias, out);
    return;
  }
  const isAsync = node.parent?.parent?.parent?.firstChild?.type === "async";
  const steps = holder === "with_item" ? [isAsync ? "__aenter__" : "__enter__", CALL] : [INSTANCE];
  const value = [...out.pathOf(childOf(node, 0)), ...steps];
  out.define(name, name, "variable", { value });
}

function declareImports(node: Node, out: Collector): void {
  const from = childOf(node, "module_name")?.text;
  for (const item of node.childrenForFieldName("name")) {
    const [name, alias] = [(childOf(item, "name") ?? item).text, childOf(item, "alias")?.text];
    const [top = ""] = name.split(".");
    if (from !== undefined) out.import(item, alias ?? name, [`@${from}`, name]);
    else out.import(item, alias, [`@${name}`]);
    if (from === undefined && !alias) out.define(item, top, "import", { value: [`@${top}`] });
  }
  if (childOfType(node, "wildcard_import")) out.import(node, WILDCARD, [`@${from}`]);
  out.skip(node);
}

export const python: Language = {
  family: "python",
  grammar: "python",
  extensions: ["py", "pyi"],
  importModule: async (specifier, origin) =>
    specifier === FIXTURES ? fixturesSeenFrom(origin) : importPythonModule(specifier, origin),
  placeOfImport: placeOfPythonModule,
  hoists: true,
  dynamic: true,
  inheritsConstructors: true,
  impliesAbstract: true,
  collectionMethods: {
    list: { item: ["pop"], list: ["copy"] },
    map: { item: ["get", "pop"], list: ["values"] },
  },
  isGlobal: isPythonGlobal,
  standardBaseLacks: pythonBaseLacks,
  doubtAboutCall: (_, { file }) =>
    file.path.endsWith(".pyi") ? "the stub may lag behind the code that runs" : undefined,
  supplyingLines: [
    { line: /^@(?!(\w+\.)*(final|deprecated|runtime_checkable|fixture|mark)\b)/, gives: "members" },
    { line: /^\s*setattr\(|\bbuiltins\.__dict__|\bgettext\.install\(/ },
  ],
  companions: words("pyx pyd so c cc cpp rs"),
  builtins:
    words(`abs all any bool bytes callable compile dict dir enumerate filter float format getattr hasattr hash
    help id input int isinstance iter len list map max min next object open print range repr reversed round set
    sorted str sum super tuple type vars zip Exception TimeoutError ConnectionError __file__ __name__ __path__
    __doc__ __class__ __dict__ __eq__ __hash__ __repr__ __str__`),
  syntax: {
    names: ["identifier"],
    typeParameters: "type_parameter",
    constructorName: "__init__",
    keywords: { none: NOTHING },
    members: { attribute: ["object", "attribute"] },
    calls: { call: ["function", "arguments"] },
    wrappers: { type: 0, await: 0, parenthesized_expression: 0, generic_type: 0 },
    pointers: /^(Annotated|ClassVar|Final|Optional)$/,
    lists: ["list", "List", "set", "Set", "Sequence", "Iterable", "Iterator"],
    maps: ["dict", "Dict", "Mapping"],
    scopes: [
      "function_definition",
      "lambda",
      "list_comprehension",
      "set_comprehension",
      "dictionary_comprehension",
      "generator_expression",
    ],
    argument: (node) =>
      node.type === "keyword_argument"
        ? { keyword: childOf(node, "name")?.text ?? "" }
        : /_splat$/.test(node.type)
          ? "spread"
          : undefined,
    adjustArguments: (read, list) =>
      list.type === "generator_expression" ? { ...read, count: 1 } : read,
    pathOf: pythonPathOf,
    declarations: {
      module: (node, out) => {
        if (isDynamicModule(node, out.code)) out.markOpen(DYNAMIC);
      },
      import_statement: declareImports,
      import_from_statement: declareImports,
      function_definition: declareFunction,
      class_definition: declareClass,
      lambda: (node, out) => void declareParameters(childOf(node, "parameters"), out),
      assignment: declareAssignment,
      type_alias_statement: (node, out) =>
        void out.define(node, node.descendantsOfType("identifier")[0], "type", { open: DYNAMIC }),
      for_statement: declareLoop,
      for_in_clause: declareLoop,
      as_pattern: declareAlias,
      case_pattern: (node, out) => {
        for (const name of node.descendantsOfType("dotted_name"))
          if (/^[a-z_]\w*$/.test(name.text)) out.bind(name);
      },
      named_expression: (node, out) => {
        const name = childOf(node, "name");
        out.define(node, name, "variable", { value: out.pathOf(childOf(node, "value")) });
      },
      keyword_argument: (node, out) => out.take(childOf(node, "name")),
      global_statement: noteOuterNames,
      nonlocal_statement: noteOuterNames,
      augmented_assignment: noteOperator,
      try_statement: noteFallbacks,
    },
  },
};
