// The names that each language or its standard library gives with no import that spells them out.
// A repository's own definition can hide one, and uncover it again by going away.

import globals from "globals";
import type { Path } from "../facts.ts";
import { words } from "../language.ts";

/** Returns a test for the listed words, and for any name that the pattern matches. */
function anyOf(list: string, pattern?: RegExp): (name: string) => boolean {
  const names = words(list);
  return (name) => names.has(name) || pattern?.test(name) === true;
}

/** Some standard bases, and a pattern for all the names that their members may have. */
type KnownBase = [base: RegExp, members: RegExp];

/** Returns a test of whether a base is among these, and has no member of a name. */
function lacking(bases: readonly KnownBase[]): (base: Path, name: string) => boolean {
  return (base, name) =>
    bases.some(([type, members]) => type.test(base.join(".")) && !members.test(name));
}

const TYPESCRIPT_TYPES = words(`ArrayLike AsyncDisposable AsyncGenerator AsyncIterable
  AsyncIterator Capitalize ConstructorParameters Disposable ErrorOptions Generator InstanceType
  Iterable IterableIterator IteratorResult Lowercase NoInfer OmitThisParameter PromiseLike
  PromiseSettledResult PropertyKey ReadonlyArray ReadonlyMap ReadonlySet RequestInfo RequestInit
  ResponseInit ThisParameterType ThisType Uncapitalize Uppercase`);

export function isScriptGlobal(name: string): boolean {
  const { builtin, browser, node, serviceworker, jest } = globals;
  return (
    TYPESCRIPT_TYPES.has(name) ||
    [builtin, browser, node, serviceworker, jest].some((names) => Object.hasOwn(names, name))
  );
}

const isErrorMember = anyOf(
  "captureStackTrace cause isError message name prepareStackTrace stack stackTraceLimit",
);
const isEmitterMember = anyOf(
  "dispatchEvent emit eventNames off on once",
  /[lL]istener|^(capture|error|init|using|EventEmitter|domain|_)/,
);

export function scriptBaseLacks(base: Path, name: string): boolean {
  const type = base.join(".");
  if (/^(Range|Syntax|Type)?Error$/.test(type)) return !isErrorMember(name);
  return /^Event(Emitter|Target)$/.test(type) && !isEmitterMember(name);
}

export const isPythonGlobal = anyOf(
  `aiter anext ascii bin breakpoint bytearray chr classmethod complex delattr divmod eval exec exit
  frozenset globals hex issubclass locals memoryview oct ord pow property quit setattr slice
  staticmethod BaseException BaseExceptionGroup ExceptionGroup GeneratorExit KeyboardInterrupt
  StopAsyncIteration StopIteration SystemExit Warning`,
  new RegExp(
    "^(Arithmetic|Assertion|Attribute|BlockingIO|BrokenPipe|Buffer|ChildProcess|Environment|EOF|" +
      "Connection(Aborted|Refused|Reset)|File(Exists|NotFound)|Import|Index|Interrupted|IO|Key|" +
      "(Is|Not)ADirectory|Lookup|Memory|ModuleNotFound|Name|NotImplemented|OS|Overflow|Permission|" +
      "ProcessLookup|Recursion|Reference|Runtime|Syntax|System|Type|Unicode(Decode|Encode)?|Value|" +
      "ZeroDivision)Error$|^((Pending)?Deprecation|Encoding|Future|Resource|Runtime|User)Warning$",
  ),
);

