// Describes Ruby to the graph.

import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  CONSTRUCTOR,
  DYNAMIC,
  INSTANCE,
  NOTHING,
  type Parameter,
  type Path,
  SELF,
  SELF_TYPE,
  SUPER,
  UNKNOWN,
} from "../facts.ts";
import { fileModule, type Language, type LookupOrigin, type Module, words } from "../language.ts";
import { childOf, childrenOf } from "../nodes.ts";
import type { Workspace } from "../workspace.ts";
import { enclosingNamespaces, NAME_PATTERN, namespace } from "./namespaces.ts";
import { declareAssignment, declareOperatorAssignment } from "./ruby-assignments.ts";
import {
  declareExampleHelper,
  describedClassAt,
  isDescribedClass,
  isImpliedSubject,
} from "./ruby-specs.ts";
import { declareMixins, declareType, isInClass, isInConstructor, isStatic } from "./ruby-types.ts";
import { isRubyGlobal, rubyBaseLacks } from "./standard-names.ts";

/** Matches the calls whose block is the body of a new class, and no part of the class around it. */
const MAKES_CLASS = /^((Struct|Class)\.new|Data\.define)$/;

const TAKES: Record<string, Parameter["takes"]> = {
  splat_parameter: "rest",
  hash_splat_parameter: "keywords",
  keyword_parameter: "keyword",
};

const MAX_REOPENINGS = 8;

/**
 * Finds the files that open a class or module. If there are many, it serves as a namespace, and its
 * own code is in the file named after it.
 */
function filesDeclaring(name: string, workspace: Workspace): Promise<readonly string[]> {
  return workspace.memo(`ruby ${name}`, async () => {
    const files = await workspace.filesDeclaring(
      name,
      `^ *(class|module) +(${NAME_PATTERN}::)*${NAME_PATTERN}`,
      "ruby",
    );
    if (files.length <= MAX_REOPENINGS) return files;
    const own = files.filter(
      (path) => posix.basename(path, ".rb").replaceAll("_", "") === name.toLowerCase(),
    );
    return [...new Set([...own, ...files.slice(0, 1)])];
  });
}

function declareParameters(list: Node | undefined, out: Collector): Parameter[] | undefined {
  const items = childrenOf(list);
  for (const item of items) out.bind(childOf(item, "name") ?? item, ["identifier"]);
  if (items.some(({ type }) => type === "forward_parameter")) return undefined;
  return items
    .filter(({ type }) => type !== "block_parameter")
    .map((item) => ({
      name: (childOf(item, "name") ?? item).text,
      optional: childOf(item, "value") !== undefined,
      takes: TAKES[item.type] ?? "position",
    }));
}

function bindPattern(node: Node, out: Collector): void {
  out.bind(childOf(node, "pattern"), ["identifier", "hash_key_symbol"]);
}

function declareMethod(node: Node, out: Collector): void {
  const name = childOf(node, "name");
  out.take(name);
  out.take(childOf(name, 0));
  out.define(node, name?.text === "initialize" ? CONSTRUCTOR : name, "function", {
    parameters: declareParameters(childOf(node, "parameters"), out),
    static: isStatic(node),
    value: createdBy(node, out),
  });
}

/** Returns the object that a method gives, if it ends in creating or keeping one and has no `return`. */
function createdBy(method: Node, out: Collector): Path | undefined {
  const body = childOf(method, "body");
  const last = body?.type === "body_statement" ? childOf(body, -1) : body;
  const result = last?.type === "operator_assignment" ? childOf(last, "right") : last;
  if (!result || /\breturn\b/.test(body?.text ?? "")) return undefined;
  const called = childOf(result, "receiver") ? undefined : (childOf(result, "method") ?? result);
  if (called?.text === "new" && isStatic(method)) return [SELF_TYPE, INSTANCE];
  const path = out.pathOf(result);
  return path.at(-1) === INSTANCE ? path : undefined;
}

