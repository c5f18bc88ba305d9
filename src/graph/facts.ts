// The facts that parsing yields, in the same form for every language: definitions and references.

import type { LineRange } from "../core/change/diff.ts";

/**
 * An expression, cut down to what can be followed without types: `a.b().c` is `a`, `b`, `CALL`, `c`.
 * It may begin with a module, written `@specifier`.
 */
export type Path = readonly string[];

/** The step of a path that calls the value before it. */
export const CALL = "()";
/** The step that calls the value before it, and takes the result at an index after the first. */
export const laterResult = (index: number): string => `${CALL}${index}`;
/** The step that gives an instance of the type before it. */
export const INSTANCE = "<>";
/** The step that gives a list, or the like, of the value before it. */
export const LIST = "<list>";
/** The step that gives a map whose values are like the one before it. */
export const MAP = "<map>";
/** The step that gives one item of the list before it. */
export const ITEM = "<item>";
/** The steps that give the receiver, and the one parameter, of the lambda that a function takes last. */
export const LAMBDA_SELF = "<lambda self>";
export const LAMBDA_PARAMETER = "<lambda parameter>";
/** The step that gives what a variant of a Rust enum holds, if that is one value. */
export const PAYLOAD = "<payload>";
export const UNKNOWN = "?";
/** The path of a null. It says nothing against what a variable holds at other times. */
export const NOTHING = "<null>";
export const SELF = "<self>";
export const SELF_TYPE = "<Self>";
export const SUPER = "<super>";
export const CONSTRUCTOR = "<init>";
/** The name of what a CommonJS module gives as a whole, which can be called or constructed. */
export const WHOLE_EXPORT = "module.exports";
/** The name of the type of an object's literal that a function returns. */
export const RESULT = "(result)";
/** The name of an import that brings in all of a module's names. */
export const WILDCARD = "*";

/**
 * The levels of `Openness`: how far a scope may hold names that its source does not show. A
 * `CLOSED` scope holds none. `UNSEEN` is code that we cannot read, such as a macro: a name that was
 * declared in plain sight did not come from there. `FOREIGN` is a library's base class, where
 * overrides are not marked: a method in plain sight may have hidden one of its own. A `DYNAMIC`
 * scope may answer to any name.
 */
export const CLOSED = 0;
export const UNSEEN = 1;
export const FOREIGN = 2;
export const DYNAMIC = 3;
export type Openness = typeof CLOSED | typeof UNSEEN | typeof FOREIGN | typeof DYNAMIC;

export interface Parameter {
  name: string;
  optional?: boolean;
  /** True if it is optional only because the language allows that: it has no default, and nothing tests for it. */
  unguarded?: boolean;
  /** Which arguments it takes. By default it takes one, by position or by name. */
  takes?: "position" | "keyword" | "rest" | "keywords";
}

export interface Arguments {
  count: number;
  keywords: string[];
  /** True if some arguments are spread from a list or map, so that their number is unknown. */
  spread: boolean;
  /** The only argument, where it may be a call with several results or an object that is copied. */
  sole?: Path;
  /** True if a further argument fills the last parameter, as Kotlin's trailing lambda does. */
  fillsLast?: boolean;
}

export type DefinitionKind =
  | "function"
  | "class"
  | "interface"
  | "type"
  | "module"
  | "variable"
  | "import"
  /** Adds members or supertypes to a type declared elsewhere, as Rust's `impl` does. */
  | "extension";

export interface Supertype {
  path: Path;
  /** True if it only promises members and brings no code, as an interface does. */
  contract?: boolean;
  /** Who gets the methods of a Ruby mixin or of a `Deref`'s target: the `type` itself, or its `objects`. It is absent if either may. */
  serves?: "type" | "objects";
}

