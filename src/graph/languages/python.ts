import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import { foldersAbove } from "../../core/paths.ts";
import type { Collector } from "../collector.ts";
import {
  CONSTRUCTOR,
  DYNAMIC,
  NOTHING,
  type Parameter,
  type Path,
  SELF,
  SELF_TYPE,
  SUPER,
  UNSEEN,
  WILDCARD,
} from "../facts.ts";
import { type Language, type Module, type Origin, words } from "../language.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";
import type { Workspace } from "../workspace.ts";

/** Decorators that are known to leave a signature, or a class's members, as written. */
const PLAIN_DECORATOR =
  /^@(\w+\.)?(staticmethod|classmethod|abstractmethod|override|final|lru_cache|cache|contextmanager|runtime_checkable)\b/;
const DYNAMIC_MODULE =
  /^def __getattr__|\b(globals|locals|vars)\(\)(\.update|\[.*\] =)|sys\.modules\[__name__\]|^\s*exec\(/m;

function decoratorsOf(node: Node): string[] {
  const wrapper = node.parent?.type === "decorated_definition" ? node.parent : undefined;
  return childrenOf(wrapper).flatMap((child) => (child.type === "decorator" ? child.text : []));
}

function classAround(node: Node): Node | undefined {
  const block = (node.parent?.type === "decorated_definition" ? node.parent : node).parent;
  return block?.parent?.type === "class_definition" ? block.parent : undefined;
}

function declareFunction(node: Node, out: Collector): void {
  const decorators = decoratorsOf(node);
  const has = (name: string): boolean => decorators.some((text) => text.includes(name));
  const owner = classAround(node);
  const isBound = owner !== undefined && !has("staticmethod");
  const parameters = declareParameters(
    childOf(node, "parameters"),
    out,
    isBound ? [has("classmethod") ? SELF_TYPE : SELF] : undefined,
  );
  const name = childOf(node, "name");
  const isProtocol = /\bProtocol\b/.test(childOf(owner, "superclasses")?.text ?? "");
  const isStub = childrenOf(childOf(node, "body")).every(({ text }) =>
    /^(\.\.\.$|pass$|["'])/.test(text),
  );
  out.take(name);
  out.define(
    node,
    owner && name?.text === "__init__" ? CONSTRUCTOR : name,
    has("property") ? "variable" : "function",
    {
      parameters: decorators.every((text) => PLAIN_DECORATOR.test(text)) ? parameters : undefined,
      value: out.instanceOf(childOf(node, "return_type")),
      abstract: has("abstract") || (isProtocol && isStub),
      takesSelf: isBound && !has("classmethod"),
    },
  );
}

function declareParameters(list: Node | undefined, out: Collector, receiver?: Path): Parameter[] {
  const parameters: Parameter[] = [];
  let takes: Parameter["takes"];
  for (const [index, item] of childrenOf(list).entries()) {
    const name = item.descendantsOfType("identifier")[0];
    const stars = /^\**/.exec(item.text)?.[0].length;
    const isReceiver = index === 0 && receiver !== undefined && !stars;
    out.define(item, name, "variable", {
      value: isReceiver ? receiver : stars ? undefined : out.instanceOf(childOf(item, "type")),
    });
    if (item.type === "positional_separator")
      for (const earlier of parameters) earlier.takes = "position";
    if (name && !isReceiver) {
      const optional = childOf(item, "value") !== undefined;
      parameters.push({
        name: name.text,
        optional,
        takes: stars === 2 ? "keywords" : stars ? "rest" : takes,
      });
    }
    if (stars === 1) takes = "keyword";
  }
  return parameters;
}

function declareClass(node: Node, out: Collector): void {
  const head = childOf(node, "superclasses");
  const bases = childrenOf(head).filter(({ type }) => type !== "keyword_argument");
  const isDynamic =
    /metaclass=(?!(abc\.)?ABCMeta)/.test(head?.text ?? "") ||
    /setattr\((self|cls)\b|__dict__|def __new__/.test(node.text);
  const isDecorated = decoratorsOf(node).some((text) => !PLAIN_DECORATOR.test(text));
  out.define(
    node,
    childOf(node, "name"),
    /\bProtocol\b/.test(head?.text ?? "") ? "interface" : "class",
    {
      supertypes: bases.map((base) => ({ path: out.pathOf(base) })),
      abstract: /\bABC(Meta)?\b/.test(head?.text ?? ""),
      open: isDynamic ? DYNAMIC : isDecorated ? UNSEEN : undefined,
    },
  );
}

function declareAssignment(node: Node, out: Collector): void {
  const left = childOf(node, "left");
  const value = out.instanceOf(childOf(node, "type")) ?? out.pathOf(childOf(node, "right"));
  if (left?.type === "identifier") {
    out.define(node, left, "variable", { value });
  } else if (
    left?.type === "attribute" &&
    /^(self|cls)$/.test(childOf(left, "object")?.text ?? "")
  ) {
    out.define(node, childOf(left, "attribute"), "variable", { value, setOnSelf: true });
  } else if (left && /pattern/.test(left.type)) {
    for (const target of childrenOf(left))
      if (!/attribute|subscript/.test(target.type)) out.bind(target);
  }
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

function moduleAt(workspace: Workspace, stem: string): Module | undefined {
  const found = [`${stem}/__init__.py`, `${stem}.py`, `${stem}.pyi`]
    .map(posix.normalize)
    .find((path) => workspace.has(path));
  const isFolder = stem === "." || workspace.folders.has(`${stem}/`);
  if (!found && !isFolder) return undefined;
  return {
    files: () => (found ? [found] : []),
    container: [],
    // A folder without `__init__.py` can be continued by any installed package.
    open: found ? undefined : UNSEEN,
    child: (name) => (isFolder ? moduleAt(workspace, posix.join(stem, name)) : undefined),
  };
}

/** The folders that absolute imports may start from: those above the file, and each project's own. */
function rootsFor({ workspace, path }: Origin): string[] {
  const projects = workspace.memo("python projects", () =>
    ["pyproject.toml", "setup.py", "setup.cfg"].flatMap((name) =>
      workspace.named(name).map((file) => file.slice(0, -name.length)),
    ),
  );
  const above = foldersAbove(path)
    .reverse()
    .filter((folder) => folder === "" || !workspace.has(`${folder}__init__.py`));
  return [...above, ...projects].flatMap((folder) => [folder, `${folder}src/`]);
}

async function importModule(
  specifier: string,
  origin: Origin,
): Promise<Module | "missing" | undefined> {
  const { workspace, path } = origin;
  const [, dots = "", dotted = ""] = /^(\.*)(.*)$/.exec(specifier) ?? [];
  const rest = dotted.replaceAll(".", "/");
  if (dots)
    return (
      moduleAt(
        workspace,
        posix
          .join(posix.dirname(path), "../".repeat(dots.length - 1), rest)
          .replace(/(?<=.)\/$/, ""),
      ) ?? "missing"
    );
  const [top] = dotted.split(".");
  const roots = rootsFor(origin);
  const isFile = (root: string): boolean =>
    ["/__init__.py", ".py"].some((end) => workspace.has(root + rest + end));
  const root =
    roots.find(isFile) ?? roots.find((folder) => workspace.has(`${folder}${top}/__init__.py`));
  const module = root === undefined ? undefined : moduleAt(workspace, root + rest);
  // Which of two such modules is meant depends on how the program is started.
  if (module && new Set(roots.filter(isFile)).size > 1) return { ...module, open: DYNAMIC };
  if (root !== undefined) return module ?? "missing";
  // A mere folder that shares a library's name is not that library, unless it holds the module.
  const folder = roots.find((candidate) =>
    workspace.inFolder(candidate + rest).some((file) => file.endsWith(".py")),
  );
  if (folder !== undefined) return moduleAt(workspace, folder + rest);
  return rest.includes("/") &&
    roots.some((candidate) => workspace.folders.has(`${candidate}${posix.dirname(rest)}/`))
    ? "missing"
    : undefined;
}

export const python: Language = {
  family: "python",
  grammar: "python",
  extensions: ["py", "pyi"],
  importModule,
  hoists: true,
  dynamic: true,
  builtins:
    words(`abs all any bool bytes callable compile dict dir enumerate filter float format getattr hasattr hash
    help id input int isinstance iter len list map max min next object open print range repr reversed round set
    sorted str sum super tuple type vars zip Exception TimeoutError ConnectionError __file__ __name__ __path__
    __doc__ __class__ __dict__ __eq__ __hash__ __repr__ __str__`),
  syntax: {
    names: ["identifier"],
    constructorName: "__init__",
    keywords: { none: NOTHING },
    members: { attribute: ["object", "attribute"] },
    calls: { call: ["function", "arguments"] },
    wrappers: { type: 0, await: 0, parenthesized_expression: 0, generic_type: 0 },
    pointers: ["Optional"],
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
    pathOf(node, out): Path | undefined {
      if (node.type === "call" && childOf(node, "function")?.text === "super") return [SUPER];
      const isGenericBase =
        node.type === "subscript" && node.parent?.parent?.type === "class_definition";
      if (isGenericBase) return out.pathOf(childOf(node, "value"));
      if (node.type === "binary_operator" && childOf(node, "right")?.type === "none")
        return out.pathOf(childOf(node, "left"));
      return node.type === "string" && node.parent?.type === "type"
        ? node.text.slice(1, -1).split(".")
        : undefined;
    },
    declarations: {
      module: (_, out) => {
        if (DYNAMIC_MODULE.test(out.code)) out.markOpen(DYNAMIC);
      },
      import_statement: declareImports,
      import_from_statement: declareImports,
      function_definition: declareFunction,
      class_definition: declareClass,
      lambda: (node, out) => void declareParameters(childOf(node, "parameters"), out),
      assignment: declareAssignment,
      type_alias_statement: (node, out) =>
        void out.define(node, node.descendantsOfType("identifier")[0], "type", { open: DYNAMIC }),
      for_statement: (node, out) => out.bind(childOf(node, "left")),
      for_in_clause: (node, out) => out.bind(childOf(node, "left")),
      as_pattern: (node, out) => out.bind(childOf(node, "alias")),
      case_pattern: (node, out) => {
        for (const name of node.descendantsOfType("dotted_name"))
          if (/^[a-z_]\w*$/.test(name.text)) out.bind(name);
      },
      named_expression: (node, out) => out.bind(childOf(node, "name")),
      keyword_argument: (node, out) => out.take(childOf(node, "name")),
      global_statement: (node, out) => out.skip(node),
    },
  },
};
