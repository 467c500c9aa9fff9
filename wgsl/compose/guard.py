"""Refuses WGSL that would overflow the compiler's stack, which kills the whole process."""

import re
from functools import lru_cache

from wgsl.support.errors import ShaderError

# Real models stay far below these: the largest built-in one has 1,500 tokens.
MOST_TOKENS = 20_000
MOST_TOKENS_IN_A_STATEMENT = 600
MOST_NESTING = 64
MOST_ELSE_BRANCHES = 200

_TOKEN = re.compile(r"//[^\n\v\f\r\x85\u2028\u2029]*|/\*|\*/|\w+|\S")


@lru_cache(maxsize=32)
def check_size(name: str, text: str) -> None:
    counts = dict.fromkeys(("file", "statement", "nesting", "else", "comment"), 0)
    limits = {
        "file": (MOST_TOKENS, "tokens in the file"),
        "statement": (MOST_TOKENS_IN_A_STATEMENT, "tokens in one statement"),
        "nesting": (MOST_NESTING, "nested brackets"),
        "else": (MOST_ELSE_BRANCHES, "else branches"),
    }
    at = 0
    while match := _TOKEN.search(text, at):
        token, at = match[0], match.end()
        if token == "/*" or counts["comment"]:
            counts["comment"] += (token == "/*") - (token == "*/")
            # Inside a block comment, "//" starts nothing.
            at = match.start() + 1 if token.startswith("//") else at
        elif not token.startswith("//"):
            counts["file"] += 1
            counts["statement"] = 0 if token in ";{}" else counts["statement"] + 1
            counts["nesting"] = max(counts["nesting"] + (token in "([{") - (token in ")]}"), 0)
            counts["else"] += token == "else"
            for kind, (limit, what) in limits.items():
                if counts[kind] > limit:
                    line = text.count("\n", 0, at) + 1
                    raise ShaderError(f"{name}:{line}: more than {limit:,} {what}. Simplify it.")
