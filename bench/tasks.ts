// A search over 20,000 tasks, against one over 2,000 in the same run.

import { join } from "node:path";
import { FileTaskStore } from "../src/adapters/storage/task-store.ts";
import { taskFromBrief } from "../src/issues/tasks/task-file.ts";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { startMcp } from "../test/support/mcp.ts";
import { git } from "../test/support/repo.ts";
import { cloneOf, randomFrom } from "./data.ts";
import { HISTORIES } from "./histories.ts";
import { assay, BIN, medians } from "./measure.ts";
import { atMost, show } from "./scoreboard.ts";

const QUERIES = 100;

/** Real commit messages stand for the tasks. */
function tasksIn(repos) {
  const messages = Object.keys(HISTORIES).flatMap((slug) =>
    git(cloneOf(repos, slug), "log", "--no-merges", "-n1800", "-z", "--format=%B").split("\0"),
  );
  return messages.slice(0, 20_000).map((message, index) => {
    const [title, ...body] = message.split("\n");
    return taskFromBrief(
      {
        key: `ENG-${index + 1}`,
        aliases: [],
        title,
        description: body.join("\n"),
        criteria: [],
        status: "",
        url: "",
        links: [],
      },
      1,
    );
  });
}

export async function tasks({ repos, seed }) {
  const all = tasksIn(repos);
  const stored = async (some) => {
    const home = temporaryFolder();
    await new FileTaskStore(join(home, "assay/tasks")).put({ site: "", project: "ENG" }, some);
    return { XDG_DATA_HOME: home };
  };
  const [small, large] = [
    await stored(all.filter((_, index) => index % 10 === 0)),
    await stored(all),
  ];
  const search = (env) => () =>
    assay(temporaryFolder(), ["tasks", "search", "crash when the window is resized"], { env });
  const cold = await medians(3, { small: search(small), large: search(large) });
  show(`a first search over ${all.length} tasks`, cold.large.seconds, " s");
  show("its memory", cold.large.megabytes, " MB");
  atMost("against a tenth as many", cold.large.seconds / cold.small.seconds, 10, "x");

  const call = (await startMcp(BIN, large)).about();
  const random = randomFrom(seed);
  const times = [];
  let found = 0;
  for (let count = 0; count < QUERIES; count++) {
    const { key, title } = all[Math.floor(random() * all.length)];
    const query =
      title
        .split(" ")
        .filter((_, index) => index % 3 !== 1)
        .join(" ") || key;
    const started = performance.now();
    const { results } = await call("search_tasks", { query, project: "ENG" });
    times.push(performance.now() - started);
    found += Number(results.some((hit) => hit.title === title));
  }
  const median = times.toSorted((a, b) => a - b)[QUERIES / 2];
  show("a later search, over MCP: median", median, " ms");
  atMost("against the first", median / times[0], 0.1, "x");
  show(`in the top five, of ${QUERIES} titles with every third word left out`, found);
}
