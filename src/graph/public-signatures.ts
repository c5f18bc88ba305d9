// Tells whether an edit changes the public interface of a file.

import { digest } from "../core/change/digest.ts";
import { isSource, isTest } from "../core/change/file-kinds.ts";
import { normalizeCode } from "../core/findings/quote-search.ts";
import type { GraphResources } from "../core/ports/graph-resources.ts";
import { extensionOf } from "../core/text/paths.ts";
import { splitLines } from "../core/text/text.ts";
import type { Definition } from "./facts.ts";
import { qualifiedName } from "./facts.ts";
import { LANGUAGES } from "./languages/all.ts";
import { SourceFile } from "./source-file.ts";

const PRIVATE = /^\s*(?:\w+\s+)*?(?:private|fileprivate)\b|^\s*defp\s/;
const DECLARATION =
  /^[ \t]*((?:\w+[ \t]+){0,6}?)(?:def|fn|fun|func|function|sub|class|interface|struct|trait|protocol|object)[ \t]+([\w.]+)(?:[^(\n]{0,200}\([^)]{0,2000}\))?[^\n{=]{0,300}/gm;
const FUNCTION_VALUE = /^[^(]*(?:=|default) ?(?:async ?)?(?:function\b[^(]*)?\([^{]*?(?=\{|=>)/;

/**
 * Tests of privacy by file extension, for the languages in which it is not a keyword beside the
 * name.
 */
const IS_PRIVATE: Record<
  string,
  (name: string, lead: string, above: readonly string[]) => boolean
> = {
  py: (name) => /^_(?!_.*__$)/.test(name),
  go: (name) => !/^\p{Lu}/u.test(name),
  // The members of a trait, of its implementations and of an enum are public without saying so.
  rs: (_, lead, above) => {
    const owner = /^\s/.test(lead)
      ? above.findLast((line) => /^(pub\S* )?(unsafe )?(impl|trait|enum|struct|mod)\b/.test(line))
      : "";
    return !/\bpub\s/.test(lead) && !/^pub (unsafe )?(trait|enum)\b|\sfor\s/.test(owner ?? "");
  },
  c: (_, lead) => /^static\b/.test(lead),
};

interface PublicDeclaration {
  name: string;
  signature: string;
  /** For an abstract member, the type whose implementations must all have it. */
  demandedOf?: string;
}

/**
 * Returns the name of a public declaration whose signature an edit changes or removes, if there is
 * one.
 */
export async function changedPublicSignature(
  path: string,
  before: string,
  after: string,
  resources: GraphResources,
): Promise<string | undefined> {
  if (isTest(path)) return undefined;
  const [old = [], now = []] = await Promise.all(
    [before, after].map((text) =>
      findPublicDeclarations(path, text.replace(/^\uFEFF/, ""), resources),
    ),
  );
  const isIn = (list: PublicDeclaration[], { name, signature }: PublicDeclaration): boolean =>
    list.some((other) => other.name === name && other.signature === signature);
  const isDemand = (item: PublicDeclaration): boolean =>
    !isIn(old, item) && old.some(({ name }) => name === item.demandedOf);
  return (
    old.find((item) => !isIn(now, item)) ?? now.find((item) => item.demandedOf && isDemand(item))
  )?.name;
}

async function findPublicDeclarations(
  path: string,
  text: string,
  resources: GraphResources,
): Promise<PublicDeclaration[]> {
  const language = LANGUAGES.find(({ extensions }) => extensions.includes(extensionOf(path)));
  if (!language) {
    const found = isSource(path) ? [...text.matchAll(DECLARATION)] : [];
    return found
      .filter(([, lead = ""]) => !PRIVATE.test(lead))
      .map(([whole, , name = ""]) => ({ name, signature: normalizeCode(whole) }));
  }
  return publicDeclarationsOf(new SourceFile(path, language, text, digest(18, text), resources));
}

/** The declarations that other files may rely on. Two signatures are equal if no user could tell them apart. */
export async function publicDeclarationsOf(source: SourceFile): Promise<PublicDeclaration[]> {
  const { path } = source;
  const lines = splitLines(source.text);
  const all = (await source.symbols()).map(({ definition }) => definition);
  // These names are exported apart from their declarations, as in `export { f }`.
  const exported = new Set(
    all.flatMap(({ kind, seen, value }) =>
      kind === "import" && seen === "outside" ? (value?.[0] ?? []) : [],
    ),
  );
  const hidden = new Set(
    all
      .filter(
        ({ seen, name, container }) =>
          seen === "inside" && container.length === 0 && !exported.has(name),
      )
      .map(({ name }) => name),
  );
  const isShown = ({ seen, name, container: [top] }: Definition): boolean =>
    top === undefined
      ? seen !== "inside" || exported.has(name)
      : seen !== "inside" && !hidden.has(top);
  return all
    .filter((definition) => isShown(definition) && isPublic(path, definition, lines))
    .map((definition) => ({
      name: qualifiedName(definition),
      signature: JSON.stringify([
        definition.kind,
        definition.supertypes,
        definition.shape ?? textOf(definition, lines),
      ]),
      demandedOf: definition.abstract ? definition.container.join(".") : undefined,
    }));
}

/**
 * Returns the text that counts as a signature. That is all of a type, and all of a variable or a
 * field but its value, unless that is a function.
 */
function textOf({ kind, lines: { start, end } }: Definition, lines: readonly string[]): string {
  if (kind !== "type" && kind !== "variable") return "";
  const text = lines
    .slice(start - 1, end)
    .join("\n")
    .replace(/\/\/.*|\/\*[\s\S]*?\*\/|\s#\s.*/g, "")
    .replace(/\s+/g, " ");
  return normalizeCode(
    kind === "type"
      ? text
      : (FUNCTION_VALUE.exec(text)?.[0] ?? text.replace(/(=|(?<=export default )).*/, "")),
  );
}

function isPublic(path: string, definition: Definition, lines: readonly string[]): boolean {
  const { scope, seen, kind, name, container, setOnSelf, nameLine } = definition;
  if (
    scope ||
    definition.isInFunction ||
    setOnSelf ||
    kind === "extension" ||
    container.some((outer) => outer.startsWith("<"))
  )
    return false;
  // An import is not public. Most can be imported in turn, but nobody means them to be.
  if (kind === "import" && seen !== "outside" && !path.endsWith("__init__.py")) return false;
  const line = lines[nameLine - 1] ?? "";
  const at = line.search(new RegExp(`\\b${name.replace(/\W/g, ".")}\\b`));
  // `lead` holds the words before the name, back to the last declaration on its line.
  const lead = at < 0 ? line : line.slice(0, at).replace(/.*[;{}]/, "");
  return (
    !name.startsWith("#") &&
    !PRIVATE.test(lead) &&
    !IS_PRIVATE[extensionOf(path)]?.(name, lead, lines.slice(0, nameLine))
  );
}