function declareCall(node: Node, out: Collector): void {
  const method = childOf(node, "method")?.text ?? "";
  const [receiver, list] = [childOf(node, "receiver"), childOf(node, "arguments")];
  const given = childrenOf(list);
  const [first] = given;
  declareMixins(node, method, given, out);
  if (receiver && method === "new") out.noteCreation(receiver, list);
  // It stands for a class, and so is no call of its own.
  if (receiver && isDescribedClass(receiver, out)) out.refer(receiver, out.pathOf(receiver));
  const makesClass =
    receiver?.type === "constant" && MAKES_CLASS.test(`${receiver.text}.${method}`);
  const body = makesClass ? childOf(node, "block") : undefined;
  if (body) out.define(body, `<class at ${body.startIndex}>`, "class", { open: DYNAMIC });
  if (receiver) return;
  declareExampleHelper(node, method, first, out);
  if (method === "super" && list && isInConstructor(node)) out.callConstructor(node, SUPER, list);
  if (/^(class_methods|included)$/.test(method)) out.notScope(childOf(node, "block"));
  if (method === "delegate_missing_to") out.define(node, "method_missing", "variable");
  if (method === "require_relative" && /^["'][\w./-]+["']$/.test(first?.text ?? "")) {
    out.import(node, undefined, [`@${first?.text.slice(1, -1)}`]);
  }
  for (const symbol of /^(attr_|def_|define_|delegate|alias_method)/.test(method) ? given : []) {
    const name = symbol.text.slice(1);
    const value = method.startsWith("attr_") ? [SELF, `@${name}`] : undefined;
    if (symbol.type === "simple_symbol") out.define(symbol, name, "variable", { value });
  }
}

async function importModule(
  specifier: string,
  { workspace, path }: LookupOrigin,
): Promise<Module | "missing"> {
  if (specifier === "") return namespace([], (name) => filesDeclaring(name, workspace));
  const file = posix.join(posix.dirname(path), specifier.replace(/(\.rb)?$/, ".rb"));
  return workspace.has(file) ? fileModule(file) : "missing";
}

/** Whether a line requires a file of the repository, whose definitions are in plain sight. */
function requiresOwnFile(line: string, workspace: Workspace): boolean {
  const [, required] = /^\s*require[( ]["']([\w/-]+)["']/.exec(line) ?? [];
  const isRequired = (path: string): boolean => `/${path}`.endsWith(`/lib/${required}.rb`);
  return workspace.named(`${posix.basename(required ?? "")}.rb`).some(isRequired);
}

export const ruby: Language = {
  family: "ruby",
  grammar: "ruby",
  extensions: ["rb", "rake"],
  importModule,
  placeOfImport: async (specifier, { path }) => posix.join(posix.dirname(path), specifier),
  ambient: async ({ workspace }) =>
    enclosingNamespaces([], (name) => filesDeclaring(name, workspace)),
  filesDeclaringType: filesDeclaring,
  homeOf: () => "ruby",
  doubtAboutCall({ facts, reference: { path, offset, role } }, { definition }): string | undefined {
    const isInMethod = facts.definitions.some(
      ({ kind, span }) => kind === "function" && span[0] <= offset && offset < span[1],
    );
    // A class's body cannot call its objects' methods, so there the name is a library's.
    const isOutOfReach =
      path.length === 1 && !role && !isInMethod && definition.isMember && !definition.static;
    return definition.scope || isOutOfReach
      ? "the block that holds the call is run on another object"
      : undefined;
  },
  implicitSelf: true,
  hoists: true,
  dynamic: true,
  inheritsConstructors: true,
  keywordsAsMap: true,
  isGlobal: isRubyGlobal,
  standardBaseLacks: rubyBaseLacks,
  supplyingLines: [
    { line: /^require /, unless: requiresOwnFile },
    { line: /^(include|extend|using) |^\s*(define_(singleton_)?method|(class|module)_eval)\b/ },
    {
      line: /\.(send[( ]:)?(include|prepend|extend)[(, ]+[A-Z]/,
      gives: "members",
      everywhere: true,
    },
    { line: /^\s*(gem |\w+\.add_\w*dependency\b)/, gives: "names", everywhere: true },
  ],
  companions: words("c cc cpp rs java"),
  reopensTypes: true,
  statics: "separate",
  builtins:
    words(`class clone display dup each eql? format freeze hash inspect is_a? lambda load loop method name nil? open p
    print puts raise require respond_to? send sleep system tap test then to_a to_h to_s warn`),
  syntax: {
    names: ["identifier", "constant"],
    keywords: { self: SELF, nil: NOTHING },
    members: { call: ["receiver", "method"], scope_resolution: ["scope", "name"] },
    calls: { call: [null, "arguments"] },
    wrappers: { parenthesized_statements: -1 },
    scopes: ["block", "do_block", "lambda"],
    bareCalls: "identifier",
    argument(node): ReturnType<NonNullable<Language["syntax"]["argument"]>> {
      if (node.type === "block_argument") return "ignored";
      if (node.type !== "pair") return /splat|forward/.test(node.type) ? "spread" : undefined;
      const key = childOf(node, "key");
      return /symbol$/.test(key?.type ?? "")
        ? { keyword: key?.text.replace(":", "") ?? "" }
        : "spread";
    },
    pathOf(node, out): Path | undefined {
      if (node.type === "instance_variable") return [SELF, node.text];
      if (node.type === "scope_resolution" && !childOf(node, "scope"))
        return ["@", node.text.slice(2)];
      if (isDescribedClass(node, out)) return out.pathOf(describedClassAt(node));
      if (isImpliedSubject(node, out)) return out.instanceOf(describedClassAt(node));
      if (node.type !== "call") return undefined;
      const method = childOf(node, "method")?.text;
      if (method === "class" && childOf(node, "receiver")?.type === "self")
        return [isInClass(node) ? SELF_TYPE : UNKNOWN];
      return method === "new" ? [...out.pathOf(childOf(node, "receiver")), INSTANCE] : undefined;
    },
    declarations: {
      class: declareType,
      module: declareType,
      method: declareMethod,
      singleton_method: declareMethod,
      call: declareCall,
      alias: (node, out) => {
        out.define(node, childOf(node, "name")?.text.replace(":", ""), "variable");
        out.skip(node);
      },
      block_parameters: (node, out) => void declareParameters(node, out),
      lambda_parameters: (node, out) => void declareParameters(node, out),
      in_clause: bindPattern,
      match_pattern: bindPattern,
      test_pattern: bindPattern,
      exception_variable: (node, out) => {
        const [type, ...others] = childrenOf(childOf(node.parent, "exceptions"));
        const value = others.length === 0 ? out.instanceOf(type) : undefined;
        const name = childOf(node, 0);
        if (name?.type === "identifier") out.define(name, name, "variable", { value });
      },
      for: (node, out) => out.bind(childOf(node, "pattern")),
      operator_assignment: declareOperatorAssignment,
      assignment: declareAssignment,
    },
  },
};
