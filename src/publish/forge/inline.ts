import type { Change } from "../../core/change.ts";
import { existsOn, type LineRange, numberOn } from "../../core/diff.ts";
import type { InlineComment } from "../../core/forge.ts";
import { type Entry, MARKERS } from "../../core/ledger.ts";
import { isOfferable, renderInline } from "../../render/forge/finding.ts";
import type { Page } from "../../render/forge/page.ts";
import { slim } from "./fit.ts";

/** Undefined unless one hunk holds all of its lines: one bad position fails a whole GitHub review. */
export function inlineComment(
  page: Page,
  change: Change,
  entry: Entry,
  offerEdits: boolean,
): InlineComment | undefined {
  const { path, side, fix } = entry;
  const file = change.file(path);
  const edgesOf = ({ start, end }: LineRange): Pick<InlineComment, "start" | "end"> | undefined => {
    for (const hunk of file?.hunks ?? []) {
      const [first, last] = [start, end].map((line) =>
        hunk.find((row) => existsOn(side, row) && numberOn(side, row) === line),
      );
      if (first && last) return { start: first, end: last };
    }
    return undefined;
  };
  const edit =
    fix && offerEdits && isOfferable(page, fix)
      ? edgesOf({ start: fix.start_line, end: fix.end_line })
      : undefined;
  const edges = edit ?? edgesOf({ start: entry.line, end: entry.end_line });
  const body = MARKERS.finding.wrap(
    renderInline(page, entry, edit !== undefined),
    slim(entry, 600),
  );
  return (
    file &&
    edges && {
      path,
      oldPath: file.change === "added" ? null : (file.oldPath ?? path),
      side,
      ...edges,
      body,
    }
  );
}
