"""What the names of functions say about their effects, where their code can't be read."""

from __future__ import annotations

import re
from typing import NamedTuple


class Target(NamedTuple):
    """The names of what an analysis looks for: LFs, or slices. The rest of the analysis calls both LFs."""

    decorators: set[str]
    #: The decorators, and the other calls that make one.
    makers: set[str]
    applier: re.Pattern[str]
    #: Searches the text of a cell that doesn't parse.
    mention: re.Pattern[str]
    #: The calls that make or apply the other kind. A statement with one runs only where it is shown to be needed.
    others: re.Pattern[str] | None


LF_DECORATORS = {"labeling_function", "nlp_labeling_function", "spark_nlp_labeling_function"}
SNORKEL_MAKERS = LF_DECORATORS | {"LabelingFunction", "NLPLabelingFunction", "SparkNLPLabelingFunction"}
LFLENS_MAKERS = {"known_pairs", "pattern_spans", "dictionary_spans", "spans_after"}
SKWEAK_KINDS = ("Abstract", "Span", "Function", "Regex", "TokenConstraint", "SpanConstraint", "SpanEditor", "Gazetteer")
LFS = Target(
    LF_DECORATORS,
    SNORKEL_MAKERS | LFLENS_MAKERS | {f"{kind}Annotator" for kind in SKWEAK_KINDS},
    re.compile(r"\w*LFApplier"),
    re.compile(r"(?i)labeling_?function|LFApplier|(?:known_pairs|_spans|spans_after|Annotator)\(|@\w*preprocessor"),
    re.compile(r"(?i)\w*slicing_?function|\w*SFApplier|slice_dataframe"),
)
SLICE_DECORATORS = {"slicing_function", "nlp_slicing_function"}
SLICES = Target(
    SLICE_DECORATORS,
    SLICE_DECORATORS | {"SlicingFunction", "NLPSlicingFunction"},
    re.compile(r"\w*SFApplier"),
    re.compile(r"(?i)slicing_?function|SFApplier"),
    re.compile(r"(?i)\w*labeling_?function|\w*LFApplier"),
)

#: The packages that the worker supplies.
SUPPLIED_PACKAGES = ("snorkel", "skweak", "lflens")
SNORKEL_NAMES = SNORKEL_MAKERS | {"preprocessor", "Preprocessor", "LambdaPreprocessor", "SpacyPreprocessor"}

