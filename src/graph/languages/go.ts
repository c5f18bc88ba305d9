// Describes Go to the graph, and resolves its imports through `go.mod`.

import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { INSTANCE, type Parameter, type Path, UNKNOWN, WILDCARD } from "../facts.ts";
import { type Language, type LookupOrigin, type Module, words } from "../language.ts";
import { childOf, childrenOf, unquoted } from "../nodes.ts";
import { goBaseLacks, isGoGlobal } from "./standard-names.ts";

function declareFunction(node: Node, out: Collector): void {
  const parameters = childrenOf(childOf(node, "parameters")).flatMap((item): Parameter[] => {
    const names = item.childrenForFieldName("name").map(({ text }) => text);
    const takes = item.type === "variadic_parameter_declaration" ? "rest" : "position";
    return (names.length > 0 ? names : ["_"]).map((name) => ({ name, takes }));
  });
  const receiver = childOf(childOf(childOf(node, "receiver"), 0), "type");
  const result = childOf(node, "result");
  const returned = result?.type === "parameter_list" ? childOf(childOf(result, 0), "type") : result;
  out.define(node, childOf(node, "name"), "function", {
    parameters,
    value: out.instanceOf(returned),
    owner: receiver && out.pathOf(receiver),
    takesSelf: node.type !== "function_declaration",
    abstract: node.type === "method_elem",
  });
  for (const statement of childrenOf(childOf(childOf(node, "body"), 0))) {
    if (statement.type === "return_statement")
      declareConformance(childOf(childOf(statement, 0), 0), returned, out);
  }
}

/**
 * Records that a type implements an interface. Go never declares that, but `var _ I = &T{}` and
 * `func() I { return &T{} }` promise it.
 */
function declareConformance(value: Node | undefined, type: Node | undefined, out: Collector): void {
  const [name, step, ...rest] = out.pathOf(value);
  const isNew = step === INSTANCE || (step === "()" && /\(nil\)$/.test(value?.text ?? ""));
  const path = out.pathOf(type);
  if (!value || !name || !isNew || rest.length > 0 || path[0] === UNKNOWN || String(path) === name)
    return;
  out.define(value, name, "extension", {
    value: [name, INSTANCE],
    supertypes: [{ path, contract: true }],
    abstract: true,
  });
}

function declareType(node: Node, out: Collector): void {
  const type = childOf(node, "type");
  const isInterface = type?.type === "interface_type";
  const items = childrenOf(
    isInterface ? type : type?.type === "struct_type" ? childOf(type, 0) : undefined,
  );
  const embedded = items
    .filter((item) => !childOf(item, "name"))
    .map((item) => childOf(item, "type") ?? childOf(item, 0));
  const value = node.type === "type_alias" ? out.pathOf(type) : undefined;
  out.notScope(type);
  out.define(node, childOf(node, "name"), value ? "type" : isInterface ? "interface" : "class", {
    value,
    supertypes: embedded.map((base) => ({ path: out.pathOf(base) })),
  });
}

function declareVariables(node: Node, out: Collector): void {
  const names =
    node.type === "short_var_declaration"
      ? childrenOf(childOf(node, "left"))
      : node.childrenForFieldName("name");
  const values = childrenOf(childOf(node, "value") ?? childOf(node, "right"));
  const type = childOf(node, "type");
  for (const [index, name] of names.filter(({ isNamed }) => isNamed).entries()) {
    const value: Path = node.type.startsWith("variadic")
      ? [UNKNOWN]
      : (out.instanceOf(type) ?? out.pathOf(values[index]));
    out.define(node, name, "variable", { value });
    if (type) declareConformance(values[index], type, out);
  }
}

function declareImport(node: Node, out: Collector): void {
  const path = unquoted(childOf(node, "path"));
  const alias = childOf(node, "name")?.text;
  const name = posix.basename(path.replace(/[/.]v\d+$/, "")).replace(/^go-|-go$/, "");
  out.import(node, alias === "." ? WILDCARD : (alias ?? name), [`@${path}`], { seen: "inside" });
  out.skip(node);
}

