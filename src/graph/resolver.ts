// Resolves a reference to the definitions that it means.

import { getOrCreate, groupBy } from "../core/collections.ts";
import { yieldToEventLoop } from "./event-loop.ts";
import {
  CALL,
  CLOSED,
  type Definition,
  type Facts,
  INSTANCE,
  ITEM,
  isType,
  LAMBDA_PARAMETER,
  LAMBDA_SELF,
  LIST,
  MAP,
  NOTHING,
  PAYLOAD,
  type Path,
  SELF,
  SELF_TYPE,
  SUPER,
  UNKNOWN,
} from "./facts.ts";
import type { LookupOrigin, Module } from "./language.ts";
import { memberOfCollection } from "./lookup/collection.ts";
import { exportOf, wholeExportOf } from "./lookup/exports.ts";
import { throughExtension } from "./lookup/extension.ts";
import { memberOfHolder } from "./lookup/holder.ts";
import { mayBeOverwritten } from "./lookup/overwritten.ts";
import { throughOwnObject } from "./lookup/own-object.ts";
import { isStaticAt, lookUpName, selfAt } from "./lookup/scope.ts";
import { inheritedMember } from "./lookup/type.ts";
import type { CodeSymbol, Use } from "./source-file.ts";
import {
  enclosingDefinitions,
  type FilePosition,
  NOT_KNOWN,
  positionOf,
  type UsedAs,
  type Value,
} from "./value.ts";
import type { Workspace } from "./workspace.ts";

const MAX_DEPTH = 24;
const MAX_STEPS = 3000;

/** The steps, other than calls, that are no names of members. */
const OPERATIONS = [INSTANCE, ITEM, LAMBDA_SELF, LAMBDA_PARAMETER, PAYLOAD];

function isOperation(step: string): boolean {
  return step.startsWith(CALL) || OPERATIONS.includes(step);
}

/** Returns what a definition itself says that a step from it gives. */
function writtenStep({ laterResults, steps }: Definition, step: string): Path | undefined {
  if (step.startsWith(CALL)) return laterResults?.[Number(step.slice(CALL.length)) - 1];
  return isOperation(step) ? steps?.[step] : undefined;
}

/** Whether a value is a method that gives its own object back, as a builder's base does. */
function givesReceiver(value: Value): boolean {
  if (value.kind !== "symbols" || value.viaType) return false;
  return value.symbols.every(({ definition: d }) => d.givesReceiver && !d.isExtension);
}

const importsByOffset = new WeakMap<Facts, Map<number, Definition[]>>();

/** Returns what the import that begins at an offset declares. */
function importsAt(facts: Facts, offset: number): Definition[] {
  const index = getOrCreate(importsByOffset, facts, () =>
    groupBy(
      facts.definitions.filter(({ kind }) => kind === "import"),
      ({ span }) => span[0],
    ),
  );
  return index.get(offset) ?? [];
}

/** Follows one expression to what it means, the same way for every language. */
export class Resolver {
  constructor(
    readonly workspace: Workspace,
    /** The definitions being followed. Meeting one again is a cycle, or a name that it shadows. */
    private readonly trail: readonly Definition[] = [],
    private readonly budget: { steps: number } = { steps: MAX_STEPS },
  ) {}

  static async resolve(workspace: Workspace, { file, facts, reference }: Use): Promise<Value> {
    await yieldToEventLoop();
    const namesType = reference.role === "new" || reference.namesType;
    const usedAs = namesType ? "type" : reference.arguments ? "call" : "any";
    // An import's path must not find the very name that the import declares.
    const own = reference.role === "import" ? importsAt(facts, reference.offset) : [];
    const resolver = new Resolver(workspace, own);
    const place = { file, facts, offset: reference.offset };
    const value = await resolver.evaluate(reference.path, place, usedAs);
    const isRun = value.kind === "module" && usedAs !== "any" && file.language.family === "script";
    const whole = isRun && (await wholeExportOf(resolver, value.module));
    return whole && whole.kind === "symbols" ? whole : value;
  }

  /** Whether an answer may be cached. It may not if a cycle or a limit may have cut it short. */
  get isCacheable(): boolean {
    const isInHead = this.trail.some(
      (definition) => isType(definition) || definition.kind === "extension",
    );
    return !isInHead && this.trail.length < MAX_DEPTH / 2 && this.budget.steps > 0;
  }

