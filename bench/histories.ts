// The real repositories that the benchmarks replay, each with its language and its files' extensions.

/** Real histories that cover the graph's languages. */
export const HISTORIES = {
  "honojs/hono": ["TypeScript", "ts", "tsx"],
  "google-gemini/gemini-cli": ["TypeScript", "ts", "tsx"],
  "sveltejs/svelte": ["JavaScript", "js"],
  "pallets/flask": ["Python", "py"],
  "infiniflow/ragflow": ["Python", "py"],
  "gofr-dev/gofr": ["Go", "go"],
  "linera-io/linera-protocol": ["Rust", "rs"],
  "alibaba/spring-ai-alibaba": ["Java", "java"],
  "ppy/osu": ["C#", "cs"],
  "libsdl-org/SDL": ["C", "c", "h"],
  "electron/electron": ["C++", "cc", "h"],
  "rubocop/rubocop": ["Ruby", "rb"],
  "laravel/framework": ["PHP", "php"],
};

/** A second set in the same languages. Masking was not designed with these. */
export const HELD_OUT_HISTORIES = {
  "vuejs/core": ["TypeScript", "ts"],
  "fastify/fastify": ["JavaScript", "js"],
  "scrapy/scrapy": ["Python", "py"],
  "caddyserver/caddy": ["Go", "go"],
  "helix-editor/helix": ["Rust", "rs"],
  "jhy/jsoup": ["Java", "java"],
  "App-vNext/Polly": ["C#", "cs"],
  "libuv/libuv": ["C", "c", "h"],
  "ninja-build/ninja": ["C++", "cc", "h"],
  "puma/puma": ["Ruby", "rb"],
  "twigphp/Twig": ["PHP", "php"],
};

/** Those on which `recall` and `alarms` are measured. Once the graph is adjusted for them, move them to `MENDED` and choose others. */
const UNSEEN_HISTORIES = {
  "outline/outline": ["TypeScript", "ts", "tsx"],
  "parse-community/parse-server": ["JavaScript", "js"],
  "beetbox/beets": ["Python", "py"],
  "syncthing/syncthing": ["Go", "go"],
  "jj-vcs/jj": ["Rust", "rs"],
  "redis/jedis": ["Java", "java"],
  "JetBrains/Exposed": ["Kotlin", "kt"],
  "StackExchange/StackExchange.Redis": ["C#", "cs"],
  "mpv-player/mpv": ["C", "c", "h"],
  "qbittorrent/qBittorrent": ["C++", "cpp", "h"],
  "fluent/fluentd": ["Ruby", "rb"],
  "cakephp/cakephp": ["PHP", "php"],
};

