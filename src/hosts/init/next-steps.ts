import { PROVIDERS } from "../../adapters/models/providers.ts";
import type { SetUp } from "./plan.ts";

/** What is left to do by hand. */
export function nextSteps({
  forge,
  model,
  secrets,
  variables,
  board,
  fixes,
  relays,
  policy,
}: SetUp): string[] {
  const isOptional = (name: string): boolean =>
    Object.values(PROVIDERS).some(
      ({ keyOptional, keyVariables }) => keyOptional && keyVariables.includes(name),
    );
  const token = {
    github: [],
    gitea: ["Give a bot account write access, and add its token as the secret ASSAY_TOKEN."],
    gitlab: [
      "Add `include: [{ local: .gitlab/assay.yml }]` to .gitlab-ci.yml.",
      "Make sure that your own tests run in merge request pipelines too: GitLab merges on that pipeline's result.",
      "Add the masked variable GITLAB_TOKEN twice, for one bot account: with read_api and read_repository in the environment assay-review, and with api in assay-publish.",
    ],
  };
  return [
    ...token[forge],
    ...secrets.map(
      (name) =>
        `Add the secret ${name}${forge === "gitlab" ? ", in the environment assay-review" : ""}${isOptional(name) ? ", if your server wants a key" : ""}.`,
    ),
    ...board.secrets.map((name) => `Add the secret ${name}.`),
    ...[...variables, ...board.variables].map((name) => `Add the variable ${name}.`),
    ...(model === "none"
      ? [
          "No model is named, so only the checks run. `assay init --force --model PROVIDER/ID` adds one.",
        ]
      : []),
    ...(relays && policy.forks.daily_cap === 0 && policy.forks.authors.length === 0
      ? ["Set forks.daily_cap or forks.authors in .review.yml, or no fork is reviewed."]
      : []),
    ...((fixes || policy.prove) && forge !== "github"
      ? [
          "Give the check jobs a runner that allows user namespaces, which Docker by default does not. See Assay's docs/sandbox.md.",
        ]
      : []),
    ...(policy.fix.auto && forge === "gitlab"
      ? [
          "Each automatic round is a pipeline on the default branch. Keep your other jobs, above all deployments, out of those with PR_NUMBER.",
        ]
      : []),
    "Commit these files to the default branch.",
  ];
}