  /** Whether it follows only local variables, which have no say in what a name means outside their function. */
  get isLocal(): boolean {
    return this.trail.every(({ kind, scope }) => kind === "variable" && scope);
  }

  isFollowing(definition: Definition): boolean {
    return this.trail.includes(definition);
  }

  /**
   * Returns a resolver that is also following this definition, and shares this one's budget of
   * steps.
   */
  into(definition: Definition): Resolver {
    return new Resolver(this.workspace, [...this.trail, definition], this.budget);
  }

  originOf(place: FilePosition): LookupOrigin {
    const module = enclosingDefinitions(place).find(({ kind }) => kind === "module");
    const container = module ? [...module.container, module.name] : [];
    return { workspace: this.workspace, path: place.file.path, container };
  }

  async evaluate(path: Path, place: FilePosition, usedAs: UsedAs = "any"): Promise<Value> {
    if (this.trail.length > MAX_DEPTH || this.budget.steps-- < 0) return NOT_KNOWN;
    const usageAt = (index: number): UsedAs => {
      const next = path[index + 1];
      return next === undefined
        ? usedAs
        : next === INSTANCE
          ? "type"
          : next === CALL || next === LAMBDA_PARAMETER
            ? "call"
            : "any";
    };
    const [first = UNKNOWN, second] = path;
    const viaSuper = first === SUPER && second !== undefined;
    let value = viaSuper
      ? await inheritedMember(this, await selfAt(this, place), second, usageAt(1))
      : await this.start(first, place, usageAt(0));
    for (let index = viaSuper ? 2 : 1; index < path.length && value.kind !== "unknown"; index++) {
      const name = path[index] ?? UNKNOWN;
      const object = value;
      value =
        name === LIST || name === MAP
          ? { kind: name === LIST ? "list" : "map", of: value, language: place.file.language }
          : await this.step(value, name, usageAt(index));
      if (value.kind === "missing" && value.within === "type")
        value = (await throughOwnObject(this, object, name, place, usageAt(index))) ?? value;
      if (value.kind === "missing" && value.within === "type" && path[index + 1] === CALL)
        value = await throughExtension(this, object, name, value, place);
      else if (path[index + 1] === CALL && givesReceiver(value))
        value = { kind: "method", gives: object };
    }
    return value;
  }

  /**
   * Returns the value of the definitions that a name was found to have. Imports are followed to
   * their end.
   */
  async valueOf(symbols: CodeSymbol[], usedAs: UsedAs): Promise<Value> {
    const real = symbols.filter(({ definition }) => definition.kind !== "import");
    const values = await Promise.all(
      symbols
        .filter(({ definition }) => definition.kind === "import")
        .map((symbol) => this.follow(symbol, usedAs)),
    );
    if (real.length === 0 && values.length === 1) return values[0] ?? NOT_KNOWN;
    // A name that is bound in several ways, as under `try` and `except`, is known only if all are.
    if (values.some(({ kind }) => kind === "unknown" || kind === "missing")) return NOT_KNOWN;
    const all = [
      ...real,
      ...values.flatMap((value) => (value.kind === "symbols" ? value.symbols : [])),
    ];
    const isOneModule = symbols.every(
      ({ definition, file }) =>
        !file.language.dynamic || String(definition.value) === String(symbols[0]?.definition.value),
    );
    if (all.length === 0) return (isOneModule && values[0]) || NOT_KNOWN;
    const isFunction = all.every(
      ({ definition, file }) => definition.kind === "function" && file.language.separateFunctions,
    );
    const namesake = isFunction ? values.find(({ kind }) => kind === "module") : undefined;
    return { kind: "symbols", symbols: all, namesake };
  }

  /** Resolves what an import or a variable stands for, or what a function returns. */
  async follow(symbol: CodeSymbol, usedAs: UsedAs = "any"): Promise<Value> {
    const { definition } = symbol;
    if (!definition.value || this.isFollowing(definition)) return NOT_KNOWN;
    if (await mayBeOverwritten(this, symbol)) return NOT_KNOWN;
    const place = { ...symbol, offset: definition.valueAt ?? definition.span[0] };
    return this.into(definition).evaluate(definition.value, place, usedAs);
  }

