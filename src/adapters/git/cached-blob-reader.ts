// Keeps files in memory, since several steps of a review read each changed file.

import { BlobReader } from "./blob-reader.ts";

/** A larger file is data, which fewer steps read. */
const MAX_BLOB_BYTES = 2 * 1024 * 1024;
const MAX_KEPT_BYTES = 32 * 1024 * 1024;

/** Keeps the first objects that it reads, which are those of the change. Callers must not alter them. */
export class CachedBlobReader extends BlobReader {
  private readonly kept = new Map<string, Buffer>();
  private keptBytes = 0;

  override async read(id: string): Promise<Buffer | undefined> {
    const known = this.kept.get(id);
    if (known) return known;
    const blob = await super.read(id);
    if (blob && blob.length <= MAX_BLOB_BYTES && this.keptBytes < MAX_KEPT_BYTES) {
      this.kept.set(id, blob);
      this.keptBytes += blob.length;
    }
    return blob;
  }
}
