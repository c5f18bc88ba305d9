// A source file, with the definitions and uses that are parsed from it.

import type { LineRange } from "../core/change/diff.ts";
import { countLeading, getOrCreate, groupBy } from "../core/collections.ts";
import type { GraphResources } from "../core/ports/graph-resources.ts";
import type { Definition, Facts, Reference } from "./facts.ts";
import type { Chunk, Language } from "./language.ts";
import { parseChunk } from "./parser.ts";

/** A definition, with where it was found. */
export interface CodeSymbol {
  file: SourceFile;
  facts: Facts;
  definition: Definition;
}

/** A reference, with where it was found. */
export interface Use {
  file: SourceFile;
  facts: Facts;
  reference: Reference;
}

const NAME_CHARACTER = /[\w$]/;
const indexes = new WeakMap<Facts, Map<string, Definition[]>>();

/** Whether `name` stands in the text as a whole word. */
export function mentions(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0 && name !== ""; at = text.indexOf(name, at + 1)) {
    const before = text.charAt(at - 1);
    // PHP declares a property as `$name`, and uses it as `name`.
    if (
      (before === "$" || !NAME_CHARACTER.test(before)) &&
      !NAME_CHARACTER.test(text.charAt(at + name.length))
    ) {
      return true;
    }
  }
  return false;
}

export function definitionsIn(facts: Facts, name: string): Definition[] {
  const index = indexes.get(facts) ?? groupBy(facts.definitions, (definition) => definition.name);
  indexes.set(facts, index);
  return index.get(name) ?? [];
}

/** Returns the chunks whose code is in none of the others. */
export function chunksNotIn(chunks: readonly Chunk[], others: readonly Chunk[]): Chunk[] {
  const known = new Set(others.map(({ code }) => code.trim()));
  return chunks.filter(({ code }) => !known.has(code.trim()));
}

/** One file, parsed a chunk at a time, and only as far as the questions about it need. */
export class SourceFile {
  private pieces?: Chunk[];
  private stored?: Promise<Record<number, Facts>>;
  private readonly parsed = new Map<Chunk, Promise<Facts>>();
  private readonly differing = new Map<SourceFile, Chunk[]>();
  private readonly named = new Map<string, Promise<CodeSymbol[]>>();

  constructor(
    readonly path: string,
    readonly language: Language,
    readonly text: string,
    private readonly blobId: string,
    private readonly resources: GraphResources,
  ) {}

  get chunks(): Chunk[] {
    this.pieces ??= this.language.split?.(this.text) ?? [
      { firstLine: 1, code: this.text, always: true },
    ];
    return this.pieces;
  }

  /** The chunks whose code is nowhere in another version of the file. */
  chunksNotIn(other: SourceFile | undefined): Chunk[] {
    if (!other) return this.chunks;
    return getOrCreate(this.differing, other, () => chunksNotIn(this.chunks, other.chunks));
  }

  chunksAt(ranges: readonly LineRange[]): Chunk[] {
    const { chunks } = this;
    const indexAt = (line: number): number =>
      countLeading(chunks, ({ firstLine }) => firstLine <= line) - 1;
    const wanted = new Set(
      ranges.flatMap(({ start, end }) =>
        chunks.slice(Math.max(0, indexAt(start)), indexAt(end) + 1),
      ),
    );
    return chunks.filter((chunk) => wanted.has(chunk));
  }

  factsOf(chunk: Chunk): Promise<Facts> {
    return getOrCreate(this.parsed, chunk, async () => {
      const key = `${this.blobId}-${this.language.extensions[0]}`;
      this.stored ??= this.resources
        .recall(key)
        .then((value) => (value ?? {}) as Record<number, Facts>);
      const stored = await this.stored;
      let facts = stored[chunk.firstLine];
      if (!facts) {
        facts = await parseChunk(this.language, chunk, this.resources);
        stored[chunk.firstLine] = facts;
        this.resources.keep(key, stored);
      }
      return facts;
    });
  }

  /** The facts of the chunks that have been parsed so far. */
  parsedFacts(): Promise<Facts[]> {
    return Promise.all(this.parsed.values());
  }

  async symbols(chunks: readonly Chunk[] = this.chunks): Promise<CodeSymbol[]> {
    const all = await Promise.all(chunks.map((chunk) => this.factsOf(chunk)));
    return all.flatMap((facts) =>
      facts.definitions.map((definition) => ({ file: this, facts, definition })),
    );
  }

  async uses(chunks: readonly Chunk[]): Promise<Use[]> {
    const all = await Promise.all(chunks.map((chunk) => this.factsOf(chunk)));
    return all.flatMap((facts) =>
      facts.references.map((reference) => ({ file: this, facts, reference })),
    );
  }

  chunksMentioning(name: string): Chunk[] {
    return mentions(this.text, name)
      ? this.chunks.filter((chunk) => mentions(chunk.code, name))
      : [];
  }

  /** The chunks that bear on any name. */
  get generalChunks(): Chunk[] {
    return this.chunks.filter((chunk) => chunk.always);
  }

  /**
   * Returns the definitions of this name that are not local, within the top-level declaration
   * `top`.
   */
  declared(name: string, top: string = name): Promise<CodeSymbol[]> {
    return getOrCreate(this.named, `${top}\0${name}`, async () => {
      const isImplied = /^(\W|default$|module\.exports$)/.test(name);
      if (!isImplied && !mentions(this.text, name)) return [];
      const likely = this.chunks.filter(
        (chunk) =>
          chunk.declares === top || chunk.always || (!chunk.declares && mentions(chunk.code, top)),
      );
      const found = await Promise.all(likely.map((chunk) => this.factsOf(chunk)));
      return found.flatMap((facts) =>
        definitionsIn(facts, name).flatMap((definition) =>
          definition.scope ? [] : { file: this, facts, definition },
        ),
      );
    });
  }
}
