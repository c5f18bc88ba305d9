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
const UNSEEN_HISTORIES = [
  ...inLanguage(["TypeScript", "ts", "tsx"], "xtermjs/xterm.js ueberdosis/tiptap"),
  ...inLanguage(["JavaScript", "js"], "jsdom/jsdom Dash-Industry-Forum/dash.js"),
  ...inLanguage(["Python", "py"], "borgbackup/borg spotify/luigi"),
  ...inLanguage(["Go", "go"], "rclone/rclone grpc/grpc-go"),
  ...inLanguage(["Rust", "rs"], "quickwit-oss/tantivy zellij-org/zellij"),
  ...inLanguage(["Java", "java"], "apache/zookeeper jdbi/jdbi"),
  ...inLanguage(["Kotlin", "kt"], "tuskyapp/Tusky square/wire"),
  ...inLanguage(["C#", "cs"], "HangfireIO/Hangfire jstedfast/MimeKit"),
  ...inLanguage(["C", "c", "h"], "haproxy/haproxy i3/i3"),
  ...inLanguage(["C++", "cxx", "hxx"], "MusicPlayerDaemon/MPD"),
  ...inLanguage(["C++", "cpp", "h"], "znc/znc"),
  ...inLanguage(["Ruby", "rb"], "hashicorp/vagrant ruby/rdoc"),
  ...inLanguage(["PHP", "php"], "BookStackApp/BookStack roundcube/roundcubemail"),
];

/** Further histories that the graph has been adjusted for. */
const MENDED = [
  ...inLanguage(
    ["TypeScript", "ts", "tsx"],
    `mikro-orm/mikro-orm sequelize/sequelize vitest-dev/vitest typeorm/typeorm TanStack/table
    apollographql/apollo-client trpc/trpc TanStack/query colinhacks/zod mobxjs/mobx
    ianstormtaylor/slate vueuse/vueuse react-hook-form/react-hook-form
    excalidraw/excalidraw TypeStrong/typedoc matrix-org/matrix-js-sdk
    outline/outline`,
  ),
  ...inLanguage(
    ["JavaScript", "js"],
    `nodejs/undici knex/knex preactjs/preact Automattic/mongoose openlayers/openlayers hapijs/hapi
    mochajs/mocha expressjs/express webpack/webpack eslint/eslint axios/axios Leaflet/Leaflet
    louislam/uptime-kuma chartjs/Chart.js 11ty/eleventy
    videojs/video.js NodeBB/NodeBB mozilla/pdf.js
    parse-community/parse-server avajs/ava codemirror/codemirror5
    Unitech/pm2 bpmn-io/bpmn-js yarnpkg/yarn video-dev/hls.js karma-runner/karma`,
  ),
  ...inLanguage(
    ["Python", "py"],
    `sphinx-doc/sphinx celery/celery pallets/click tornadoweb/tornado pytest-dev/pytest
    python-poetry/poetry encode/httpx redis/redis-py mitmproxy/mitmproxy
    pypa/pip conan-io/conan qutebrowser/qutebrowser
    beetbox/beets`,
  ),
  ...inLanguage(
    ["Go", "go"],
    `helm/helm goreleaser/goreleaser gohugoio/hugo cli/cli restic/restic gin-gonic/gin
    labstack/echo junegunn/fzf derailed/k9s
    jesseduffield/lazygit quic-go/quic-go
    syncthing/syncthing`,
  ),
  ...inLanguage(
    ["Rust", "rs"],
    `casey/just rust-lang/rustup typst/typst starship/starship rust-lang/cargo clap-rs/clap
    alacritty/alacritty BurntSushi/ripgrep hyperium/hyper rustls/rustls tokio-rs/axum
    extrawurst/gitui ratatui/ratatui quinn-rs/quinn nushell/reedline wez/wezterm
    jj-vcs/jj`,
  ),
  ...inLanguage(
    ["Java", "java"],
    `FasterXML/jackson-databind mockito/mockito apache/commons-lang junit-team/junit4
    brettwooldridge/HikariCP mybatis/mybatis-3 google/guice google/gson square/retrofit
    apache/commons-io TeamNewPipe/NewPipe OpenFeign/feign apache/maven
    redis/jedis`,
  ),
  ...inLanguage(
    ["Kotlin", "kt"],
    `coil-kt/coil square/leakcanary detekt/detekt square/kotlinpoet square/okio InsertKoinIO/koin
    square/okhttp
    pinterest/ktlint mihonapp/mihon ktorio/ktor ankidroid/Anki-Android
    JetBrains/Exposed`,
  ),
  ...inLanguage(
    ["C#", "cs"],
    `dotnet/BenchmarkDotNet nunit/nunit npgsql/npgsql JamesNK/Newtonsoft.Json jellyfin/jellyfin
    serilog/serilog FluentValidation/FluentValidation AutoMapper/AutoMapper DapperLib/Dapper
    restsharp/RestSharp fluentassertions/fluentassertions GitTools/GitVersion
    spectreconsole/spectre.console quartznet/quartznet Sonarr/Sonarr
    StackExchange/StackExchange.Redis`,
  ),
  ...inLanguage(
    ["C", "c", "h"],
    `libgit2/libgit2 tmux/tmux htop-dev/htop jqlang/jq libssh2/libssh2 jemalloc/jemalloc
    memcached/memcached libevent/libevent facebook/zstd c-ares/c-ares OpenVPN/openvpn
    redis/redis swaywm/sway
    mpv-player/mpv`,
  ),
  ...inLanguage(
    ["C++", "cc", "cpp", "h", "hh", "hpp"],
    `aria2/aria2 catchorg/Catch2 gabime/spdlog google/benchmark zeromq/libzmq google/leveldb
    google/re2 fmtlib/fmt jbeder/yaml-cpp ccache/ccache google/googletest google/flatbuffers
    Alexays/Waybar keepassxreboot/keepassxc
    transmission/transmission arvidn/libtorrent
    NixOS/nix sqlitebrowser/sqlitebrowser
    qbittorrent/qBittorrent`,
  ),
  ...inLanguage(
    ["Ruby", "rb"],
    `ruby-grape/grape Shopify/liquid jekyll/jekyll CocoaPods/CocoaPods rspec/rspec-core
    sidekiq/sidekiq rack/rack lostisland/faraday teamcapybara/capybara sinatra/sinatra
    heartcombo/devise pry/pry rubygems/rubygems
    Homebrew/brew asciidoctor/asciidoctor redmine/redmine
    fluent/fluentd`,
  ),
  ...inLanguage(
    ["PHP", "php"],
    `doctrine/dbal thephpleague/flysystem thephpleague/commonmark composer/composer guzzle/guzzle
    Seldaek/monolog slimphp/Slim nikic/PHP-Parser phpDocumentor/phpDocumentor
    sebastianbergmann/phpunit FreshRSS/FreshRSS doctrine/orm
    cakephp/cakephp`,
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
    : UNSEEN_HISTORIES;
  return histories.filter(([slug]) => slug.match(ONLY));
}
