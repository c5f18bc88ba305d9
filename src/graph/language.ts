// What a language must describe for the graph to read it. The descriptions are in `languages/`.

import type { Node } from "web-tree-sitter";
import type { Collector } from "./collector.ts";
import type { Arguments, Definition, Openness, Path } from "./facts.ts";
import type { PathReader } from "./path-reader.ts";
import type { CodeSymbol, Use } from "./source-file.ts";
import type { Workspace } from "./workspace.ts";

/** A child, by its field's name or by its position among the named children. */
export type Child = string | number;

/** Which nodes of a grammar mean what. Keys are node types. */
export interface Syntax {
  /** Rewrites what the grammar cannot read. Every character keeps its offset. */
  preprocess?(code: string): string;
  /** Nodes that are one name. */
  names: string[];
  /** Nodes, or names, that stand for a fixed step such as `SELF`. */
  keywords?: Record<string, string>;
  /**
   * Nodes that reach a member, with their children as `[object, name]`. Without the object, the
   * node is a bare name.
   */
  members: Record<string, [Child, Child]>;
  /**
   * Nodes that are calls, with their children as `[callee, arguments]`. A null callee means that
   * the node is also among `members`.
   */
  calls: Record<string, [Child | null, Child]>;
  /** Nodes that create an object, with their children as `[type, arguments]`. */
  creations?: Record<string, [Child, Child]>;
  /** Nodes that stand for one of their children. */
  wrappers: Record<string, Child>;
  /** Matches the names of generic types that pass a member on to their first argument. */
  pointers?: RegExp;
  /** Generic types that are a list of their first argument. */
  lists?: string[];
  /** Generic types that are a map to their second argument. */
  maps?: string[];
  /** Nodes that are a list of the type in one of their children. */
  listTypes?: Record<string, Child>;
  /** Nodes that are one item of the list in one of their children. */
  subscripts?: Record<string, Child>;
  /** Nodes whose value has the type that one of their children names. */
  casts?: Record<string, Child>;
  /** The node type of a name that, standing alone, may be a call with no arguments. */
  bareCalls?: string;
  /** The name by which a constructor can be called like a method. */
  constructorName?: string;
  /** The node that lists type parameters. Those hide other names throughout the node's parent. */
  typeParameters?: string;
  /**
   * True if the steps before an import's last name are namespaces, whatever else has those names.
   */
  importsLastName?: boolean;
  /** A name that can be declared any number of times, and never used. */
  blank?: string;
  /** Nodes whose locals are not seen outside them. */
  scopes: string[];
  /**
   * Classifies an argument as a keyword with its name, as `spread` or as `ignored`. Returns
   * undefined for a positional one.
   */
  argument?(node: Node): { keyword: string } | "spread" | "ignored" | undefined;
  /** Overrides the tables for a node that they cannot describe. */
  pathOf?(node: Node, out: PathReader): Path | undefined;
  /** Corrects the arguments that were read from a call's list. */
  adjustArguments?(read: Arguments, list: Node, code: string, out: PathReader): Arguments;
  /** Finds where a function's body begins, in a grammar that has no field `body`. */
  bodyOf?(node: Node): Node | undefined;
  /** What each declaring node declares. */
  declarations: Record<string, (node: Node, out: Collector) => void>;
}

/** A place that names can be looked up in: a file, a package or a namespace. */
export interface Module {
  /** The files that may declare this name. */
  files(name: string): readonly string[] | Promise<readonly string[]>;
  /** The names of the definitions around the module within those files, outermost first. */
  container: readonly string[];
  /** A module below this one, for a name that no file declares. */
  child?(name: string): Module | undefined | Promise<Module | undefined>;
  /**
   * True if any name may be a namespace below it, so that a path goes on past one that is missing.
   */
  isNamespace?: boolean;
  open?: Openness;
}

/** Where a name is used. */
export interface LookupOrigin {
  workspace: Workspace;
  path: string;
  /** The modules and namespaces around it, within its file. */
  container: readonly string[];
}

