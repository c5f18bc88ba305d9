/** Merged commits that do break something. Model-labelled, by reading the code at each of their alarms. */
export const REAL_ALARMS = {
  "apache/zookeeper": {
    "880f606418": "`assertEvent` gains a parameter, and a call beside it does not pass it",
    cedf09370b:
      "`getId` is renamed, and a test now gets the id of a thread, which a later commit mends",
  },
  "hashicorp/vagrant": {
    b10ca08d67: "`CommandInfo` gains a required keyword, and a mapper does not pass it",
    "0bd1a62ac3": "two helpers for tests are removed, and a test still calls them",
  },
  "quickwit-oss/tantivy": {
    "8725594d47": "`first_vals` is removed, and a benchmark still calls it",
    d5d2d41264: "`num_rows` is renamed, and a tool's crate still calls it",
  },
  "ruby/rdoc": { "75d1511764": "a constructor loses a parameter, and a test still passes it" },
  "beetbox/beets": {
    f67d40c7db: "`setup` gains a required parameter, and another plugin does not pass it",
    "98377ab5f6": "the package no longer has `PF_KEY_DEFAULT`, and a plugin still reads it",
    "7165b04a22": "`raw_seconds_short` moves, and a query still calls it in the old place",
  },
  "cakephp/cakephp": {
    "72ff5fb9aa": "a merge leaves conflicts, and calls that lack a required argument",
    c63af43e9f: "a merge leaves a conflict",
    "3fbcf10d50": "a merge leaves a conflict",
  },
  "syncthing/syncthing": {
    "16db6fcf3d": "`NewMapping` gains a parameter, and a test does not pass it",
  },
  "jj-vcs/jj": {
    "60b21fda8d": "`AliasesMap::insert` gains a parameter, and another crate does not pass it",
  },
  "redis/redis": { adbb534f03: "a function gains a parameter, and an example does not pass it" },
  "spectreconsole/spectre.console": {
    fd4b96944e: "an interface gains `IsKeyAvailable`, and a tool's class lacks it",
    "5f97f2300c": "an interface gains `ReadKeyAsync`, and a tool's class lacks it",
  },
  "mobxjs/mobx": {
    "89ef1a1f71": "`fail` and `deprecated` are removed, and the source still calls them",
    "2befc56957": "version 4 stops exporting `decorate`, and its tests still call it",
    a9b5ed2559: "a new file imports `declareIterator`, which version 5 lacks",
    cbd3dee92f: "`initializeInstance` is removed, and the source still calls it",
    "30dc30710e": "a merge's backup file is committed, with its conflict",
  },
  "redis/redis-py": { b2dd8e8c1c: "a module is renamed, and an example still imports it" },
  "google/flatbuffers": {
    ef76b5ece4: "generated files move, and two older ones still import them",
    c5a609dc20: "the C# namespace is renamed, and an older generated file still uses it",
  },
  "nikic/PHP-Parser": {
    d3d1297c0d: "the parser for PHP 5 is removed, and two scripts still use it",
  },
  "rust-lang/cargo": { "14f99cc780": "`setupRenderer` is removed, and a listener still calls it" },
  "tornadoweb/tornado": {
    f6e98e279b: "callbacks and `gen.engine` are removed, and two tests still use them",
  },
  "pallets/flask": {
    "817b72d484": "`Module` is removed, and a test application still imports it",
    "81576c236a": "the new call of `load_app` does not match its parameters",
    "9ab5987100": "minitwit's `init_db` is gone, and its tests still call it",
    a3a5075a94: "flaskr's `init_db` is gone, and its tests still call it",
  },
  "infiniflow/ragflow": {
    "563d855780": "`fakeChatDocEngine` is removed, and another test still embeds it",
    "47bd9dd049": "`_get_default_models` is removed, and two methods still call it",
  },
  "gofr-dev/gofr": {
    "8695ff40a7": "code moves to packages that are not committed, and a test keeps an old call",
  },
  "serilog/serilog": {
    "980de25bfa": "`DepthLimiter` gains a parameter, and the .NET 4.0 build keeps the old call",
  },
  "tmux/tmux": {
    "4e0aabd8a7":
      "`screen_write_initctx` gains a parameter, and the code for sixel images lacks it",
    d3522c328c: "`input_init` gains a parameter, and the fuzzer keeps the old call",
  },
  "FluentValidation/FluentValidation": {
    "158c40588a": "`PropertyRule` loses a parameter, and two calls in its own file still pass it",
    e69265c094: "two test helpers take three arguments, and five new calls pass two",
  },
  "colinhacks/zod": { e17dcb6357: "a new call gives `record` one of its two required arguments" },
  "axios/axios": {
    bdf493cf8b: "a test imports `kindOfTest` by name from a module that has only a default export",
    e426910be7: "a whole private key is committed, for a test's server",
  },
  "slimphp/Slim": {
    b853541636: "a mock extends `AbstractErrorHandler`, which does not exist",
    "7d8f5aa58d": "`SlimException` is removed, and the application still tests for it",
  },
  "rack/rack": { "882cbb32d6": "`Rack::Lobster` is removed, and the examples still use it" },
  "alibaba/spring-ai-alibaba": {
    dd5c8cb69f: "`TokenUsage` now has nine components, and a test passes ten",
    e7e6fc2f6c: "a merge conflict is left in a bundle, whose old side imports files that are gone",
  },
  "labstack/echo": { c79ffed7ce: "a whole private key is committed, for a test's server" },
  "brettwooldridge/HikariCP": {
    "0e6a595612": "five files are deleted, and the pool still uses their types",
    "4639ca0bfb": "`flushCaches` is removed, and the pool still calls it",
  },
  "jbeder/yaml-cpp": {
    "7092a0b099": "`equals` moves to another class, and `remove` keeps the old call",
    "2e8841c6fa":
      "`tests.h` is deleted, and the tests' `main` still includes it and calls `RunAll`",
    "5721ac6194": "`Mark::null` is renamed, and six exceptions still call it",
    a183293ff0: "`GetNextDocument` is removed, and the `parse` tool still calls it",
    "0d32d19ed8": "the old API's headers are deleted, and the library still includes and uses them",
  },
  "zeromq/libzmq": {
    b788270bda: "a whole private key is committed, for a test's server",
    "9bb6b21423": "a whole private key is committed, for a test's server",
    a56d36b8e5: "`stream_engine.hpp` is renamed, and the VMCI transport still includes it",
    "2d1bb07f8d": "`descriptor` is renamed, and the code for VxWorks still uses it",
  },
  "helm/helm": { e397f44840: "two functions take a `waitStrategy`, and two new calls lack it" },
  "CocoaPods/CocoaPods": {
    "78dfabb92b": "two methods for script paths are removed, and the installer still calls them",
  },
  "thephpleague/flysystem": {
    "89561b760d": "two interfaces gain `directoryExists`, and two classes lack it",
    "940c838ec5": "`runTestScenario` is renamed, and its own trait still calls it",
    "3adc80407a": "a whole private key is committed, for a test's client",
  },
  "TanStack/table": {
    "80c092c042": "`FlexRenderComponent` is no longer exported, and an example imports it",
    "62c98536ec": "`defineLazyComputedProperty` is no longer exported, and a test imports it",
    "62af4f4f55": "examples use a removed `columnHelper`, and a `SvelteTable` that is not exported",
    b5339c5ce8: "a new package of the workspace is not in the lock file",
    "2a41a7e195": "new examples import names that the packages no longer have",
    "1661fcf099": "the lock file gives an example versions outside its ranges",
    "188fe4729a": "two functions are removed, and their feature still imports them",
    d957aa6aca: "`TableHelper` is removed, and a test imports it",
    b24171856d: "`StockTableFeatures` is removed, and a test imports it",
    fd7799d4d9: "examples import names that the packages no longer have",
    bc69a07068: "`createGroupedRowModel` gains a parameter, and a test keeps the old call",
    feb1c6d18c: "an example imports `rowModelFns`, which does not exist",
    "5b2fad4278": "two functions lose a parameter, and a test keeps the old calls",
    "4f502cac1c": "`expandRows` loses a parameter, and a caller still passes it",
    "8b3631dcba": "names are moved or removed, and an adapter and tests still import them",
    "61f9bba5be": "Vue's `useTable` is removed, and an example imports it",
    "27d0e0ae39": "`helpers.ts` is deleted, and a test imports it",
    bec8968bc7: "`getFacetedUniqueValues` is removed, and an example imports it",
    "73b86aea4f": "`PaginationOptions` is removed, and an example imports it",
    b7ed0577d7: "an example imports `useVueTable`, which does not exist",
  },
  "hapijs/hapi": {
    e328c1e540: "a whole private key is committed, for a test's server",
    "5c10b22f06": "a whole private key is committed, for a test's server",
    b624045637: "a whole private key is committed, for a test's server",
  },
};

