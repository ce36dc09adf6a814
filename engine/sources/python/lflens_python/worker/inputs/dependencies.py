"""What a loaded file depends on beside its LFs' fingerprints: packages, shared state, and the code around them."""

from __future__ import annotations

import dis
import importlib.util
import itertools
import marshal
import os
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from ...analysis.known_names import SUPPLIED_PACKAGES
from ...analysis.syntax.source import Source
from ...channel import Message
from ...origins import is_standard
from ..fingerprints.fingerprint import Fingerprinter, LfFingerprint
from ..fingerprints.setup import Setup
from ..fingerprints.uses import Uses
from ..loading.loaded_file import LoadedFile
from ..missing import Missing
from .bytecode import codes_of, texts_in, with_nested
from .readable import readable_columns

WRITING_OPERATIONS = {"STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "DELETE_ATTR", "DELETE_SUBSCR"}
WRITING_NAMES = {"setattr", "delattr", "append", "extend", "insert", "remove", "pop", "popitem", "clear", "sort"}
WRITING_NAMES |= {"reverse", "add", "discard", "update", "setdefault", "putenv", "exec", "eval"}
#: Paths are looked for in small and flat values, such as settings, and not in word lists.
MAX_SETTINGS, SETTINGS_DEPTH = 100, 4
MAX_FORMER_FINGERPRINTS = 32


def fingerprints_of(file: LoadedFile, roots: list[str], is_portable: bool) -> list[LfFingerprint]:
    """Fingerprints each of the file's LFs by what it can reach now."""
    fingerprints = {}
    given = {id(lf) for lf in file.report.lfs}
    for execution in file.executions:
        shared = Fingerprinter(execution, roots, is_portable)
        for made in (each for each in execution.made if id(each.lf) in given):
            fingerprints[id(made.lf)] = LfFingerprint(shared, made, Uses({}))
    return [fingerprints[id(lf)] for lf in file.report.lfs]


def former_fingerprints(file: LoadedFile, root: str) -> list[list[str]]:
    """For each LF, the fingerprints that its paid answers may have in version 1 of their format.

    In that version, an object went by any one of the variables of one name that held it.
    """
    found: dict[int, set[str]] = {id(lf): set() for lf in file.report.lfs}
    for execution in file.executions:
        same_named = Fingerprinter(execution, [root], True).same_named
        for choice in itertools.islice(itertools.product(*same_named.values()), MAX_FORMER_FINGERPRINTS):
            shared = Fingerprinter(execution, [root], True)
            shared.variables.update(zip(same_named, choice))
            for made in execution.made:
                if id(made.lf) in found:
                    found[id(made.lf)].add(LfFingerprint(shared, made, Uses({})).fingerprint)
    return [sorted(found[id(lf)]) for lf in file.report.lfs]


def dependencies_of(file: LoadedFile, root: str, sources: list[Any] | None) -> Message:
    """`sources` are the paths and contents of the file's code. They are given only if its LFs run on demand."""
    codes = codes_of(file.plan)
    instructions = [each for code in codes for each in dis.get_instructions(code)]
    own = {name.split(".")[0] for namespace in file.plan.namespaces for _, name in namespace.imports}
    imported = {each.argval.split(".")[0] for each in instructions if each.opname == "IMPORT_NAME"}
    paths = {name: _path_of_package(name) for name in sorted(imported - own - {"", *SUPPLIED_PACKAGES})}
    packages = {name: path for name, path in paths.items() if path}
    names = {name for code in codes for name in code.co_names}
    # Snorkel's NLP classes import spaCy.
    may_import = any(word in name.lower() for name in names for word in ("import", "nlp", "spacy"))
    message: Message = {
        "packages": packages,
        "usesPackages": bool(packages) or may_import,
        "changesShared": not WRITING_NAMES.isdisjoint(names) or any(map(_writes, instructions)),
    }
    if sources is not None:
        parsed = [Source(path, content) for path, content in sources]
        # Setup changes the syntax trees, so this comes first.
        message["columns"] = [readable_columns(lf, parsed) for lf in file.report.lfs]
        setup = Setup(parsed, codes)
        shared = _words_in(setup.codes)
        fingerprints = fingerprints_of(file, [root, os.path.realpath(root)], is_portable=True)
        message["portableFingerprints"] = [each.fingerprint for each in fingerprints]
        message["formerFingerprints"] = former_fingerprints(file, root)
        message["setup"] = setup.digest
        if file.plan.former_codes is not None:
            former = with_nested([marshal.loads(code) for code in file.plan.former_codes])
            message["formerSetup"] = Setup([Source(path, content) for path, content in sources], former).digest
        message["words"] = [sorted(shared | each.texts | _words_in(with_nested(each.codes))) for each in fingerprints]
        functions = [getattr(lf, "_f", None) for lf in file.report.lfs]
        message["memos"] = [_memos_of(each, functions, file.plan.lf_file.path) for each in fingerprints]
    return message


def _memos_of(lf: LfFingerprint, lf_functions: list[Any], file: str) -> list[str]:
    """Keys for the helpers that may remember a call's result. LFs that remember things themselves have one key."""

    def remembers(value: Any) -> bool:
        if info := lf.shared.info_of(value):
            return info.keeps_state
        # A package's decorator, such as those of functools and cachetools, may be a cache.
        is_wrapper = type(value) is FunctionType or type(value).__name__ == "_lru_cache_wrapper"
        return is_wrapper and any(name.startswith(("cache", "__cache")) for name in dir(value))

    own = set(map(id, lf_functions))
    return sorted({file if id(each) in own else f"{file}:{id(each)}" for each in lf.reached() if remembers(each)})


def texts_of(file: LoadedFile) -> set[str]:
    """The strings in a file's code and in its variables."""
    scopes = [vars(module) for execution in file.executions for module in execution.modules]
    values = [value for scope in scopes for name, value in scope.items() if not name.startswith("__")]
    return texts_in(codes_of(file.plan)) | {text for value in values for text in _strings_in(value, SETTINGS_DEPTH)}


def _strings_in(value: Any, depth: int) -> Iterator[str]:
    # What stands for a missing value has every method, and so passes for a path.
    if type(value) is str or (issubclass(type(value), os.PathLike) and type(value) is not Missing):
        yield str(value)
    elif type(value) in (dict, list, tuple) and depth > 0 and len(value) <= MAX_SETTINGS:
        for item in value.values() if type(value) is dict else value:
            yield from _strings_in(item, depth - 1)


def _words_in(codes: list[CodeType]) -> set[str]:
    return texts_in(codes) | {name for code in codes for name in code.co_names if "env" in name}


def _writes(instruction: dis.Instruction) -> bool:
    name = instruction.opname
    is_in_place = name.startswith("INPLACE_") or (name == "BINARY_OP" and instruction.argrepr.endswith("="))
    return is_in_place or name in WRITING_OPERATIONS


def _path_of_package(package: str) -> str | None:
    """Gives a package's folder or its one file without importing it, or None if it is standard or missing."""
    try:
        spec = importlib.util.find_spec(package)
    except (ImportError, ValueError):
        return None
    path = spec and next(iter(spec.submodule_search_locations or []), spec.origin if spec.has_location else None)
    return path if path and not is_standard(path) else None