/** A top-level piece of a file, which parses by itself. */
export interface Chunk {
  firstLine: number;
  code: string;
  /** The one name that it declares, if its first words tell. */
  declares?: string;
  /** True if it bears on names that it does not mention, so that every lookup must parse it. */
  always?: boolean;
}

/** A kind of line that can bring in names without spelling them out. */
export interface SupplyingLine {
  line: RegExp;
  /** Whether it gives only the members of types, or only other names. By default it gives both. */
  gives?: "members" | "names";
  /** The names that it can give. By default it can give any. */
  onlyNames?: RegExp;
  /** True if it serves all files. By default it counts only in those that a lookup reads. */
  everywhere?: boolean;
  /** What the file must also hold. */
  beside?: RegExp;
  /** Whether a line that matches brings nothing unseen after all. */
  unless?(line: string, workspace: Workspace): boolean;
}

/** What every use of some definitions looks like. Other code need not be parsed or resolved to find their uses. */
export interface UseSigns {
  inText(text: string): boolean;
  inPath(path: Path): boolean;
}

export interface Language {
  /** The family of the language. Files of one family can use one another. */
  family: string;
  grammar: string;
  extensions: string[];
  syntax: Syntax;
  /** Cuts a file into chunks. Without this, a file is one chunk. */
  split?(text: string): Chunk[];
  /**
   * Cuts a text down to a part that holds the name of all that it declares for other files. A
   * lookup in a package then parses only the files whose outline has the name.
   */
  outlineOf?(text: string): string;
  /** True if the chunks leave out markup that can use names too. */
  hasMarkup?: boolean;

  /**
   * Resolves an import. Returns `missing` if the specifier points into the repository and nothing
   * is there, and undefined if it cannot be followed.
   */
  importModule(specifier: string, origin: LookupOrigin): Promise<Module | "missing" | undefined>;
  /**
   * Returns the path, perhaps without its ending, at which an import that is `missing` should have
   * found its module. Returns undefined if a library may well have it.
   */
  placeOfImport?(specifier: string, origin: LookupOrigin): Promise<string | undefined>;
  /** The modules whose names need no import, nearest first. */
  ambient?(origin: LookupOrigin): Promise<Module[]>;
  /** Other files that may add members to a type. */
  extensionFiles?(type: Definition, origin: LookupOrigin): Promise<readonly string[]>;
  /** Returns what a use looks like, for definitions that share a name, if more than the name shows. */
  signsOfUse?(
    name: string,
    namesakes: readonly CodeSymbol[],
    workspace: Workspace,
  ): Promise<UseSigns | undefined>;
  /** The files that may declare a part of a type of this name, where a type can have several. */
  filesDeclaringType?(name: string, workspace: Workspace): Promise<readonly string[]>;
  /** The files that may declare an extension of this name, where no import names one. */
  filesExtendingWith?(name: string, workspace: Workspace): Promise<readonly string[]>;
  /** The namespace with a type's own qualified name, where there can be both. */
  namespaceLike?(type: Definition, workspace: Workspace): Module;
  /**
   * Returns a definition's home, which is its file by default. Definitions with one qualified name
   * and one home are the same thing.
   */
  homeOf?(path: string, definition: Definition): string;

