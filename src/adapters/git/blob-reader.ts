// Reads the contents of files from git by object id.

import { LIMITS } from "../../core/config/limits.ts";
import { type Git, GitFailure, type GitProcess } from "./git.ts";

const ARGS = ["cat-file", "--batch"];
const START_BYTES = 8000;

/** Says how much to keep of an object of this size. With undefined, the object is not returned. */
type BytesToKeep = (size: number) => number | undefined;

/** Reads objects through one long-lived `git cat-file --batch`. */
export class BlobReader {
  private running?: { git: GitProcess; chunks: AsyncIterator<Buffer> };
  private unread: Buffer = Buffer.alloc(0);
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly git: Git) {}

  /** Reads one object. Returns undefined if it is too large, or missing as in a partial clone. */
  async read(id: string): Promise<Buffer | undefined> {
    return this.enqueue(id, (size) => (size <= LIMITS.fileBytes ? size : undefined));
  }

  /** Reads the first bytes of an object. Returns undefined if it is missing. */
  async readStart(id: string): Promise<Buffer | undefined> {
    return this.enqueue(id, (size) => Math.min(size, START_BYTES));
  }

  async close(): Promise<void> {
    this.running?.git.stop();
    this.running?.git.child.stdout.destroy();
    await this.running?.git.exited;
  }

  /** Asks at once, so that git works on while earlier answers are read. It answers in order. */
  private enqueue(id: string, bytesToKeep: BytesToKeep): Promise<Buffer | undefined> {
    this.start().git.child.stdin.write(`${id}\n`);
    const blob = this.queue.then(() => this.readAnswer(bytesToKeep));
    this.queue = blob.catch(() => {});
    return blob;
  }

  private async readAnswer(bytesToKeep: BytesToKeep): Promise<Buffer | undefined> {
    while (!this.unread.includes("\n")) {
      this.unread = Buffer.concat([this.unread, await this.nextChunk()]);
    }
    const header = this.take(this.unread.indexOf("\n") + 1).toString();
    const size = Number(/ (\d+)\n$/.exec(header)?.[1]);
    if (Number.isNaN(size)) return undefined;

    const wanted = bytesToKeep(size);
    const parts: Buffer[] = [];
    // A line break follows the content.
    for (let left = size + 1; left > 0; ) {
      if (this.unread.length === 0) this.unread = await this.nextChunk();
      const part = this.take(left);
      if (size + 1 - left < (wanted ?? 0)) parts.push(part);
      left -= part.length;
    }
    return wanted === undefined ? undefined : Buffer.concat(parts, wanted);
  }

  private take(length: number): Buffer {
    const taken = this.unread.subarray(0, length);
    this.unread = this.unread.subarray(taken.length);
    return taken;
  }

  private async nextChunk(): Promise<Buffer> {
    const { git, chunks } = this.start();
    const next = await chunks.next();
    if (next.done) throw new GitFailure(ARGS, (await git.exited).stderr);
    return next.value;
  }

  private start(): NonNullable<BlobReader["running"]> {
    if (!this.running) {
      const git = this.git.start(ARGS);
      this.running = { git, chunks: git.child.stdout[Symbol.asyncIterator]() };
    }
    return this.running;
  }
}
