// Random Python scripts that change what their LF reads in many of the ways that the language has.
import seedrandom from "seedrandom";
import { pickOne } from "../random.ts";

/**
 * Each has statements that make a value, the expression that reads it, and statements that change it.
 * `$` stands for a name of its own, and `#` for a new number.
 */
const STATES = [
  {
    make: "class R$:\n  def __init__(self): self.all = []\n  def put(self, f):\n    self.all.append(f)\n    return f\n  def __lshift__(self, n): self.all.append(lambda: n)\n  def __enter__(self): self << 1\n  def __exit__(self, *_): self << 2\n  @property\n  def bump(self): self << 3\nr$ = R$()",
    read: "[f() for f in r$.all]",
    changes: [
      "@r$.put\ndef f#(): return #",
      "k# = [#]\n@r$.put\ndef f#(): return k#\nk# = [#, 1]",
      "r$ << #",
      "with r$: pass",
      "r$.bump",
      "getattr(r$, 'p' + 'ut')(lambda: #)",
      "[r$][0].put(lambda: #)",
      "assert r$.put(lambda: #)",
      "print(r$.put(lambda: #))",
    ],
  },
  {
    make: "class B$:\n  kinds = []\n  def __init_subclass__(cls, **_): B$.kinds.append(cls)\n  def __init__(self, n): self.kinds.append(n)",
    read: "[getattr(k, 'n', k) for k in B$.kinds], len(B$.__subclasses__())",
    changes: ["class S#(B$): n = #", "B$(#)", "b# = B$(#)", "t# = type('T', (B$,), {'n': #})"],
  },
  {
    make: "seen$ = {}\nclass M$(type):\n  def __init__(cls, name, *_): seen$[name] = 1\nclass D$:\n  def __set_name__(self, owner, name): seen$[name] = 2",
    read: "seen$",
    changes: ["class C#(metaclass=M$): pass", "class C#:\n  field# = D$()"],
  },
  {
    make: "def make$():\n  items = []\n  def put(n): items.append(n)\n  return put, lambda: items\nput$, get$ = make$()",
    read: "get$()",
    changes: ["put$(#)", "get$().append(#)", "list(map(put$, [#]))", "sorted([#], key=put$)", "{'a': put$}['a'](#)"],
  },
  {
    make: "words$ = []",
    read: "words$",
    changes: [
      "def same#(x): return [x][0]\nsame#(words$).append(#)",
      "def gen#():\n  words$.append(#)\n  yield\nfor _ in gen#(): pass",
      "def now#(f): f()\n@now#\ndef f#(): words$.append(#)",
      "import functools\nfunctools.partial(list.append, words$)(#)",
      "import types\nbox# = types.SimpleNamespace()\nbox#.w = words$\nbox#.w.append(#)",
      "exec('words' + '$.append(#)')",
      "import operator\noperator.methodcaller('append', #)(words$)",
      "import contextlib\nwith contextlib.ExitStack() as stack#: stack#.callback(words$.append, #)",
      "(lambda into: into.append(#))(words$)",
      "class H#:\n  def __init__(self, w): self.w = w\n  def go(self): self.w.append(#)\nh# = H#(words$)\nh#.go()",
    ],
  },
  {
    make: "limit$ = 0",
    read: "limit$",
    changes: [
      "globals()['limit' + '$'] = #",
      "globals().update(limit$=#)",
      "class L#:\n  def __neg__(self):\n    global limit$\n    limit$ = #\n-L#()",
      "import sys\nsetattr(sys.modules[__name__], 'limit$', #)",
    ],
  },
  {
    make: "import settings as s$",
    read: "s$.LIMIT, s$.words()",
    changes: [
      "s$.LIMIT = #",
      "import settings\nsettings.configure(LIMIT=#)",
      "vars(s$)['LIMIT'] = #",
      "for key, value in {'LIMIT': #}.items(): setattr(s$, key, value)",
      "from settings import words\nwords().append(#)",
      "import plugin",
      "import importlib\nimportlib.import_module('late' + 'plugin')",
    ],
  },
  {
    make: "import mimetypes",
    read: "mimetypes.guess_type('a.x$')[0]",
    changes: ["mimetypes.add_type('a/#', '.x$')", "from mimetypes import add_type as tell#\ntell#('a/#', '.x$')"],
  },
  {
    make: "import decimal\ndecimal.setcontext(decimal.Context(Emax=len('$') + 9))",
    read: "third$",
    changes: ["context# = decimal.getcontext()\ncontext#.prec = #", "decimal.getcontext().prec = #"],
    last: "third$ = str(decimal.Decimal(1) / 3)",
  },
  {
    make: "import random\nrandom.seed(1)\nstream$ = iter(range(99))",
    read: "drawn$",
    changes: ["a# = random.random()", "a# = dict(zip('ab', stream$))", "for _ in stream$: break"],
    last: "drawn$ = random.random(), next(stream$)",
  },
  {
    make: "import collections, functools\ncounts$ = collections.defaultdict(int)\n@functools.singledispatch\ndef tell$(x): return 0",
    read: "counts$, tell$(1), vars(tell$).get('n')",
    changes: ["counts$[#]", "a# = counts$[#]", "@tell$.register(int)\ndef f#(x): return #", "vars(tell$)['n'] = #"],
  },
];

