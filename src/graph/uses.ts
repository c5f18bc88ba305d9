// Searches the repository for the uses of a symbol, and for the definitions of a name.

import { posix } from "node:path";
import { isOneOf, unique } from "../core/collections.ts";
import { CONSTRUCTOR, type Definition, ownerName, referencedName } from "./facts.ts";
import type { Chunk } from "./language.ts";
import { Resolver } from "./resolver.ts";
import { type CodeSymbol, definitionsIn, type SourceFile, type Use } from "./source-file.ts";
import { symbolKey, type Value } from "./value.ts";
import { sharedFolderCount, type Workspace } from "./workspace.ts";

/** Matches a script's statement that has a type in it, or an object's literal that is read as one. */
const MAY_HOLD_MEMBERS =
  /\b(class|interface|namespace)\b|\b(const [\w$]+ =|return) (\(|Object\.freeze\()?\{|=> \(\{/;

const MAX_NAMESAKE_FILES = 200;

export interface FoundUse extends Use {
  /** False if only its name matches. */
  resolved: boolean;
}

export interface Uses {
  uses: FoundUse[];
  /** True if some files that mention the name were not read. */
  cut: boolean;
}

export interface SearchLimits {
  maxFiles: number;
  /** How many characters of code may be parsed. */
  maxCharacters: number;
  /** The result of one search for many names, from `searchTermsOf`. */
  mentions?: ReadonlyMap<string, string[]>;
}

/**
 * Returns the name by which code refers to a definition. A constructor goes by its class's name.
 */
export function nameInCode({ name, container }: Definition): string {
  return name === CONSTRUCTOR ? (container.at(-1) ?? name) : name;
}

/** Returns the word by which other files import this one. */
export function moduleWord(path: string): string {
  const stem = posix.basename(path).replace(/\..*/, "");
  const name = /(^|\/)(index\.[^/]+|mod\.rs|lib\.rs|__init__\.py)$|\.go$/.test(path)
    ? posix.basename(posix.dirname(path))
    : stem;
  return name.match(/\w+/g)?.at(-1) ?? name;
}

/**
 * Returns two words to search for. A file that uses the symbol holds the first, and very likely the
 * second.
 */
export function searchTermsOf({ definition, file }: CodeSymbol): [string, string] {
  const owner = definition.isMember ? ownerName(definition) : undefined;
  return [nameInCode(definition), owner ?? moduleWord(file.path)];
}

export async function findUses(
  workspace: Workspace,
  target: CodeSymbol,
  limits: SearchLimits,
): Promise<Uses> {
  const search = eachUse(workspace, target, limits);
  const uses: FoundUse[] = [];
  let next = await search.next();
  for (; !next.done; next = await search.next()) uses.push(next.value);
  return { uses, ...next.value };
}

/**
 * Yields the uses of one symbol, the likeliest files first. It follows imports that give the symbol
 * other names.
 */
export async function* eachUse(
  workspace: Workspace,
  target: CodeSymbol,
  limits: SearchLimits,
): AsyncGenerator<FoundUse, Pick<Uses, "cut">> {
  const { file: home, definition } = target;
  const [name, hint] = searchTermsOf(target);
  const key =
    definition.name === CONSTRUCTOR
      ? symbolKey(target).replace(`.${CONSTRUCTOR}`, "")
      : symbolKey(target);
  const isTarget = (value: Value): boolean =>
    value.kind === "symbols" && value.symbols.some((s) => symbolKey(s) === key);
  const isMember = definition.isMember && definition.name !== CONSTRUCTOR;

  async function filesWith(word: string, near: string): Promise<string[]> {
    const known = limits.mentions?.has(word) ? limits.mentions : undefined;
    const mentions = known ?? (await workspace.filesMentioning([word, near], home.language.family));
    const likely = new Set([home.path, ...(mentions.get(near) ?? [])]);
    const rank = (path: string): number =>
      (likely.has(path) ? 1000 : 0) + sharedFolderCount(path, home.path);
    return unique([home.path, ...(mentions.get(word) ?? [])])
      .map((path) => ({ path, rank: rank(path) }))
      .sort((a, b) => b.rank - a.rank)
      .map(({ path }) => path);
  }

  const queue = (definition.scope ? [home.path] : await filesWith(name, hint)).map((path) => ({
    path,
    name,
  }));
  const visited = new Set<string>();
  let [filesLeft, codeLeft] = [limits.maxFiles, limits.maxCharacters];
  for (let next = queue.shift(); next; next = queue.shift()) {
    const file = visited.has(`${next.path}\0${next.name}`)
      ? undefined
      : await workspace.file(next.path);
    visited.add(`${next.path}\0${next.name}`);
    if (file?.language.family !== home.language.family) continue;
    if (filesLeft-- <= 0 || codeLeft <= 0) return { cut: true };

    const chunks = await chunksToRead(workspace, file, next.name, isMember ? undefined : isTarget);
    for (const chunk of chunks) {
      codeLeft -= chunk.code.length;
      for (const use of await file.uses([chunk])) {
        if (referencedName(use.reference) !== next.name) continue;
        const value = await Resolver.resolve(workspace, use);
        if (isTarget(value)) yield { ...use, resolved: true };
        else if (next.name === name && mayBe(value, use, isMember) && !namesOtherType(use, target))
          yield { ...use, resolved: false };
      }
    }
    for (const alias of await aliasesIn(workspace, file, chunks, next.name, isTarget)) {
      if (alias.seen !== "outside") queue.unshift({ path: file.path, name: alias.name });
      if (alias.seen === "inside" || alias.scope) continue;
      const word = moduleWord(file.path);
      const importers = await filesWith(alias.name === "default" ? word : alias.name, word);
      queue.push(...importers.map((path) => ({ path, name: alias.name })));
    }
  }
  return { cut: false };
}

/**
 * Whether a use that does not resolve to the target may still mean it. A method may be reached
 * through an unknown receiver, or through the interface that it fulfils.
 */
function mayBe(value: Value, { reference }: Use, isMember: boolean): boolean {
  if (value.kind === "symbols")
    return isMember && value.symbols.some(({ definition }) => definition.abstract);
  if (value.kind === "missing") return value.open > 0;
  return (
    value.kind === "unknown" &&
    (isMember
      ? reference.path.length > 1
      : reference.path.length === 1 || reference.role === "import")
  );
}

/**
 * Whether a use such as `Vec::new` names another type than the target's. Rust has no inheritance,
 * so a type's own function that takes no `self` is reached only through that type.
 */
function namesOtherType({ reference }: Use, { file, definition }: CodeSymbol): boolean {
  const type = reference.path.at(-2) ?? "";
  const isOwn = definition.takesSelf === false && !definition.overrides && !definition.abstract;
  return (
    file.language.family === "rust" &&
    isOwn &&
    /^[A-Z]\w/.test(type) &&
    type !== definition.container.at(-1)
  );
}

async function aliasesIn(
  workspace: Workspace,
  file: SourceFile,
  chunks: Chunk[],
  name: string,
  isTarget: (value: Value) => boolean,
): Promise<Definition[]> {
  const aliases: Definition[] = [];
  for (const symbol of await file.symbols(chunks)) {
    const { kind, value, name: alias } = symbol.definition;
    if (kind !== "import" || value?.at(-1) !== name || alias === name) continue;
    if (isTarget(await new Resolver(workspace).follow(symbol))) aliases.push(symbol.definition);
  }
  return aliases;
}

/**
 * Chooses the chunks of a file that may use the name. For a top-level name, a file's imports alone
 * tell what `name` and `module.name` mean in it. Only the declarations that hold such a use are
 * parsed, which keeps a name like `map` quick.
 */
async function chunksToRead(
  workspace: Workspace,
  file: SourceFile,
  name: string,
  isTarget: ((value: Value) => boolean) | undefined,
): Promise<Chunk[]> {
  if (name === "default")
    return file.chunks.filter(({ code }) => /^\s*import\b|\bdefault\b/.test(code));
  const chunks = file.chunksMentioning(name);
  if (!isTarget || file.chunks.length === 1) return chunks;

  const top = {
    file,
    facts: { definitions: [], references: [], errors: [], open: 0 as const },
    offset: 0,
  };
  const meanings = new Map<string, boolean>();
  const written = new RegExp(
    `(?=[\\w$])(?<![\\w$])(?<![^.]\\.\\s*)(?:[\\w$]+\\s*\\??\\.\\s*)*${name.replaceAll("$", "\\$")}(?![\\w$])`,
    "g",
  );
  const worthwhile: Chunk[] = [];
  for (const chunk of chunks) {
    let isWorthwhile = /\b(import|require|namespace)\b|^\s*export (type )?\{/.test(chunk.code);
    for (const [text] of isWorthwhile ? [] : chunk.code.matchAll(written)) {
      if (!meanings.has(text))
        meanings.set(
          text,
          isTarget(await new Resolver(workspace).evaluate(text.split(/[\s?.]+/), top)),
        );
      isWorthwhile ||= meanings.get(text) === true;
    }
    if (isWorthwhile) worthwhile.push(chunk);
  }
  return worthwhile;
}

/**
 * Finds the definitions of a name in a family of languages. Of a name that very many files mention,
 * it finds only those in the first.
 */
export function findNamesakes(
  workspace: Workspace,
  name: string,
  family: string,
): Promise<readonly CodeSymbol[]> {
  return workspace.memo(`namesakes ${family} ${name}`, async () => {
    const paths = await workspace.filesWith(name, family);
    return definitionsNamed(workspace, name, paths.slice(0, MAX_NAMESAKE_FILES));
  });
}

/** Finds the definitions of a name in some files, without imports and locals. */
export async function definitionsNamed(
  workspace: Workspace,
  name: string,
  paths: readonly string[],
): Promise<CodeSymbol[]> {
  const found: CodeSymbol[] = [];
  for (const path of paths) {
    const file = await workspace.file(path);
    for (const chunk of file?.chunksMentioning(name) ?? []) {
      // Most chunks of a function hold no other definition that is seen from outside.
      const isOpaque =
        chunk.declares && chunk.declares !== name && !MAY_HOLD_MEMBERS.test(chunk.code);
      const facts = file && !isOpaque ? await file.factsOf(chunk) : undefined;
      for (const definition of facts ? definitionsIn(facts, name) : []) {
        const isReal = !definition.scope && !isOneOf(definition.kind, ["import", "extension"]);
        if (file && facts && isReal) found.push({ file, facts, definition });
      }
    }
  }
  return found;
}