export const pythonBaseLacks = lacking([
  [
    /(^|\.)((Int|Str)?(Enum|Flag)|str|int)$/,
    /^(_|[a-z]+$|bit_|as_integer_ratio|is_integer|format_map|(from|to)_bytes)/,
  ],
  [/^(object|(abc\.)?ABC)$/, /^__/],
  [/^((Base)?Exception|(Key|Lookup|Runtime|Type|Value)Error)$/, /^(__|args$|add_note|with_trace)/],
  [
    /^(dict|list|set|tuple|deque|OrderedDict|User(Dict|List)|((collections|abc|typing)\.)*(Mutable)?(Mapping|Sequence|Set))$/,
    /^(_|[a-z]+$|\w*(difference|update|_to_end)$)/,
  ],
  [/^(io\.)?((Raw|Buffered|Text)?IOBase|(Bytes|String)IO)$/, /^(_|[a-z]+\d?$|line_|write_)/],
  [/^(typing\.)?NamedTuple$/, /^(_|count$|index$)/],
  [/^threading\.Thread$/, /^(_|[a-z]+$|is_alive|native_id|(get|set|is)[A-Z])/],
  [/^unittest\.TestCase$/, /^(_|[a-z]+$|assert_$|[a-z]+[A-Z])/],
]);

/** It has the methods that the bases of Django, Pydantic, Rails and Laravel have, or make from a field's name. */
export const isFrameworkMethod = anyOf(
  `filter_queryset full_clean paginate_queryset refresh_from_db render_to_response run_validation`,
  /^(get_\w+_display|check_\w*permissions|form_(in)?valid|perform_(create|update|destroy))$|^(model_(dump|validate|copy|construct)|(find|get_next|get_previous)_by_|where[A-Z])/,
);

/** It has the standard modules whose names a package often takes for a module of its own. */
export const isPythonModule = anyOf(`abc argparse array ast asyncio base64 calendar cmd code codecs
  collections concurrent copy csv dataclasses datetime decimal email enum functools glob gzip hashlib
  html http importlib inspect io itertools json keyword locale logging math numbers operator os pathlib
  pickle platform profile queue random re resource secrets select shutil signal site socket ssl
  statistics string struct subprocess sys tempfile threading time token tokenize trace types typing
  unittest urllib uuid venv warnings xml`);

export const isGoGlobal = anyOf(
  "complex imag real uintptr",
  /^(u?int(8|16|32|64)|float32|complex(64|128))$/,
);

const isGoBaseMember = anyOf("Deadline Done Err Value", /^(Try)?R?(Lock(er)?|Unlock)$/);

export function goBaseLacks(base: Path, name: string): boolean {
  // Another package's names in lower case are out of reach.
  if (base.length > 1 && /^[a-z]/.test(name)) return true;
  return /^(context\.Context|sync\.(RW)?Mutex)$/.test(base.join(".")) && !isGoBaseMember(name);
}

export const isRustGlobal = anyOf(`align_of align_of_val size_of size_of_val AsMut AsRef AsyncFn
  AsyncFnMut AsyncFnOnce Copy DoubleEndedIterator Drop Eq ExactSizeIterator Extend Fn FnMut FnOnce
  From FromIterator Future Into IntoFuture IntoIterator Iterator Ord PartialEq PartialOrd Send Sized
  Sync ToOwned ToString TryFrom TryInto Unpin dbg matches todo unimplemented unreachable`);

/** It has the standard traits that have few methods, and whose list does not grow. */
export const rustBaseLacks = lacking([
  [
    /^((std|core)\.)?((convert|fmt|ops|str)\.)?((Try)?(From|Into)|As(Mut|Ref)|Borrow(Mut)?|Clone|Debug|Default|Deref(Mut)?|Display|Drop|From(Iterator|Str)|Hash|Index(Mut)?|IntoIterator|(Partial)?(Eq|Ord))$/,
    /^([a-z]+|(try|into|as|from|clone|hash|partial)_[a-z]+|[a-z]+_mut)$/,
  ],
]);

/** It has `java.lang`, and the classes of `java.util` that older code often wrote for itself. */
export const isJavaGlobal = anyOf(
  `java javax Appendable AutoCloseable Byte Character CharSequence ClassLoader Cloneable Comparable Deprecated
  Double Enum Float FunctionalInterface Iterable Number ProcessBuilder ProcessHandle Readable
  Runnable Runtime SafeVarargs ScopedValue Short StringBuffer StringBuilder ThreadLocal Throwable Void
  AssertionError ArrayDeque Base64 BiConsumer BiFunction Consumer Deque Function HexFormat Objects
  Optional Predicate StringJoiner Supplier UUID`,
  new RegExp(
    "^(Arithmetic|ClassCast|ClassNotFound|Illegal(Access|Argument|State)|IndexOutOfBounds|" +
      "Interrupted|NullPointer|NumberFormat|Runtime|Security|UnsupportedOperation)Exception$",
  ),
);

