// The plain records that every manifest and lock file is read into.

import type { Ecosystem } from "../config/choices.ts";
import type { Pom } from "./formats/pom-document.ts";

/** What one manifest or lock file says of one package. */
export interface Dependency {
  ecosystem: Ecosystem;
  /** The name under which it is published. Maven's is `group:artifact`. */
  name: string;
  /** The name that the project's code uses, where that is another. */
  alias?: string;
  /** The one version that the file allows. */
  version?: string;
  /** The versions that a manifest allows, in the ecosystem's own syntax. */
  range?: string;
  /** What a lock file's record of this entry must say: for npm all that follows the name, and else its plain conditions. */
  specifier?: string;
  /** The specifiers that an entry of Yarn's lock file stands for. */
  serves?: string[];
  /** Each is `algorithm:hex`, or Go's `h1:base64`. A package with several archives has several. */
  digests?: string[];
  /**
   * What else identifies its content, each as `label:value`, where the label says of which archive.
   * They are compared between two lock files, and no download is held to them.
   */
  checksums?: string[];
  source?: Source;
  /** The further addresses from which it is fetched, besides its source's. */
  downloads?: string[];
  /** Whether its code runs when it is installed. */
  hasInstallScript?: boolean;
  /**
   * Why a manifest's entry may be absent from the lock file. A `conditional` one depends on the
   * platform or the installer, an `offered` one is there for a workspace's members to take, and
   * one for the `build` is installed apart.
   */
  use?: "conditional" | "offered" | "build";
  direct: boolean;
  /** The folders whose manifests get this version, from the lock file's own, where that says so. */
  usedBy?: string[];
}

/** What a project asked for when it was locked: each name, with its specifier if that must match to the letter. */
export type Requests = Map<string, string | undefined>;

/** All that is read from one manifest or lock file. */
export interface Contents {
  dependencies: Dependency[];
  /** The registries that the file names for all of its packages. */
  registries?: string[];
  /** The names that need not be locked as they are declared, since something overrides or supplies them. */
  overridden?: string[];
  /** pnpm's catalogues by their names, or its lock file's copy of them. */
  catalogues?: Map<string, Requests>;
  /** For each range of Python that the file sets, the oldest version in it, if that can be told. */
  oldestPythons?: (string | undefined)[];

  /** The name of the package that a manifest defines. */
  name?: string;
  /** The version of that package. */
  version?: string;
  /** The version that a workspace offers its members, and whether a member takes it. */
  sharedVersion?: string;
  inheritsVersion?: boolean;
  /** The patterns of the folders in a manifest's workspace. One that begins with `!` takes some out. */
  members?: string[];
  /** The names that a manifest takes from its workspace, with the version that is set there. */
  inherited?: string[];
  /** Whether a manifest may have further dependencies, which only running something would tell. */
  isPartial?: boolean;
  /** A manifest's own scripts that an install runs, by their names. */
  installScripts?: string[];

  /** A lock file's record of its projects, each by its folder from the lock file's own, or by its name. */
  projects?: Map<string, Requests>;
  /** The names of the `.in` files that a requirements file says it was compiled from. */
  compiledFrom?: string[];
  /** The digest of the manifest that a lock file was made from. */
  manifestDigest?: string;
  /** Whether a lock file says which packages have an install script. */
  marksScripts?: boolean;
}

/** Where the file says that a package comes from. The address is untrusted, and is never fetched. */
export interface Source {
  /** `local` is a folder of the project, and `remote` is a git repository or an archive's URL. */
  kind: "registry" | "local" | "remote";
  address: string;
}

/** What a format may read besides its own file. */
export interface Surroundings {
  /** Reads a file in the same folder. */
  sibling(name: string): Promise<string | undefined>;
  /** Reads the POM of a parent, or of a bill of materials. */
  pom(name: string, version: string): Promise<Pom | undefined>;
}

/** The requests of a lock file in which only the names must match the manifest's. */
export function requestsFor(names: string[]): Requests {
  return new Map(names.map((name) => [name, undefined]));
}

/** Converts an `integrity` of npm's family, such as `sha512-BASE64`, to digests. */
export function digestsOfIntegrity(integrity = ""): string[] {
  return integrity
    .split(" ")
    .filter((part) => part.includes("-"))
    .map((part) => {
      const [algorithm, value = ""] = part.split("-");
      return `${algorithm}:${Buffer.from(value, "base64").toString("hex")}`;
    });
}