/** Merged commits of which all that the checks of dependencies say is so. Model-labelled, by reading each diff. */
export const TRUE_DEPENDENCY_ALARMS = {
  "BurntSushi/ripgrep": {
    a0d61a063f: "a crate's version is raised, and the lock file keeps the old one",
  },
  "Dash-Industry-Forum/dash.js": { "3dbce17193": "two new packages have install scripts" },
  "roundcube/roundcubemail": { e34a813355: "a new package has an install script" },
  "parse-community/parse-server": {
    ad7fc48c97: "a fix comes with a lock file that takes packages back to older versions",
  },
  "excalidraw/excalidraw": {
    "31e8476c78": "the manual's manifest asks for React 19, and its lock file has 18",
    ecef5d12f4: "the manual goes back to React 18",
  },
  "mobxjs/mobx": { aae6183876: "a plugin of Babel is downgraded" },
  "redis/redis-py": { "40e5fc131b": "a package for development comes from git" },
  "apollographql/apollo-client": {
    f54b86d60f: "a new lock file for integration tests has packages with install scripts",
    d14e153aff: "two packages are at other versions in the manifest than in the lock file",
  },
  "detekt/detekt": { "4fe3299a06": "the API of Kotlin's Gradle plugin is downgraded" },
  "axios/axios": { "6ac574e00a": "`formdata-node` is added, and not locked" },
  "colinhacks/zod": {
    "456dfe3c87": "the range of `typescript` is edited, and pnpm's record is not",
  },
  "vitejs/vite": {
    "4f1411d2c8": "`vitepress` goes back",
    "0d3bd7c411": "`es-module-lexer` goes back",
  },
  "alacritty/alacritty": { "2f03c30283": "`x11-clipboard` is patched from git" },
  "restic/restic": { "4f59ed8806": "two modules go back" },
  "BookStackApp/BookStack": { "67d7534d4f": "`brianium/paratest` is added, and not locked" },
  "lobsters/lobsters": {
    a4cf468a95: "`trilogy` goes back",
    c2135f49c8: "all gems move to another registry",
    "25084fd6dd": "all gems move back to the public registry",
  },
  "mochajs/mocha": { d7d095b6d5: "`npm-run-all2` goes back" },
  "google-gemini/gemini-cli": {
    "93844dfa10": "versions are pinned below those in use, and some are not locked so",
    "35907057ad": "`@github/keytar` is new, and has an install script",
  },
  "google/gson": { "4b5820d992": "a module goes back from the snapshot of `gson` to its release" },
  "honojs/hono": { "29a3f73fd5": "a benchmark's packages are raised, and not locked" },
  "pydantic/pydantic": { b834e9845d: "`pydantic-docs` is taken from git" },
  "python-poetry/poetry": {
    c93341bc6a: "`poetry-core` is taken from git",
    e7b52af00d: "`poetry-core` is taken from git",
    dbad17eb4c: "`poetry-core` is taken from git",
  },
  "helix-editor/helix": { d1ae83e9cc: "`unicode-width` goes back" },
  "clap-rs/clap": { "31be5a2aed": "two crates go back" },
  "caddyserver/caddy": { "4430756d5c": "several modules go back" },
  "wallabag/wallabag": { f2aa239373: "`symfony/runtime` is new, and is a plugin" },
  "heartcombo/devise": {
    dd7ee27f74: "`mongoid` is taken from git",
    "50f820a6cf": "`rails-controller-testing` is taken from git",
  },
  "typeorm/typeorm": {
    "56c449eabd": "eight packages go back in the move to pnpm",
    b9309098bc: "`protobufjs` is new, and has an install script",
    c16ef63db7: "`@types/sinon-chai` goes back",
    "03faa7867e": "`react` and `react-dom` go back",
    "4b0ffeeb33": "the new website brings three packages with install scripts",
    fb06662bea: "`@sap/hana-client` is new, and has an install script",
  },
  "openlayers/openlayers": { f8ba3dde7a: "`core-js` is new, and has an install script" },
  "doctrine/dbal": {
    "92c6ec990f": "`composer/package-versions-deprecated` is new, and is a plugin",
  },
  "hyperium/hyper": { ce72f73464: "`http-body` is taken from git" },
  "lostisland/faraday": { "3fbf2d5261": "`typhoeus` is taken from git" },
  "TanStack/table": {
    "3e45334353": "`@tanstack/store` is taken from another host",
    cf0972d2e1: "`vite` and a plugin go back",
    ccb937db70: "Angular's packages go back",
    c89e177e5e: "many packages go back",
  },
  "hapijs/hapi": {
    a82242973d: "`joi` goes back",
  },
  "celery/celery": {
    "1fbfeca8ad": "a plugin of pytest goes back",
    "9ed121d3d5": "`pytest-celery` is taken from git",
  },
  "goreleaser/goreleaser": {
    "5991ec9149": "`fang` goes back",
  },
  "coil-kt/coil": {
    "5033c4a1a4": "several packages go back",
    "8a272d7e98": "the library for benchmarks goes back",
    "8ac259fdf7": "Compose's plugin goes back",
  },
};