export const javaBaseLacks = lacking([
  [
    /^((Runtime|IO|Illegal(Argument|State))?Exception|Error|Throwable)$/,
    /^(addSuppressed|get(Cause|Suppressed|(Localized)?Message)|initCause|\w+StackTrace)$/,
  ],
  [
    /^((Buffered|Filter)?((In|Out)putStream|Reader|Writer)|(Auto)?Closeable)$/,
    /^([a-z]+|markSupported|null\w+|(read|skip)(All\w+|NBytes|Line)|newLine|transferTo)$/,
  ],
  [/^(Callable|Cloneable|Comparable|Runnable|Serializable)$/, /^(call|compareTo|run)$/],
]);

/** It has the types of `System` and its usual companions that older code often wrote for itself. */
export const isCSharpGlobal =
  anyOf(`System Action ConcurrentDictionary DateOnly Func Half HashCode HashSet
  IAsyncDisposable IAsyncEnumerable Index Int128 IReadOnlyCollection IReadOnlyDictionary
  IReadOnlyList IReadOnlySet Lazy Lock Memory OrderedDictionary PeriodicTimer PriorityQueue Range
  ReadOnlySpan Span TimeOnly TimeProvider Tuple UnreachableException ValueTask ValueTuple`);

/** The longer names of .NET's methods for text and collections, which older code often wrote as extensions. */
export const isDotNetMethod = anyOf(
  `AppendFormat AppendJoin AsReadOnly BinarySearch CommonPrefixLength CompareOrdinal EnsureCapacity
  EnumerateRunes FindLastIndex IsNullOrWhiteSpace IsWhiteSpace LeftJoin LongCount OrderDescending
  PadLeft PadRight ReplaceLineEndings RightJoin SequenceCompareTo SkipWhile SymmetricExceptWith
  TakeWhile ThenByDescending ToLowerInvariant ToUpperInvariant TrimExcess TrueForAll TryCopyTo
  TryGetNonEnumeratedCount`,
  /^(Contains|Count|(Last)?IndexOf|Replace|Split)Any|^Is(Proper)?Su(b|per)setOf$|AlternateLookup$|Async(Enumerator|Enumerable)$/,
);

/** It has the names of libc and of `std` that portable code often writes for itself. */
export const isCGlobal = anyOf(
  `std accumulate all_of any any_of apply as_const basename bit_cast byte calloc clamp clock_gettime
  copy_if dirname erase erase_if exchange explicit_bzero function gcd getdelim getopt getopt_long
  gettimeofday invoke iota isinf isnan lcm lerp log2 make_shared make_unique midpoint mkdtemp mkstemp
  nanosleep none_of optional pread pwrite qsort_r realloc reallocarray realpath reverse round setenv
  shared_ptr sort span ssize ssize_t static_assert stoi string_view timegm to_string to_underlying
  trunc unique_ptr unsetenv usleep variant vsnprintf bool true false`,
  /^(u?int(8|16|32|64|ptr|max)_t|U?INT\d*_M(AX|IN)|(SIZE|PATH)_MAX|mem(r?chr|cmp|move|set|pcpy)|st[rp]n?(cpy|cat|cmp|casecmp)|str(casestr|chrnul|ptime|tok_r|tonum|tou?ll))$/,
);

const isCppBaseMember = anyOf(
  `assign at back capacity clear contains count data empty erase extract find front get_allocator
  max_size merge remove remove_if reserve resize reverse shrink_to_fit size sort splice swap top
  unique what`,
  /^(c?r?(begin|end)|(push|pop|emplace)(_back|_front)?|\w+_(range|type|from_this)|insert|\w*(iterator|reference|pointer))$/,
);

