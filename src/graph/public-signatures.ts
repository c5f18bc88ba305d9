import { isSource, isTest } from "../core/file-kinds.ts";
import type { GraphResources } from "../core/graph-resources.ts";
import { extensionOf } from "../core/paths.ts";
import { squash } from "../core/quote-search.ts";
import { digest } from "../core/reviewed.ts";
import { splitLines } from "../core/text.ts";
import type { Definition } from "./facts.ts";
import { qualifiedName } from "./facts.ts";
import { LANGUAGES } from "./languages/all.ts";
import { SourceFile } from "./source-file.ts";

const PRIVATE = /^\s*(?:\w+\s+)*?(?:private|fileprivate)\b|^\s*defp\s/;
const DECLARATION =
  /^\s*(?:\w+\s+)*?(?:def|fn|fun|func|function|sub|class|interface|struct|trait|protocol|object)\s+([\w.]+)/;

/** Languages in which privacy is not a keyword beside the name. */
const IS_PRIVATE: Record<string, (name: string, lead: string, above: string[]) => boolean> = {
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

/** The name of a public declaration whose signature an edit changes or removes, if there is one. */
export async function changedPublicSignature(
  path: string,
  before: string,
  after: string,
  resources: GraphResources,
): Promise<string | undefined> {
  if (isTest(path)) return undefined;
  const language = LANGUAGES.find(({ extensions }) => extensions.includes(extensionOf(path)));
  if (!language) return isSource(path) ? changedDeclarationLine(before, after) : undefined;
  const [old = [], now = []] = await Promise.all(
    [before, after].map(async (marked) => {
      const text = marked.replace(/^\uFEFF/, "");
      const lines = splitLines(text);
      const symbols = await new SourceFile(
        path,
        language,
        text,
        digest(18, text),
        resources,
      ).symbols();
      return symbols
        .map(({ definition }) => definition)
        .filter((definition) => isPublic(path, definition, lines));
    }),
  );
  const signatureOf = (definition: Definition): string =>
    JSON.stringify([
      qualifiedName(definition),
      definition.kind,
      definition.shape,
      definition.supertypes,
    ]);
  const [had, has] = [new Set(old.map(signatureOf)), new Set(now.map(signatureOf))];
  const names = new Set(old.map(qualifiedName));
  // Every implementation would have to follow a new abstract member.
  const demanded = now.find(
    (definition) =>
      definition.abstract &&
      !had.has(signatureOf(definition)) &&
      names.has(definition.container.join(".")),
  );
  const changed = old.find((definition) => !has.has(signatureOf(definition))) ?? demanded;
  return changed && qualifiedName(changed);
}

function isPublic(path: string, definition: Definition, lines: readonly string[]): boolean {
  const { scope, seen, kind, name, container, setOnSelf } = definition;
  if (scope || setOnSelf || seen === "inside" || container.some((outer) => outer.startsWith("<")))
    return false;
  // Most imports can be imported in turn, but nobody means them to be.
  if (
    kind === "extension" ||
    (kind === "import" && seen !== "outside" && !path.endsWith("__init__.py"))
  )
    return false;
  const line = lines[definition.nameLine - 1] ?? "";
  const at = line.search(new RegExp(`\\b${name.replace(/\W/g, ".")}\\b`));
  // The words before the name, back to the last declaration on its line.
  const lead = at < 0 ? line : line.slice(0, at).replace(/.*[;{}]/, "");
  return (
    !name.startsWith("#") &&
    !PRIVATE.test(lead) &&
    !IS_PRIVATE[extensionOf(path)]?.(name, lead, lines.slice(0, definition.nameLine))
  );
}

/** For a language that the graph cannot read. */
function changedDeclarationLine(before: string, after: string): string | undefined {
  const kept = new Set(splitLines(after).map(squash));
  const lost = splitLines(before).find(
    (line) => DECLARATION.test(line) && !PRIVATE.test(line) && !kept.has(squash(line)),
  );
  return DECLARATION.exec(lost ?? "")?.[1];
}
