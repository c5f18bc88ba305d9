// Reads objects from git by their ids: the contents of files, and trees and commits.

import { LIMITS } from "../../core/config/limits.ts";
import { type Git, GitFailure, type GitProcess } from "./git.ts";

const ARGS = ["cat-file", "--batch"];
const START_BYTES = 8000;

/** Says how much to keep of an object of this size. With undefined, the object is not returned. */
type BytesToKeep = (size: number) => number | undefined;

export interface GitObject {
  /** The full id, however the object was named. */
  id: string;
  bytes: Buffer;
}

/** Reads objects through one long-lived `git cat-file --batch`. */
export class BlobReader {
  private running?: { git: GitProcess; chunks: AsyncIterator<Buffer> };
  private unread: Buffer = Buffer.alloc(0);
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly git: Git) {}

  /** Reads one object. Returns undefined if it is too large, or missing as in a partial clone. */
  async read(id: string): Promise<Buffer | undefined> {
    return (await this.ask(id, (size) => (size <= LIMITS.fileBytes ? size : undefined)))?.bytes;
  }

  /** Reads the first bytes of an object. Returns undefined if it is missing. */
  async readStart(id: string): Promise<Buffer | undefined> {
    return (await this.ask(id, (size) => Math.min(size, START_BYTES)))?.bytes;
  }

  /** Reads a commit, or a tree, for which a commit may stand. Throws if it is missing. */
  async readWhole(id: string, type: "commit" | "tree"): Promise<GitObject> {
    const object = await this.ask(`${id}^{${type}}`, (size) => size);
    if (!object) throw unreadableObject(id, type);
    return object;
  }

  async close(): Promise<void> {
    this.running?.git.stop();
    this.running?.git.child.stdout.destroy();
    await this.running?.git.exited;
  }

  /** Asks at once, so that git works on while earlier answers are read. It answers in order. */
  private ask(name: string, bytesToKeep: BytesToKeep): Promise<GitObject | undefined> {
    this.start().git.child.stdin.write(`${name}\n`);
    const answer = this.queue.then(() => this.readAnswer(bytesToKeep));
    this.queue = answer.catch(() => {});
    return answer;
  }

  private async readAnswer(bytesToKeep: BytesToKeep): Promise<GitObject | undefined> {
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
    if (wanted === undefined) return undefined;
    return { id: header.slice(0, header.indexOf(" ")), bytes: Buffer.concat(parts, wanted) };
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

export function unreadableObject(id: string, type: string): GitFailure {
  return new GitFailure(ARGS, `the ${type} ${id} is missing or damaged.`);
}
