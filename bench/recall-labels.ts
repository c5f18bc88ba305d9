// The cases of `recall` in which the caller that is left behind still works, each with the reason.
// They are model-labelled, by reading the code. Every case of the unseen histories was read without
// sight of Assay's result. Of the other histories, only some misses were read.

export const SOUND_CASES: Record<string, Record<string, string>> = {
  "videojs/video.js": {
    ec69d5e620:
      "the new parameter falls back to this.el_, so the old call behaves as before; the other renamed method is defined in the file itself",
  },
  "apache/commons-io": {
    "95cb90dab5":
      "the old calls are of the JDK's Path.resolve and the file uses nothing gone (though CopyDirectoryVisitor would miss the new PathUtils.resolve)",
  },
  "nodejs/undici": {
    a1be71ebea: "the function tests whether its new parameter is given",
    "862c0354ce": "the new parameter is documented as optional, and is only passed on to zlib",
  },
  "dotnet/BenchmarkDotNet": {
    "4f4bef707c": "the old constructor is kept beside the new one",
  },
  "Automattic/mongoose": {
    a841ed815f: "the new parameters were read from `arguments` before, and are optional",
    "7d2f86adad": "the function tests whether its new parameter is given",
    cb544ed003: "the function tests whether its new parameter is given",
  },
  "vitest-dev/vitest": {
    "001e45807a": "the file has a method of that name, and calls that",
    "25fd32bf0a": "the file has a method of that name, and calls that",
    "69ca425c69": "the file has a method of that name, and calls that",
    "4166c413ba": "the file has a method of that name, and calls that",
    "14a217d53b": "the call is of Playwright's method",
  },
  "openlayers/openlayers": {
    "3c884cb775": "the new parameter is documented as optional, and has a fallback",
    a6cb869947: "the new parameter is documented as optional",
    "47a38be41f": "the new parameter is documented as optional, and has a fallback",
    "382bf3f7a4": "the function tests whether its new parameter is given",
    "686c377605": "the new parameter is documented as optional",
    "68ea485e69": "the new parameters are documented as optional",
    "3638df90f8": "the function tests whether its new parameter is given",
    "60c4268569": "the new base URL is not needed for the absolute URLs that the test passes",
  },
  "hapijs/hapi": {
    ca79be9413: "the call is of an option of that name, and not of the renamed function",
  },
  "celery/celery": {
    "455e0a0e86": "the removed method is a test's fake, and the call is of the Redis client's",
  },
  "pallets/click": {
    bda39db618: "the call is of a user's callback, and not of the inner function of that name",
  },
  "mochajs/mocha": {
    "157791f002": "the method tells its arguments apart by their types",
  },
  "sveltejs/svelte": {
    "4da9f74cd9": "the function tests whether its new parameter is given",
  },
};
