// Weighs how much a method's name alone says that a call of that name means it.

import { words } from "../../language.ts";

/** The weight, of a name and its object together, from which a call is taken to mean the method. */
export const ENOUGH = 3;

/** The words of which the standard libraries make their names, such as `read_to_string`. */
const STOCK_WORDS = words(`a add all and array as async at buf by bytes char contains default each
  element empty end event f file first for from get h has hash i if index inner insert int into is
  item iter json key keys last len line lines list listener map mut name new not null of or path read ref remove
  s set size sort start str string sym sync text to try type value values vec with write`);

/** The single words that standard and popular libraries use for their methods. */
const COMMON_NAMES =
  words(`abort abs accept acquire after any append apply args assert assign attach
  attr attributes authenticate before begin bind body build call cancel capitalize capture cast catch
  chain change check children chomp chop chunk class clean cleanup clear click clone close code collect
  commit compact compare compile complete concat config configure connect connection content context
  convert copy count create current cursor data debug decode decrypt deinit delete deserialize destroy
  detach detect diff dig digest disable disconnect dispatch display dispose done downcase drain draw
  drop dump dumps emit enable encode encoding encrypt endswith enqueue enter entries entry enumerate
  equal equals err error errors escape eval evaluate every except exec execute exist exists exit expand
  expect extend extract fail fatal fetch field fields fill filter finalize find finish fire flat flatten
  flush focus fold format freeze generate glob grep group gsub handle head header headers hide host id
  include includes info init initialize inject input inspect install invoke items join kill kind label
  length limit link listen load loads lock log logger lookup lower lstrip main match matches max merge
  message metadata method min mkdir mount move next normalize notify now off offset ok on once open option
  options order output pack params parent parse partition patch pause peek perform ping pipe pluck poll
  pop port position post prepare prepend print process publish push put puts query quit quote raise
  range raw readline readlines ready receive recv reduce refresh register reject release reload rename
  render repeat replace request require reset resize resolve respond response restart restore result
  resume retry reverse rewind rollback root round route rstrip run sample save scan search seek select
  send serialize setdefault setup shift show shutdown sign skip sleep slice some source spawn splice
  split splitlines startswith stat state status step stop store stream strftime strip sub submit
  subscribe substr substring sum swap tag take tap teardown tell terminate test then throw tick time
  timeout title toggle touch trace transaction transform translate trigger trim truncate union uniq
  unlink unlock unpack unref unregister unshift unsubscribe unwrap upcase update upper uri url use
  valid validate verify version visit wait walk warn warning watch where wrap yield zip`);

/** The names of two words that the DOM and the standard libraries have made well known. */
const COMMON_PAIRS = words(
  `addArgument appendChild cloneNode createElement dispatchEvent executeQuery
  executeUpdate getAttribute insertBefore parseArgs postMessage preventDefault querySelector removeAttribute
  removeChild replaceChild scrollTo setAttribute setHeader setTimeout stopPropagation`.toLowerCase(),
);

/** The words after which many libraries name a type. */
export const COMMON_TYPES = words(`buffer builder channel client config connection context cursor
  element entry event file logger message options parser path process reader request response result
  server session socket stream writer`);

/** Splits a name into its words, in lower case. */
export function wordsIn(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

/** Whether a name is private and has several telling words, so that no library is asked for it. */
export function isPrivatePhrase(name: string): boolean {
  return /^_[^_]/.test(name) && weightOfName(name.slice(1)) > 1;
}

/** Whether a name is a phrase of four words or more, as few of those that libraries let others override are. */
export function isVeryLong(name: string): boolean {
  return wordsIn(name).length > 3 && weightOfName(name) >= ENOUGH;
}

/** Whether a name has several words, and one that libraries seldom use. `TrimEnd` and `getString` have none. */
export function hasRareWord(name: string): boolean {
  const all = wordsIn(name);
  return all.length > 1 && all.some((word) => !STOCK_WORDS.has(word) && !COMMON_NAMES.has(word));
}

/**
 * A long or a private name is enough by itself, since a library is unlikely to have it too. A common
 * one weighs nothing, and one of stock words weighs against the call.
 */
export function weightOfName(name: string): number {
  const all = wordsIn(name);
  const own = all.filter((word) => !STOCK_WORDS.has(word));
  if (own.length === 0) return -2;
  const isPrivate = /^_[^_]/.test(name);
  if (all.length === 1) return (COMMON_NAMES.has(all.join()) ? 0 : 1) + (isPrivate ? 1 : 0);
  if (!isPrivate && COMMON_PAIRS.has(all.join(""))) return 1;
  if (isPrivate || (all.length > 2 && own.length > 1)) return ENOUGH;
  return own.length > 1 || all.length > 2 ? 2 : 1;
}