#: Methods that change their object, whatever its type is.
CHANGES_OBJECT = re.compile(
    r"(?:append|extend|pop)(?:left|item)?|insert|remove|discard|clear|sort|reverse|setdefault|subtract|readline"
    r"|(?:\w+_)?update|add(?:_\w+)?|(?:partial_)?fit(?:_\w+)?|seed|__\w+(?:item|attr)__"
)
#: Methods that only add to their object, so that what is in it already doesn't matter to them.
ADDS = {"append", "extend", "add"}
#: Methods that show or store their object, and leave it as it is.
SHOWS = re.compile(
    r"(?:to|save|write|dump|print|plot|show|display|export|log|get|is)(?:_\w+|[A-Z]\w*|fig|lines?|rows?|txt|z|s)?"
    r"|head|tail|sample|describe|info|debug|warning|error|hist|bar|value_counts|unique|nunique|count|sum|mean|max|min"
    r"|keys|values|items|most_common|groupby|apply|map|isna|isnull|index|format|join|split|lower|search|match|findall"
    r"|predict\w*|score|evaluate|transform|summary|lf_\w+|close|flush|download|system|mkdir|makedirs|unlink|touch"
    r"|drop\w*|fillna|sort_\w+|reset_index|rename|replace|query|merge|astype|copy|corr|exit|sleep"
)
#: Functions that change their first argument.
CHANGES_ARGUMENT = {"shuffle", "heappush", "heappop", "heapify", "insort", "setattr", "delattr", "next"}
CHANGES_ARGUMENT |= {"insort_left", "insort_right", "setitem", "delitem", "iadd", "iconcat", "ior"}
CONTAINERS = {"list", "set", "dict", "deque"}
#: Methods that count as called wherever they are passed on. Others, such as `seed`, are often plain values.
FILLS = ADDS | {"update", "insert", "setdefault", "remove", "discard", "__setitem__"}
#: Functions of installed packages that change how the package behaves.
CONFIGURES = re.compile(
    r"(?:manual_)?seed|set_?(?!option|printoptions|style|theme|context|palette|Level)\w+|add_\w+|del_word|register\w*"
    r"|load_\w*dict\w*|suggest_freq|init(?:ialize)?|configure|install_opener|factory|component"
)
#: Decorators that make a function known to a package.
REGISTERS = {"component", "factory"}
#: Calls whose result holds their arguments, and those whose result holds their arguments' items.
WRAPS = {"dict", "partial", "staticmethod", "SimpleNamespace", "defaultdict", "OrderedDict"}
COPIES_ITEMS = {"list", "tuple", "set", "sorted", "reversed", "zip", "enumerate", "chain", "filter", "tqdm", "copy"}
GIVES_ITEMS = {"get", "values", "items", "setdefault", "copy", "add_pipe", "get_pipe"}
#: Calls that can reach any variable.
REFLECTS = {"globals", "locals", "vars", "eval", "exec", "dir", "getmembers"}
#: Names that give values which differ between machines or runs, though the code doesn't.
ENVIRONMENT = {"environ", "getenv", "getpass", "dotenv_values", "expanduser", "home", "now", "today", "time", "uuid4"}
SEARCHES = {"search", "match", "fullmatch", "findall", "finditer", "compile"}
#: Packages whose results are quick to make again, or are changed by using them.
CHEAP_PACKAGES = {"re", "os", "pathlib", "collections", "itertools", "functools", "json", "csv", "io"}
CHEAP_PACKAGES.update(SUPPLIED_PACKAGES)

#: Calls that write, connect, wait or end the script, in whichever package they are.
SIDE_EFFECT_CALLS = re.compile(
    r"(?:save|write|download|upload|export|mkdir|makedirs|rmtree|rmdir|unlink|touch|urlopen|urlretrieve|extractall)\w*"
    r"|to_(?:csv|json|excel|pickle|parquet|sql|feather|hdf|disk|file)|tofile|dump|push_to_hub|connect|\w*FileHandler"
    r"|system|popen|sleep|input|exit|quit|breakpoint|parse_args|execute(?:many|script)?"
)
#: The parts of the standard library that do the same.
SIDE_EFFECT_MODULES = re.compile(
    r"(?:subprocess|socket\w*|ssl|http|urllib\.request|ftplib|smtplib|webbrowser|shutil|ctypes|multiprocessing|threading"
    r"|concurrent|signal|atexit|pdb|unittest|doctest|os\.(?:remove|rename|replace|kill|fork|spawn\w*|exec\w*|_exit))\b"
)
READS_TABLE = re.compile(r"read_(?!text|bytes)\w+|scan_\w+|load_dataset|load_from_disk")
TABLE_FILE = re.compile(r"(?i)\.(?:csv|tsv|jsonl|ndjson|parquet|xlsx?|feather)(?:\.gz)?$")
#: Packages that have no settings, so that two statements share nothing by using one.
STATELESS = {
    *SUPPLIED_PACKAGES,
    "re",
    "math",
    "string",
    "json",
    "itertools",
    "functools",
    "collections",
    "operator",
    "typing",
}
STATELESS |= {"abc", "enum", "dataclasses", "contextlib", "pathlib", "types", "copy", "logging", "statistics"}
#: Names that can change any variable of the script, and names that can run any module of the project.
CHANGES_ANY_VARIABLE = re.compile(r"globals|locals|exec|eval|(?:builtins|sys\.modules|__main__)\b.*")
DYNAMIC_IMPORTS = {"import_module", "__import__", "exec_module", "load_module", "run_path", "run_module"}