/** What a language may say about a definition, beyond its name, kind and place. */
export interface Traits {
  /** What an import or a variable stands for, or what a function returns. */
  value?: Path;
  /** The offset at which the names in `value` are looked up, if that is not the definition's start. */
  valueAt?: number;
  /** True for a constant that is only another name for its value, so that a call of it is a call of that. */
  isAlias?: boolean;
  /** What a function with several results returns after the first. */
  laterResults?: Path[];
  /** What further steps from it give, such as the `ITEM` of a type that is a list. */
  steps?: Record<string, Path | undefined>;
  /** A function's parameters. They are absent if they cannot be read. */
  parameters?: Parameter[];
  /** The decorators or attributes that may give it other parameters than those written. */
  wrappers?: string[];
  supertypes?: Supertype[];
  /** The type that a member written outside its body belongs to. */
  owner?: Path;
  /** Restricts the name to its own file, or to other files. By default both see it. */
  seen?: "inside" | "outside";
  /** True for a wildcard import of a namespace, which brings its types and none of their members. */
  onlyTypes?: boolean;
  open?: Openness;
  abstract?: boolean;
  overrides?: boolean;
  /** True for a Ruby module. A value of that type is an object that has it, or the module itself. */
  isMixin?: boolean;
  /** Where a language has `statics`, it is false for a member that only objects have, and absent if either may. */
  static?: boolean;
  /** True if it takes its receiver as a first argument when it is called through its type. */
  takesSelf?: boolean;
  /**
   * True for a function that is called as a method of another type, as in C# and Kotlin. Its first
   * parameter is that object.
   */
  isExtension?: boolean;
  /** The type that an extension is for. It is absent if that is the function's type parameter. */
  extended?: Path;
  /** True for a method or an extension whose result is of the very type of its object. */
  givesReceiver?: boolean;
  /** True for a Kotlin property that a call of its name does not mean. */
  isNoCallee?: boolean;
  /** True for a field that a method sets on its object. */
  setOnSelf?: boolean;
  /** True for a field with no declared type, so that its value is only the first that it holds. */
  isUntyped?: boolean;
  /** A digest of a function's head without its comments and spacing. */
  shape?: string;
}

export interface Definition extends Traits {
  name: string;
  kind: DefinitionKind;
  /** The names of the definitions around it, outermost first. */
  container: string[];
  isMember: boolean;
  nameLine: number;
  lines: LineRange;
  /** Its start and end offsets, which mean something only within the same `Facts`. */
  span: [number, number];
  /** For a local, the offsets between which it is seen. */
  scope?: [number, number];
  /** True for a member of a local type, such as an object that a function returns. */
  isInFunction?: boolean;
}

/** One use of a name. It has `arguments` if it is a call. */
export interface Reference {
  path: Path;
  line: number;
  offset: number;
  role?: "import" | "new";
  /** True if only a type can stand there, so that a member of the same name is not meant. */
  namesType?: boolean;
  arguments?: Arguments;
  /** The line on which its list of arguments ends. */
  lastLine?: number;
}

/** What a reference has if it is a call, or stands in the place of a type. */
export type Call = Pick<Reference, "arguments" | "lastLine" | "role" | "namesType">;

/** A value that is given to a name which is declared elsewhere. */
export interface Assignment {
  target: Path;
  value: Path;
  offset: number;
  /** True if it reaches an outer variable, even where its own scope seems to declare the name. */
  reachesOut?: boolean;
}

/** An object or a module whose names replace those that are defined between two offsets. */
export interface Cover {
  source: Path;
  over: [number, number];
}

/** What one piece of a file declares and uses. It is plain data, and is cached. */
export interface Facts {
  definitions: Definition[];
  references: Reference[];
  assignments?: Assignment[];
  covers?: Cover[];
  /** The lines that the parser could not read. */
  errors: LineRange[];
  open: Openness;
}

export function isType({ kind }: Definition): boolean {
  return kind === "class" || kind === "interface" || kind === "type";
}

export function qualifiedName({ container, name }: Definition): string {
  return [...container, name].join(".");
}

/** The name of a member's type, or of the function that returns its object. */
export function ownerName({ container }: Definition): string | undefined {
  return container.findLast((name) => name !== RESULT);
}

/** The name that a reference ends in. */
export function referencedName({ path }: Reference): string {
  return path.at(-1) ?? "";
}

/** A reference's path and arguments, as a key that is the same wherever it stands. */
export function spellingOf({ path, arguments: given }: Reference): string {
  return JSON.stringify([path, given]);
}

export function mostOpen(...levels: (Openness | undefined)[]): Openness {
  return Math.max(CLOSED, ...levels.map((level) => level ?? CLOSED)) as Openness;
}