  /**
   * Takes one step of a path from a value: a member's name, a call, an instance or a list's item.
   */
  async step(from: Value, name: string, usedAs: UsedAs): Promise<Value> {
    if (from.kind === "list" || from.kind === "map") return memberOfCollection(from, name);
    if (from.kind === "method") return name === CALL ? from.gives : NOT_KNOWN;
    if (from.kind === "module") {
      if (!isOperation(name)) return exportOf(this, from.module, name, usedAs);
      return this.step(await wholeExportOf(this, from.module), name, usedAs);
    }
    if (from.kind === "missing") return this.stepInNamespaces(from.namespaces ?? [], name, usedAs);
    if (from.kind !== "symbols" || name === UNKNOWN) return NOT_KNOWN;
    const [first] = from.symbols;
    const [written, ...rivals] = from.symbols.map(({ definition }) =>
      writtenStep(definition, name),
    );
    if (first && written && rivals.every((other) => String(other) === String(written)))
      return this.into(first.definition).evaluate(written, positionOf(first));
    if (name !== CALL && name.startsWith(CALL)) return NOT_KNOWN;
    if (from.namesake && !isOperation(name)) return this.step(from.namesake, name, usedAs);
    // Where a call needs no brackets, a method's name stands for its result, and a reader's call for its field.
    if (first?.file.language.syntax.bareCalls) {
      if (name === CALL && from.instance) return from;
      if (name !== CALL && first.definition.kind === "function")
        return this.step(await this.step(from, CALL, "any"), name, usedAs);
    }

    const of = (test: (definition: Definition) => boolean): CodeSymbol[] =>
      from.symbols.filter(({ definition }) => test(definition));
    const types = of((definition) => isType(definition) && !definition.value);
    const variables = of(({ kind }) => kind === "variable");
    if (
      types.length > 0 &&
      (name === INSTANCE || (name === CALL && !from.instance && variables.length === 0))
    ) {
      return { kind: "symbols", symbols: types, instance: true };
    }
    // Variables and type aliases stand for their values, and a call for what the function returns.
    const all = of(({ kind, value }) =>
      kind === "function" ? name === CALL : kind === "variable" || value !== undefined,
    );
    const typed = all.filter(({ definition }) => String(definition.value) !== NOTHING);
    // A field's declared type outweighs what is assigned to it.
    const assigned = typed.filter(({ definition: d }) => d.setOnSelf || d.isUntyped);
    const declared = typed.filter(
      ({ definition: d }) => !d.setOnSelf && !d.isUntyped && (d.value || !d.isMember),
    );
    const carriers = [declared, assigned].find((some) => some.length > 0) ?? typed;
    const [carrier] = carriers.filter(({ definition }) => definition.value);
    if (all.length > 0) {
      const agree = carriers.every(
        ({ definition }) => String(definition.value) === String(carrier?.definition.value),
      );
      if (!carrier || !agree) return NOT_KNOWN;
      const value = await this.follow(carrier);
      return carrier.definition.kind === "function"
        ? value
        : this.into(carrier.definition).step(value, name, usedAs);
    }
    return isOperation(name) ? NOT_KNOWN : memberOfHolder(this, from, name, usedAs);
  }

  private async stepInNamespaces(modules: Module[], name: string, usedAs: UsedAs): Promise<Value> {
    let outermost: Value = NOT_KNOWN;
    const namespaces: Module[] = [];
    for (const module of modules) {
      const value = await this.step({ kind: "module", module }, name, usedAs);
      if (value.kind !== "missing") return value;
      namespaces.push(...(value.namespaces ?? []));
      outermost = { ...value, namespaces };
    }
    return outermost;
  }

  private async start(name: string, place: FilePosition, usedAs: UsedAs): Promise<Value> {
    if (name === UNKNOWN || name === SUPER || name === NOTHING) return NOT_KNOWN;
    if (name === SELF || name === SELF_TYPE) {
      const symbols = await selfAt(this, place);
      if (symbols.length === 0) return NOT_KNOWN;
      const self = { isStatic: isStaticAt(place) };
      return { kind: "symbols", symbols, instance: name === SELF, self };
    }
    if (!name.startsWith("@")) return lookUpName(this, name, place, usedAs);
    const module = await place.file.language.importModule(name.slice(1), this.originOf(place));
    if (module === "missing")
      return { kind: "missing", open: CLOSED, searched: [], within: "repository" };
    return module ? { kind: "module", module } : NOT_KNOWN;
  }
}