/** Matches a function, a struct or an interface as gofmt lays it out, and captures it up to its name. */
const WITH_BODY =
  /^(func (?:\([^()\n]*\) )?\w+(?=[([])|type \w+ (?=struct|interface))(?:.*\{\r?\n(?:\t.*\r?\n|\r?\n)*\}|[^;\n]*\}\r?$)/gm;

/** Leaves out comments and bodies. Code that is laid out in another way stays whole. */
function outlineOf(text: string): string {
  return text.replace(WITH_BODY, "$1").replace(/^[ \t]*\/\/.*/gm, "");
}

/**
 * Returns the files of a folder that are in the same package as `path`. Tests may be in another.
 */
async function packageFiles({ workspace, path }: LookupOrigin): Promise<string[]> {
  const nameOf = async (file: string): Promise<string | undefined> =>
    /^package (\w+)/m.exec((await workspace.file(file))?.text ?? "")?.[1];
  const own = await nameOf(path);
  return workspace.memo(`go package ${posix.dirname(path)} ${own}`, async () => {
    const files = workspace.inFolder(posix.dirname(path)).filter((file) => file.endsWith(".go"));
    const names = await Promise.all(files.map(nameOf));
    return files.filter((_, index) => (names[index] ?? own) === own);
  });
}

/** Returns the folder of a package in the file's own module, unless another module may hold it. */
async function placeOfImport(
  specifier: string,
  { workspace, path }: LookupOrigin,
): Promise<string | undefined> {
  const manifest = workspace.above(path, "go.mod") ?? "";
  const text = (await workspace.text(manifest)) ?? "";
  const name = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
  if (!name || !specifier.startsWith(`${name}/`) || text.includes(`${name}/`)) return undefined;
  return posix.join(posix.dirname(manifest), specifier.slice(name.length));
}

async function importModule(
  specifier: string,
  origin: LookupOrigin,
): Promise<Module | "missing" | undefined> {
  const { workspace, path } = origin;
  const own = workspace.above(path, "go.mod");
  const modules = await Promise.all(
    workspace.named("go.mod").map(async (manifest) => ({
      manifest,
      name: /^module\s+"?([^\s"]+)/m.exec((await workspace.text(manifest)) ?? "")?.[1] ?? "\0",
    })),
  );
  const [found] = modules
    .filter(({ name }) => `${specifier}/`.startsWith(`${name}/`))
    .sort(
      (a, b) =>
        b.name.length - a.name.length || Number(b.manifest === own) - Number(a.manifest === own),
    );
  if (!found) return undefined;
  // Another module of the repository is used at a published version, unless something redirects it.
  const isRedirected =
    workspace.above(path, "go.work") ||
    (await workspace.text(own ?? ""))?.includes(`${found.name} => `);
  if (found.manifest !== own && !isRedirected) return undefined;
  const folder = posix.join(
    posix.dirname(found.manifest),
    `.${specifier.slice(found.name.length)}`,
  );
  const isOwn = posix.dirname(path) === folder;
  const files = workspace.memo(`go files ${isOwn} ${folder}`, () =>
    workspace.inFolder(folder).filter((file) => (isOwn ? /\.go$/ : /(?<!_test)\.go$/).test(file)),
  );
  return files.length > 0 ? { files: () => files, container: [] } : "missing";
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
    adjustArguments: (read, list) => ({
      ...read,
      spread: read.spread || (read.count === 1 && childOf(list, 0)?.type === "call_expression"),
    }),
    pathOf: (node, out) =>
      out.code.startsWith("new(", node.startIndex) && childOf(node, "function")?.text === "new"
        ? out.instanceOf(childOf(childOf(node, "arguments"), 0))
        : undefined,
    declarations: {
      package_clause: (node, out) => out.skip(node),
      import_spec: declareImport,
      function_declaration: declareFunction,
      method_declaration: declareFunction,
      method_elem: declareFunction,
      type_spec: declareType,
      type_alias: declareType,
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
      keyed_element: (node, out) => {
        const key = childOf(childOf(node, 0), 0);
        if (key?.type === "identifier") out.refer(key, [UNKNOWN, key.text]);
      },
    },
  },
};
