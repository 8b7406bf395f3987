"""C's preprocessor. What a macro expands to has the line on which it was used."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from .tokens import Cursor, Refusal, Token, tokenize

MAX_EXPANDED_TOKENS = 1 << 18


class _Macro(NamedTuple):
    parameters: list[str] | None
    body: list[Token]


class Preprocessor:
    """Macros last from one `run` to the next, so the source sees the header's."""

    def __init__(self, evaluate: Callable[[list[Token]], int]) -> None:
        self._evaluate = evaluate
        self._macros = {"_Pragma": _Macro(["hint"], [])}
        self._budget = MAX_EXPANDED_TOKENS

    def run(self, tokens: list[Token]) -> list[Token]:
        lines: list[list[Token]] = []
        for token in tokens:
            if token.starts_line:
                lines.append([])
            lines[-1].append(token)

        result: list[Token] = []
        pending: list[Token] = []
        # Of each open #if: where it is, and whether it is `taking`, `seeking` or `done`.
        branches: list[tuple[Token, str]] = []
        for line in lines:
            live = all(state == "taking" for _, state in branches)
            if line[0].text != "#":
                pending += line if live else []
                continue
            result += self._expand(pending)
            pending = []
            word = line[1].text if len(line) > 1 else "pragma"
            if word in ("if", "ifdef", "ifndef"):
                branches.append((line[0], self._branch(word, line) if live else "done"))
            elif word in ("elif", "else", "endif"):
                if not branches:
                    raise Refusal(f"`#{word}` has no `#if`", line[0])
                start, state = branches.pop()
                if word != "endif":
                    state = self._branch(word, line) if state == "seeking" else "done"
                    branches.append((start, state))
            elif live:
                self._obey(word, line)
        if branches:
            raise Refusal("this `#if` has no `#endif`", branches[-1][0])
        return result + self._expand(pending)

    def _branch(self, word: str, line: list[Token]) -> str:
        if word == "else":
            return "taking"
        if len(line) < 3:
            raise Refusal(f"`#{word}` needs a condition", line[0])
        if word in ("ifdef", "ifndef"):
            return "taking" if (line[2].text in self._macros) == (word == "ifdef") else "seeking"
        cursor, tokens = Cursor(line[2:]), []
        while not cursor.done:
            token = cursor.next()
            if token.text == "defined":
                bracketed = cursor.accept("(")
                token = token._replace(kind="number", text=str(int(cursor.name() in self._macros)))
                if bracketed:
                    cursor.expect(")")
            tokens.append(token)
        tokens = [
            t._replace(kind="number", text=str(int(t.text == "true"))) if t.kind == "name" else t
            for t in self._expand(tokens)
        ]
        return "taking" if self._evaluate(tokens or line[:1]) else "seeking"

    def _obey(self, word: str, line: list[Token]) -> None:
        cursor = Cursor(line)
        cursor.position = 2
        if word == "define":
            name, parameters = cursor.name(), None
            if cursor.at("(") and not cursor.peek().after_space:
                parameters = [token.text for token in cursor.group() if token.text != ","]
                if "..." in parameters:
                    raise Refusal("variadic macros are not supported", line[0])
            self._macros[name] = _Macro(parameters, cursor.until())
        elif word == "undef":
            self._macros.pop(cursor.name(), None)
        elif word == "error":
            raise Refusal("#error " + " ".join(token.text for token in line[2:]), line[0])
        elif word == "include":
            if not "".join(token.text for token in line[2:]).startswith("<metal_"):
                raise Refusal("`#include` is not supported; put the text in `header`", line[0])
        elif word not in ("pragma", "warning"):
            raise Refusal(f"`#{word}` is not supported", line[0])

    def _expand(self, tokens: list[Token], active: frozenset[str] = frozenset()) -> list[Token]:
        cursor, result = Cursor(tokens), []
        while not cursor.done:
            token = cursor.next()
            macro = self._macros.get(token.text)
            if (
                macro is None
                or token.text in active
                or macro.parameters is not None
                and not cursor.at("(")
            ):
                result.append(token)
            else:
                body = self._substitute(token, macro, cursor, active)
                self._budget -= len(body) + 1
                if self._budget < 0:
                    raise Refusal(f"macros expand to over {MAX_EXPANDED_TOKENS} tokens", token)
                body = self._expand(body, active | {token.text})
                # An expansion may end in the name of a macro whose arguments follow it.
                if body and body[-1].text != token.text and cursor.at("("):
                    cursor.position -= 1
                    cursor.tokens[cursor.position] = body.pop()
                    self._budget -= 1
                result += body
        return result

    def _substitute(
        self, use: Token, macro: _Macro, cursor: Cursor, active: frozenset[str]
    ) -> list[Token]:
        given: list[list[Token]] = []
        if macro.parameters is not None:
            inside = Cursor(cursor.group())
            given = [inside.until(",")] if macro.parameters or not inside.done else []
            while inside.accept(","):
                given.append(inside.until(","))
        if len(given) != len(macro.parameters or []):
            wanted = len(macro.parameters or [])
            raise Refusal(f"`{use.text}` takes {wanted} arguments, and got {len(given)}", use)
        arguments = dict(zip(macro.parameters or [], given, strict=True))

        result: list[Token] = []
        texts = ["", *(token.text for token in macro.body), ""]
        for token, before, after in zip(macro.body, texts, texts[2:], strict=False):
            if token.text in ("#", "##"):
                continue
            piece = arguments.get(token.text, [token._replace(part=use.part, line=use.line)])
            if before == "#":
                piece = [use._replace(kind="string", text=f'"{" ".join(t.text for t in piece)}"')]
            elif before == "##" and result and piece:
                pasted = tokenize(result.pop().text + piece[0].text, use.part)
                piece = [t._replace(line=use.line) for t in pasted] + piece[1:]
            elif token.text in arguments and after != "##":
                piece = self._expand(piece, active)
            result += piece
        return result
