import { describe, expect, test } from "vitest";
import { sandboxOver } from "../support/sandbox.ts";
import { PROJECTS, SANDBOX, TOOLCHAIN_ENV } from "./support/projects.ts";

const ALL = Object.assign({}, ...Object.values(PROJECTS).map(({ files }) => files));
const open = (files, settings = {}) =>
  sandboxOver(files, { env: TOOLCHAIN_ENV, settings: { ...SANDBOX, ...settings } });

describe.each(Object.entries(PROJECTS))("%s", (_, { manifest, builds, breaks, error }) => {
  test("builds only the edited project, and tells a sound edit from one that breaks it", async () => {
    const { check } = await open(ALL);
    expect(await check(builds)).toEqual({ outcome: "passed", projects: [manifest], excerpt: "" });
    const broken = await check(breaks);
    expect(broken).toMatchObject({ outcome: "failed", projects: [manifest] });
    expect(broken.excerpt).toContain(`${manifest} fails with the edits`);
    expect(broken.excerpt).toContain(error);
    expect(broken.excerpt).not.toMatch(/assay-box|\/tmp\//);
  });
});