  /** The methods of a list and of a map that give one of its items, and those that give a list of them. */
  collectionMethods?: Record<"list" | "map", { item: string[]; list: string[] }>;
  /** The same for their properties. A holder of one object, such as `Lazy`, counts as a list. */
  collectionProperties?: ReadonlyMap<string, "item" | "list">;
  /** The members of a pointer or a pair that give what it holds, which the graph takes it to be already. */
  unwrappers?: ReadonlyMap<string, "method" | "field">;
  /** The members that the `pointers` of the syntax have themselves, and so do not pass on. */
  membersOfPointers?: ReadonlySet<string>;
  /** Names that the language itself provides, bare or as members of every object. */
  builtins: ReadonlySet<string>;
  /** Whether the standard library adds a member of this name to its own types and their subtypes only. */
  extendsOwnTypes?(name: string): boolean;
  /** Whether the language or its standard library gives this bare name, where nothing hides it. */
  isGlobal(name: string): boolean;
  supplyingLines?: SupplyingLine[];
  /** The extensions of other languages' files that can define a name or a module for this one. */
  companions?: ReadonlySet<string>;
  /** Whether an import may add methods to a type that is declared elsewhere. */
  bringsMembers?(imported: Definition): boolean;
  /** Whether a method may override a library's without saying so, by its text and that of its file. */
  mayOverrideUnmarked?(text: string, fileText: string): boolean;
  /** Whether a supertype is one of the standard library's, and is known to have no such member. */
  standardBaseLacks?(base: Path, name: string): boolean;
  /** True if an interface or a trait can give a type methods that the type does not write. */
  contractsBringCode?: boolean;
  /** True if a declaration can add to a type of the standard library, and every object has its globals. */
  reopensTypes?: boolean;
  /**
   * Whether a type and its objects have `separate` members, or its static ones are `shared` with its
   * objects. By default, the graph lets either reach all.
   */
  statics?: "separate" | "shared";
  /** True if the names of functions and classes may be written in any case. */
  ignoresCase?: boolean;
  /** True if a bare name can mean a member of the class around it. */
  implicitSelf?: boolean;
  /** True if no call passes an extension its object as an argument, even one by its bare name. */
  impliesReceiver?: boolean;
  /** True if a local is seen in all of its scope, and not only after its declaration. */
  hoists?: boolean;
  /** True if a function and a variable of one name are different things. */
  separateFunctions?: boolean;
  /**
   * True if methods of one name add up along the supertypes, and an override says that it is one.
   */
  overloads?: boolean;
  /** True if nothing checks members before they are used, so that a subclass may supply one. */
  dynamic?: boolean;
  /** True if a name may be declared in several files at once, as in a header and its source. */
  mergesFiles?: boolean;
  /** True if a qualified name may begin in any namespace around it, and not only at the root. */
  nestsNamespaces?: boolean;
  /** True if a module does not see the names of the module around it. */
  sealsModules?: boolean;
  /** True if a type passes calls on to the supertypes that it embeds, interfaces too. */
  embeds?: boolean;
  /** True if an import names a folder, and not a file. */
  importsFolders?: boolean;
  /** True if names that need no import come before those that a wildcard import brings. */
  wildcardsLast?: boolean;
  /** True if a class that declares no constructor has its base's. */
  inheritsConstructors?: boolean;
  /** True if no keyword marks a class as abstract, so that any class which lacks a member is. */
  impliesAbstract?: boolean;
  /** Whether a top-level definition may be seen from a file that shows no import of it. */
  isSeenUnimported?(definition: Definition, fileText: string): boolean;
  /** Whether annotations in a file's text may write a member of this name, for code in the `user`'s language. */
  generates?(name: string, text: string, user: Language): boolean;
  /** Whether a file's text declares a type of this name ahead, which is all that a pointer needs. */
  forwardDeclares?(name: string, text: string): boolean;
  /** Returns why the language may accept a call that fits no overload in sight. */
  doubtAboutCall?(call: Use, target: CodeSymbol): string | undefined;
  /** True if surplus arguments are no error. */
  allowsExtraArguments?: boolean;
  /**
   * True if missing arguments are no error. Then only a changed signature can show that a call is
   * wrong.
   */
  allowsMissingArguments?: boolean;
  /**
   * True if keyword arguments become one last positional argument, for a function that takes none.
   */
  keywordsAsMap?: boolean;
}

/** Splits text at whitespace into a set of words. */
export function words(text: string): Set<string> {
  return new Set(text.trim().split(/\s+/));
}

export function fileModule(path: string, container: readonly string[] = []): Module {
  return { files: () => [path], container };
}