const GOOGLE_TEST_MEMBER =
  /^(SetUp|TearDown|Has\w*Failure|GetParam|IsSkipped|RecordProperty|TestBody)/;

export function cppBaseLacks(base: Path, name: string): boolean {
  if (/^(@\.)?testing\.Test(WithParam)?$/.test(base.join(".")))
    return !GOOGLE_TEST_MEMBER.test(name);
  const isKnown =
    /^std\.(vector|deque|list|stack|(priority_)?queue|exception|logic_error|runtime_error|enable_shared_from_this)$/;
  return isKnown.test(base.join(".")) && !isCppBaseMember(name);
}

/** It has `Kernel`, `Object`, `Comparable` and the standard classes, with what ActiveSupport adds. */
export const isRubyGlobal = anyOf(`abort at_exit autoload between? binding block_given? caller catch
  clamp define_singleton_method enum_for eval exec exit extend fail fork frozen? gets
  instance_of? instance_variable_get instance_variable_set instance_variables itself kind_of? methods
  object_id pp printf proc public_send putc rand readline readlines select singleton_class spawn
  sprintf srand throw to_enum trap yield_self as_json blank? deep_dup in? presence present? to_json
  to_param to_query try Array Comparable Data Dir Enumerable Enumerator Exception File Float Hash
  Integer IO Kernel Module Mutex NilClass Numeric Object Pathname Proc Process Queue Random Range
  Regexp Set String Struct Symbol Thread Time Base64 BigDecimal CGI ClosedQueueError Date DateTime
  Digest ERB Fiber FileUtils JSON Logger Net OpenSSL OpenStruct SecureRandom Socket StringIO TCPServer
  TCPSocket Tempfile Timeout URI YAML`);

/** Matches any one word, and the longer names that exceptions and `Enumerable` have, also in Rails. */
const RUBY_BASE_MEMBER =
  /^[a-z]+[?!]?$|_(by|while)$|^(as|backtrace|collect|compact|detailed|each|filter|find|flat|full|grep|in|index|reverse|set|slice|to)_/;

export function rubyBaseLacks(base: Path, name: string): boolean {
  const isKnown = /^(@\.)?(Enumerable|Struct\.<>|Exception|(Argument|Runtime|Standard)Error)$/;
  return isKnown.test(base.join(".")) && !RUBY_BASE_MEMBER.test(name) && !isRubyGlobal(name);
}

const PHP_EXCEPTION =
  /^(@\.)?(Error|Throwable|(|Domain|InvalidArgument|Logic|OutOf(Bounds|Range)|Runtime|UnexpectedValue)Exception)$/;
const PHP_EXCEPTION_MEMBER = /^(__|(get)?(message|code|file|line|previous|trace(AsString)?)$)/i;

export function phpBaseLacks(base: Path, name: string): boolean {
  return PHP_EXCEPTION.test(base.join(".")) && !PHP_EXCEPTION_MEMBER.test(name);
}

/** PHP has thousands of functions, and most belong to a family with one prefix. */
export const isPhpGlobal = anyOf(
  `abs basename ceil chr clamp compact current date define dirname empty end explode extract fdiv floor
  getenv glob hash header hrtime implode in_array intdiv intval join key lcfirst log ltrim max md5
  microtime min mkdir next ord pow range rename reset rmdir round rtrim serialize sha1 sleep sort
  sprintf substr time trim ucfirst unlink unserialize usleep ArrayAccess Attribute Closure Countable
  Exception InvalidArgumentException JsonException JsonSerializable LogicException Override
  RuntimeException Stringable Throwable TypeError ValueError`,
  /^((array|ctype|curl|file|filter|hash|iconv|iterator|json|mb|ob|openssl|password|preg|random|session|spl|str|stream)_|is_(array|bool|callable|countable|dir|file|int|iterable|numeric|object|string)$|get_(class|debug_type|object_vars)$|str(len|i?pos|rev|to(lower|upper|time)|n?cmp)$|f(open|close|read|write|sync)$)/,
);
