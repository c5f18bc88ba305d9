// A place for a server's data, on either database.

import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { afterAll, beforeAll } from "vitest";
import { temporaryFolder } from "../../support/cleanup.ts";
import { sql, startPostgres } from "./postgres.ts";
import { startServer } from "./server.ts";

/** Call it at the top of a file. `sql` on the embedded database needs the server to have stopped. */
export function useDatabases() {
  let postgres = null;
  let template = null;
  beforeAll(async () => {
    postgres = await startPostgres();
  }, 120_000);
  afterAll(async () => {
    await postgres?.stop();
    if (template) rmSync(template, { recursive: true });
  }, 120_000);
  return {
    async postgres() {
      const url = await postgres.database();
      return {
        data: temporaryFolder(),
        env: { ASSAY_DATABASE_URL: url },
        sql: (text) => sql(url, text),
      };
    },
    async embedded() {
      // A first start takes several times as long as a later one.
      if (!template) {
        template = mkdtempSync(join(tmpdir(), "assay-embedded-"));
        await (await startServer({ data: template, workers: 0 })).stop();
      }
      const data = temporaryFolder();
      cpSync(template, data, { recursive: true });
      const run = async (text) => {
        const pglite = await PGlite.create(join(data, "database"));
        return (await pglite.exec(text).finally(() => pglite.close())).at(-1).rows;
      };
      return { data, env: {}, sql: run };
    },
  };
}
