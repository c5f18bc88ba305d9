// The cases of `recall` in which the caller that is left behind still works, each with the reason.
// They are model-labelled, by reading the code. Every case of the unseen histories was read without
// sight of Assay's result. Of the other histories, only some misses were read.

export const SOUND_CASES: Record<string, Record<string, string>> = {
  "xtermjs/xterm.js": {
    "753ea81fc0":
      "the old file only defines a mock method of that name, and an extra method still compiles",
    de41c9f306:
      "the old file only defines the method itself and uses nothing that the commit removed",
    "564371eae7":
      "the old file only defines the method itself and uses nothing that the commit removed",
    "0727741ca1":
      "the old file only defines a mock method of that name, and an extra method still compiles",
    "8c16d9d506":
      "the old file only defines a mock method of that name, and an extra method still compiles",
    "181fb1cfe5":
      "the old file only defines the method itself and uses nothing that the commit removed",
    "3d41f028e4":
      "the old file only defines a mock method of that name, and an extra method still compiles",
  },
  "jsdom/jsdom": {
    f32245cfed:
      "the old test only defines its own handlers of that name, and fails only because old-style handlers were dropped on purpose",
    a303721270: "an undefined reason is tolerated and replaced by a default abort error",
  },
  "Dash-Industry-Forum/dash.js": {
    "35fc841a00": "the new second parameter is checked before use and only adds a fallback",
    "7e4ecf5076": "a missing index falls back to zero as before",
    "21dd3b7483": "missing previous buffers are tolerated and new buffers are made as before",
    dcce081534:
      "without a type the helper still builds a complete request, and the tests do not depend on its type",
    "648c927976": "a missing maximum falls back to all representations",
    dc39e216fd: "a missing limit falls back to all periods",
    ae49e0b3df: "a missing force flag keeps the earlier condition for removal",
  },
  "ruby/rdoc": {
    "1a27eb40db":
      "the parameters are unchanged, and the test fails only because specials became a list on purpose",
  },
  "outline/outline": {
    "23d20d749d":
      "the file defines removeFromPolicies itself, and the decorator and store method it uses remain",
  },
  "parse-community/parse-server": {
    "8adcbee112":
      "the new trailing installationId and ip are only passed on to a hook, so the old call works as before",
    a9dba442b1: "the new trailing options argument is optional and only passed on to the adapter",
    "8b97c1380b":
      "the new trailing session argument may be undefined, so the old calls work as before",
    "2498a954ce": "the new trailing clientSDK is only stored and never read",
    "4371ca164c":
      "the new trailing parseFormatSchema is only passed along and never read in queries",
    "5780c1e425":
      "the new trailing classLevelPermissions is guarded and optional, and the other Schema functions used remain",
    "0cf3f56b00":
      "the earlier save has already cached the connection, so the missing prefix is never read",
  },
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
