import type { FileDiff } from "./diff.ts";
import type { Policy } from "./policy.ts";
import type { Tree, Trees } from "./tree.ts";

export interface ChangedFile extends FileDiff {
  /** Why the file is not reviewed. A gap is unreviewed source, and makes the run partial. */
  setAside: { reason: string; gap: boolean } | null;
}

/** A file of the target branch that tells reviewers what to look for. */
export interface Guideline {
  path: string;
  text: string;
}

/** Everything that analyze needs, pinned. With the objects of its trees, it stands alone. */
export interface Snapshot {
  runId: string;
  /** What is reviewed, in words. */
  description: string;
  base: string | null;
  head: string | null;
  /** The ids of the trees compared. Null for a patch. */
  trees: { base: string; head: string } | null;
  policy: Policy;
  files: ChangedFile[];
  /** Each applies to the files below its folder. */
  instructions: Guideline[];
  securityGuidelines: Guideline | null;
  warnings: string[];
}

/** A change as its source delivers it, before any policy is applied. */
export interface PinnedChange extends Pick<Snapshot, "description" | "base" | "head" | "warnings"> {
  files: FileDiff[];
  /** The paths among `files` that git does not track yet. */
  untracked: string[];
  /** `target` is the tip of the branch that the change goes into. Null for a patch. */
  trees: (Trees & { target: Tree }) | null;
}