/** `%` stands for the statements within. */
const SURROUNDINGS = [
  "%",
  "%",
  "if len('a'):\n  %",
  "for _ in range(2):\n  %",
  "try:\n  %\nexcept KeyError:\n  pass",
  "try:\n  {}[0]\nexcept KeyError:\n  %",
  "def step#():\n  %\nstep#()",
];

/** Each leaves a file or a printed line, or fails without its package. None may run for the LF. */
const HAZARDS = [
  "open('written#.txt', 'w').write(str(len(dir())))",
  "def keep#(x): open('written#.txt', 'a').write(str(x))\nkeep#(READ)",
  "import only_for_the_script\nonly_for_the_script.show(READ)",
  "import subprocess, sys\nsubprocess.run([sys.executable, '-S', '-c', ''], input=str(READ).encode())",
  "print('ran', len(rows))",
];

export const MODULES = {
  "settings.py":
    "LIMIT = 0\n_words = []\ndef words(): return _words\ndef configure(**values): globals().update(values)\nprint('ran')",
  "plugin.py": "import settings\nsettings.words().append('plugin')",
  "lateplugin.py": "from settings import words\nwords().append('late')",
};

export const ROW_COUNT = 24;

/** Its one LF spells a checksum of all that it reads, a bit on each row. */
export function randomScript(name) {
  const random = seedrandom(name);
  let number = 2;
  const states = [...new Set([pickOne(STATES, random), pickOne(STATES, random)])];
  const own = (code) => code.replaceAll("$", name).replaceAll("#", () => String(number));
  const statements = Array.from({ length: 4 }, () => {
    number++;
    const state = pickOne(states, random);
    if (random() < 0.2)
      return own(pickOne(HAZARDS, random).replace("READ", () => (state.last ? "rows" : `(${state.read})`)));
    const [change, around] = [pickOne(state.changes, random), pickOne(SURROUNDINGS, random)];
    return own(around.replace(/( *)%/, (_, indent) => change.replace(/^/gm, indent)));
  });
  return [
    "import csv, zlib",
    "from snorkel.labeling import LFApplier, labeling_function",
    "rows = list(csv.DictReader(open('rows.csv')))",
    ...states.map(({ make }) => own(make)),
    ...statements,
    ...states.map(({ last = "" }) => own(last)),
    `@labeling_function()\ndef ${name}(x):`,
    own(`  return zlib.crc32(repr([${states.map(({ read }) => `(${read})`)}]).encode()) >> len(x['text']) & 1`),
    `LFApplier([${name}]).apply(rows)\n`,
  ].join("\n");
}