/** Further histories that the graph has been adjusted for. */
const MENDED = [
  ...inLanguage(
    ["TypeScript", "ts", "tsx"],
    `mikro-orm/mikro-orm sequelize/sequelize vitest-dev/vitest typeorm/typeorm TanStack/table
    apollographql/apollo-client trpc/trpc TanStack/query colinhacks/zod mobxjs/mobx
    ianstormtaylor/slate vueuse/vueuse react-hook-form/react-hook-form
    excalidraw/excalidraw TypeStrong/typedoc matrix-org/matrix-js-sdk`,
  ),
  ...inLanguage(
    ["JavaScript", "js"],
    `nodejs/undici knex/knex preactjs/preact Automattic/mongoose openlayers/openlayers hapijs/hapi
    mochajs/mocha expressjs/express webpack/webpack eslint/eslint axios/axios Leaflet/Leaflet
    louislam/uptime-kuma chartjs/Chart.js 11ty/eleventy
    videojs/video.js NodeBB/NodeBB mozilla/pdf.js`,
  ),
  ...inLanguage(
    ["Python", "py"],
    `sphinx-doc/sphinx celery/celery pallets/click tornadoweb/tornado pytest-dev/pytest
    python-poetry/poetry encode/httpx redis/redis-py mitmproxy/mitmproxy
    pypa/pip conan-io/conan qutebrowser/qutebrowser`,
  ),
  ...inLanguage(
    ["Go", "go"],
    `helm/helm goreleaser/goreleaser gohugoio/hugo cli/cli restic/restic gin-gonic/gin
    labstack/echo junegunn/fzf derailed/k9s
    jesseduffield/lazygit quic-go/quic-go`,
  ),
  ...inLanguage(
    ["Rust", "rs"],
    `casey/just rust-lang/rustup typst/typst starship/starship rust-lang/cargo clap-rs/clap
    alacritty/alacritty BurntSushi/ripgrep hyperium/hyper rustls/rustls tokio-rs/axum
    extrawurst/gitui ratatui/ratatui quinn-rs/quinn nushell/reedline wez/wezterm`,
  ),
  ...inLanguage(
    ["Java", "java"],
    `FasterXML/jackson-databind mockito/mockito apache/commons-lang junit-team/junit4
    brettwooldridge/HikariCP mybatis/mybatis-3 google/guice google/gson square/retrofit
    apache/commons-io TeamNewPipe/NewPipe OpenFeign/feign apache/maven`,
  ),
  ...inLanguage(
    ["Kotlin", "kt"],
    `coil-kt/coil square/leakcanary detekt/detekt square/kotlinpoet square/okio InsertKoinIO/koin
    square/okhttp
    pinterest/ktlint mihonapp/mihon ktorio/ktor ankidroid/Anki-Android`,
  ),
  ...inLanguage(
    ["C#", "cs"],
    `dotnet/BenchmarkDotNet nunit/nunit npgsql/npgsql JamesNK/Newtonsoft.Json jellyfin/jellyfin
    serilog/serilog FluentValidation/FluentValidation AutoMapper/AutoMapper DapperLib/Dapper
    restsharp/RestSharp fluentassertions/fluentassertions GitTools/GitVersion
    spectreconsole/spectre.console quartznet/quartznet Sonarr/Sonarr`,
  ),
  ...inLanguage(
    ["C", "c", "h"],
    `libgit2/libgit2 tmux/tmux htop-dev/htop jqlang/jq libssh2/libssh2 jemalloc/jemalloc
    memcached/memcached libevent/libevent facebook/zstd c-ares/c-ares OpenVPN/openvpn
    redis/redis swaywm/sway`,
  ),
  ...inLanguage(
    ["C++", "cc", "cpp", "h", "hh", "hpp"],
    `aria2/aria2 catchorg/Catch2 gabime/spdlog google/benchmark zeromq/libzmq google/leveldb
    google/re2 fmtlib/fmt jbeder/yaml-cpp ccache/ccache google/googletest google/flatbuffers
    Alexays/Waybar keepassxreboot/keepassxc
    transmission/transmission arvidn/libtorrent
    NixOS/nix sqlitebrowser/sqlitebrowser`,
  ),
  ...inLanguage(
    ["Ruby", "rb"],
    `ruby-grape/grape Shopify/liquid jekyll/jekyll CocoaPods/CocoaPods rspec/rspec-core
    sidekiq/sidekiq rack/rack lostisland/faraday teamcapybara/capybara sinatra/sinatra
    heartcombo/devise pry/pry rubygems/rubygems
    Homebrew/brew asciidoctor/asciidoctor redmine/redmine`,
  ),
  ...inLanguage(
    ["PHP", "php"],
    `doctrine/dbal thephpleague/flysystem thephpleague/commonmark composer/composer guzzle/guzzle
    Seldaek/monolog slimphp/Slim nikic/PHP-Parser phpDocumentor/phpDocumentor
    sebastianbergmann/phpunit FreshRSS/FreshRSS doctrine/orm`,
  ),
];

function inLanguage(language: string[], slugs: string): [string, string[]][] {
  return slugs.split(/\s+/).map((slug) => [slug, language]);
}

/**
 * The histories for `recall` and `alarms`. `TUNING=1` takes all that the graph has been adjusted for
 * in place of the unseen ones, and `ONLY` is a pattern for those to run.
 */
export function chosenHistories(): [string, string[]][] {
  const { TUNING, ONLY = "" } = process.env;
  const histories = TUNING
    ? [...Object.entries({ ...HISTORIES, ...HELD_OUT_HISTORIES }), ...MENDED]
    : Object.entries(UNSEEN_HISTORIES);
  return histories.filter(([slug]) => slug.match(ONLY));
}
