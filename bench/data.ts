// What the benchmarks read: data files, clones and the histories that they replay.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findClone } from "../src/adapters/git/clones.ts";

export function readJsonLines(folder, name) {
  return readFileSync(join(folder, name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** The clone of `owner/name` below the folder that `--repos` names. */
export function cloneOf(repos, slug) {
  const found = findClone(repos, slug);
  if (!found) throw new Error(`There is no clone of ${slug} in ${repos}.`);
  return found;
}

/** Numbers in [0, 1) that are the same for the same seed. */
export function randomFrom(seed) {
  let counter = 0;
  return () =>
    createHash("sha256").update(`${seed} ${counter++}`).digest().readUInt32BE() / 2 ** 32;
}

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

/** Histories in the same languages, which the graph is not tuned on. */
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

/** Histories on which `recall` and `alarms` were last measured. Once the graph is adjusted for them, replace them to measure again. */
export const UNSEEN_HISTORIES = {
  "mobxjs/mobx": ["TypeScript", "ts", "tsx"],
  "Leaflet/Leaflet": ["JavaScript", "js"],
  "redis/redis-py": ["Python", "py"],
  "junegunn/fzf": ["Go", "go"],
  "rustls/rustls": ["Rust", "rs"],
  "google/gson": ["Java", "java"],
  "square/okio": ["Kotlin", "kt"],
  "restsharp/RestSharp": ["C#", "cs"],
  "c-ares/c-ares": ["C", "c", "h"],
  "google/flatbuffers": ["C++", "cpp", "h"],
  "heartcombo/devise": ["Ruby", "rb"],
  "nikic/PHP-Parser": ["PHP", "php"],
};

/** Histories on which `recall` was measured, and its misses then mended. */
export const MENDED_CALLER_HISTORIES = {
  "mikro-orm/mikro-orm": ["TypeScript", "ts"],
  "nodejs/undici": ["JavaScript", "js"],
  "casey/just": ["Rust", "rs"],
  "dotnet/BenchmarkDotNet": ["C#", "cs"],
  "ruby-grape/grape": ["Ruby", "rb"],
  "knex/knex": ["JavaScript", "js"],
  "preactjs/preact": ["JavaScript", "js"],
  "Shopify/liquid": ["Ruby", "rb"],
  "sequelize/sequelize": ["TypeScript", "ts"],
  "Automattic/mongoose": ["JavaScript", "js"],
  "rust-lang/rustup": ["Rust", "rs"],
  "nunit/nunit": ["C#", "cs"],
  "jekyll/jekyll": ["Ruby", "rb"],
  "vitest-dev/vitest": ["TypeScript", "ts"],
  "openlayers/openlayers": ["JavaScript", "js"],
  "typst/typst": ["Rust", "rs"],
  "npgsql/npgsql": ["C#", "cs"],
  "CocoaPods/CocoaPods": ["Ruby", "rb"],
  "sphinx-doc/sphinx": ["Python", "py"],
  "helm/helm": ["Go", "go"],
  "hapijs/hapi": ["JavaScript", "js"],
  "celery/celery": ["Python", "py"],
  "JamesNK/Newtonsoft.Json": ["C#", "cs"],
  "rspec/rspec-core": ["Ruby", "rb"],
  "typeorm/typeorm": ["TypeScript", "ts"],
  "mochajs/mocha": ["JavaScript", "js"],
  "expressjs/express": ["JavaScript", "js"],
  "pallets/click": ["Python", "py"],
  "coil-kt/coil": ["Kotlin", "kt"],
  "square/leakcanary": ["Kotlin", "kt"],
  "sidekiq/sidekiq": ["Ruby", "rb"],
  "rack/rack": ["Ruby", "rb"],
  "lostisland/faraday": ["Ruby", "rb"],
  "doctrine/dbal": ["PHP", "php"],
  "thephpleague/flysystem": ["PHP", "php"],
  "thephpleague/commonmark": ["PHP", "php"],
  "TanStack/table": ["TypeScript", "ts"],
  "goreleaser/goreleaser": ["Go", "go"],
  "starship/starship": ["Rust", "rs"],
  "apollographql/apollo-client": ["TypeScript", "ts", "tsx"],
  "webpack/webpack": ["JavaScript", "js"],
  "tornadoweb/tornado": ["Python", "py"],
  "gohugoio/hugo": ["Go", "go"],
  "rust-lang/cargo": ["Rust", "rs"],
  "FasterXML/jackson-databind": ["Java", "java"],
  "detekt/detekt": ["Kotlin", "kt"],
  "jellyfin/jellyfin": ["C#", "cs"],
  "libgit2/libgit2": ["C", "c", "h"],
  "aria2/aria2": ["C++", "cc", "h"],
  "teamcapybara/capybara": ["Ruby", "rb"],
  "composer/composer": ["PHP", "php"],
};

/** Histories on which false alarms were measured, and then mended. */
export const MENDED_HISTORIES = {
  "trpc/trpc": ["TypeScript", "ts", "tsx"],
  "eslint/eslint": ["JavaScript", "js"],
  "pytest-dev/pytest": ["Python", "py"],
  "cli/cli": ["Go", "go"],
  "clap-rs/clap": ["Rust", "rs"],
  "mockito/mockito": ["Java", "java"],
  "serilog/serilog": ["C#", "cs"],
  "tmux/tmux": ["C", "c", "h"],
  "catchorg/Catch2": ["C++", "cpp", "hpp"],
  "sidekiq/sidekiq": ["Ruby", "rb"],
  "guzzle/guzzle": ["PHP", "php"],
  "TanStack/query": ["TypeScript", "ts", "tsx"],
  "mochajs/mocha": ["JavaScript", "js"],
  "python-poetry/poetry": ["Python", "py"],
  "restic/restic": ["Go", "go"],
  "alacritty/alacritty": ["Rust", "rs"],
  "apache/commons-lang": ["Java", "java"],
  "FluentValidation/FluentValidation": ["C#", "cs"],
  "htop-dev/htop": ["C", "c", "h"],
  "gabime/spdlog": ["C++", "cpp", "h"],
  "rack/rack": ["Ruby", "rb"],
  "Seldaek/monolog": ["PHP", "php"],
  "colinhacks/zod": ["TypeScript", "ts"],
  "axios/axios": ["JavaScript", "js"],
  "encode/httpx": ["Python", "py"],
  "gin-gonic/gin": ["Go", "go"],
  "BurntSushi/ripgrep": ["Rust", "rs"],
  "junit-team/junit4": ["Java", "java"],
  "AutoMapper/AutoMapper": ["C#", "cs"],
  "jqlang/jq": ["C", "c", "h"],
  "google/benchmark": ["C++", "cc", "h"],
  "sinatra/sinatra": ["Ruby", "rb"],
  "slimphp/Slim": ["PHP", "php"],
  "zeromq/libzmq": ["C++", "cpp", "hpp"],
  "google/leveldb": ["C++", "cc", "h"],
  "libssh2/libssh2": ["C", "c", "h"],
  "google/re2": ["C++", "cc", "h"],
  "jemalloc/jemalloc": ["C", "c", "h"],
  "fmtlib/fmt": ["C++", "cc", "h"],
  "knex/knex": ["JavaScript", "js"],
  "Shopify/liquid": ["Ruby", "rb"],
  "rust-lang/rustup": ["Rust", "rs"],
  "nunit/nunit": ["C#", "cs"],
  "typeorm/typeorm": ["TypeScript", "ts"],
  "expressjs/express": ["JavaScript", "js"],
  "pallets/click": ["Python", "py"],
  "labstack/echo": ["Go", "go"],
  "hyperium/hyper": ["Rust", "rs"],
  "brettwooldridge/HikariCP": ["Java", "java"],
  "square/kotlinpoet": ["Kotlin", "kt"],
  "DapperLib/Dapper": ["C#", "cs"],
  "memcached/memcached": ["C", "c", "h"],
  "jbeder/yaml-cpp": ["C++", "cpp", "h"],
  "lostisland/faraday": ["Ruby", "rb"],
  "thephpleague/flysystem": ["PHP", "php"],
  "vitest-dev/vitest": ["TypeScript", "ts"],
  "openlayers/openlayers": ["JavaScript", "js"],
  "sphinx-doc/sphinx": ["Python", "py"],
  "helm/helm": ["Go", "go"],
  "typst/typst": ["Rust", "rs"],
  "mybatis/mybatis-3": ["Java", "java"],
  "square/leakcanary": ["Kotlin", "kt"],
  "npgsql/npgsql": ["C#", "cs"],
  "libevent/libevent": ["C", "c", "h"],
  "ccache/ccache": ["C++", "cpp", "hpp"],
  "CocoaPods/CocoaPods": ["Ruby", "rb"],
  "doctrine/dbal": ["PHP", "php"],
  "TanStack/table": ["TypeScript", "ts", "tsx"],
  "hapijs/hapi": ["JavaScript", "js"],
  "celery/celery": ["Python", "py"],
  "goreleaser/goreleaser": ["Go", "go"],
  "starship/starship": ["Rust", "rs"],
  "google/guice": ["Java", "java"],
  "coil-kt/coil": ["Kotlin", "kt"],
  "JamesNK/Newtonsoft.Json": ["C#", "cs"],
  "facebook/zstd": ["C", "c", "h"],
  "google/googletest": ["C++", "cc", "h"],
  "rspec/rspec-core": ["Ruby", "rb"],
  "thephpleague/commonmark": ["PHP", "php"],
  "apollographql/apollo-client": ["TypeScript", "ts", "tsx"],
  "webpack/webpack": ["JavaScript", "js"],
  "tornadoweb/tornado": ["Python", "py"],
  "gohugoio/hugo": ["Go", "go"],
  "rust-lang/cargo": ["Rust", "rs"],
  "FasterXML/jackson-databind": ["Java", "java"],
  "detekt/detekt": ["Kotlin", "kt"],
  "jellyfin/jellyfin": ["C#", "cs"],
  "libgit2/libgit2": ["C", "c", "h"],
  "aria2/aria2": ["C++", "cc", "h"],
  "teamcapybara/capybara": ["Ruby", "rb"],
  "composer/composer": ["PHP", "php"],
};

/** A partial clone may lack a commit's largest files. Such a commit says nothing about the graph. */
export function isUnreadable({ status, reason }) {
  return status === "failed" && /unable to read [0-9a-f]{40}/.test(reason);
}

/** The findings that come from the code graph. */
export function graphFindings({ findings }) {
  return findings.filter(({ source, title }) => source === "check" && title.includes("`"));
}
