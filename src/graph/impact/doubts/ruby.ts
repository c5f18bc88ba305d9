// Finds reasons why a Ruby call that does not fit its method, or whose target is removed, may work all the same.

import { posix } from "node:path";
import type { ChangeGraph } from "../../change-graph.ts";
import { CONSTRUCTOR } from "../../facts.ts";
import { Resolver } from "../../resolver.ts";
import { type Callee, findMismatch, mayTake } from "../../signature.ts";
import type { CodeSymbol, SourceFile, Use } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import type { Workspace } from "../../workspace.ts";
import { linesMentioning } from "../change-index.ts";
import { textOf } from "./lines.ts";
import { isRetired } from "./retirement.ts";
import { doubtAboutRubyHeir } from "./ruby-heirs.ts";

/** Matches the first number of the version in `.ruby-version`, a `Gemfile` or a gemspec. */
const RUBY_VERSION = /^(?:ruby-)?(\d+)\.|(?:^ruby[ (]|required_ruby_version\b)[^\d\n]*(\d+)/m;

/** Returns why a call that does not fit `now` may work. `old` is what it reached before the change. */
export async function doubtAboutRubyCall(
  head: Workspace,
  use: Use,
  now: Callee,
  old?: Callee,
): Promise<string | undefined> {
  const [method] = now.overloads;
  if (!method?.file.language.reopensTypes) return undefined;
  if (await isCalledOnClass(head, use, method))
    return "a library may give the class its own method";
  if (await mayBePrepended(head, use, method)) return "a prepended module may take the call";
  return doubtAboutRuby2(head, use, now, old);
}

/** Whether an object's method seems to be called on its class. Only a mailer is known to pass such a call on. */
async function isCalledOnClass(head: Workspace, use: Use, method: CodeSymbol): Promise<boolean> {
  const { name, container, static: isStatic } = method.definition;
  const isMailer = /mail|notifi/i.test(`${method.file.path} ${container.at(-1)}`);
  if (isStatic !== false || name === CONSTRUCTOR || isMailer) return false;
  const value = await Resolver.resolve(head, use);
  return value.kind === "symbols" && value.viaType === true;
}

/** Whether the method's file prepends a module, and some other method of the name may be that module's. */
async function mayBePrepended(head: Workspace, use: Use, method: CodeSymbol): Promise<boolean> {
  const { name } = method.definition;
  if (!/^\s*prepend[ (]+[A-Z:]/m.test(method.file.text)) return false;
  if (name === CONSTRUCTOR) return true;
  return (await findNamesakes(head, name, "ruby")).some((other) => mayTake(other, use));
}

/** Returns a doubt if the call fits in Ruby 2, which takes a last hash for keywords, and keywords for a last hash. */
async function doubtAboutRuby2(
  head: Workspace,
  { file: { language, path }, reference }: Use,
  now: Callee,
  old?: Callee,
): Promise<string | undefined> {
  const { arguments: given } = reference;
  if (!given) return undefined;
  const parameters = now.overloads.flatMap(({ definition }) => definition.parameters ?? []);
  const keywords = parameters.filter(({ takes }) => takes === "keyword").map(({ name }) => name);
  const takesKeywords = parameters.some(({ takes }) => takes?.startsWith("keyword"));
  // An argument whose parameter has itself become a keyword is no hash of keywords.
  const last = old?.overloads[0]?.definition.parameters?.[given.count - 1];
  if (!takesKeywords || (last?.takes === "position" && keywords.includes(last.name)))
    return undefined;
  const inRuby2 =
    given.keywords.length > 0
      ? { ...given, count: given.count + 1, keywords: [] }
      : { ...given, count: given.count - 1, keywords };
  const fits = inRuby2.count >= 0 && !findMismatch(now, inRuby2, language);
  return fits && !(await requiresRuby3(head, path))
    ? "Ruby 2 makes no difference between a last hash and keywords"
    : undefined;
}

/** Returns why a removed method or class may be defined elsewhere too. */
export async function doubtAboutRubyRemoval(
  graph: ChangeGraph,
  was: CodeSymbol,
  searched: readonly SourceFile[],
): Promise<string | undefined> {
  const { file, definition } = was;
  const { kind, name, supertypes = [] } = definition;
  if (!file.language.reopensTypes) return undefined;
  if (requiresNamesakeFile(graph, file.path))
    return "it may have moved to a library's file of the same name";
  if (kind === "function")
    return /^[^#"'\n]*\bsuper\b/m.test(textOf(was))
      ? "it called an inherited method of that name"
      : doubtAboutRubyHeir(graph, was, searched);
  const hasOwnFile = posix.basename(file.path, ".rb").replaceAll("_", "") === name.toLowerCase();
  const isDefinedHere =
    kind !== "class" ||
    supertypes.length > 0 ||
    hasOwnFile ||
    isInOwnGem(graph, was) ||
    textOf(was).includes("def initialize");
  return isDefinedHere || (await isRetired(graph, was))
    ? undefined
    : "it may only have reopened a library's class";
}

/** Whether a class is in the namespace after which the repository's own gem is named. */
function isInOwnGem({ head }: ChangeGraph, { definition }: CodeSymbol): boolean {
  const plain = (name = ""): string => name.replace(/[_-]/g, "").toLowerCase();
  const gems = head.memo("own gems", () =>
    head.inFolder(".").filter((path) => path.endsWith(".gemspec")),
  );
  return gems.some((path) => plain(path) === `${plain(definition.container[0])}.gemspec`);
}

/** Whether the change requires a file that has this one's name, and is not in the repository. */
function requiresNamesakeFile(graph: ChangeGraph, path: string): boolean {
  const stem = posix.basename(path, ".rb");
  const own = graph.head.named(`${stem}.rb`);
  return linesMentioning(graph, "RIGHT", stem).some(({ row }) => {
    const [, required = ""] = /^\s*require[( ]["']([\w/-]+)["']/.exec(row.text) ?? [];
    const isOwn = own.some((other) => `/${other}`.endsWith(`/${required}.rb`));
    return posix.basename(required) === stem && !isOwn;
  });
}

async function requiresRuby3(head: Workspace, path: string): Promise<boolean> {
  const gemspecs = head.inFolder(".").filter((other) => other.endsWith(".gemspec"));
  const paths = [...gemspecs, head.above(path, "Gemfile"), head.above(path, ".ruby-version")];
  for (const other of paths) {
    const [, plain, declared] = RUBY_VERSION.exec((other && (await head.text(other))) ?? "") ?? [];
    if (plain ?? declared) return Number(plain ?? declared) >= 3;
  }
  return false;
}
