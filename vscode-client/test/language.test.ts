import assert from "node:assert/strict";
import { test } from "node:test";

import { indentationRules } from "../language/configuration.json";

const [opens, closes] = [indentationRules.increaseIndentPattern, indentationRules.decreaseIndentPattern].map(
  ({ pattern, flags }) => new RegExp(pattern, flags),
);
const matching = (pattern: RegExp, lines: string[]) => lines.filter((line) => pattern.test(`    ${line}`));

test("the head of a block indents the next line, and a whole statement does not", () => {
  const heads = ["if n is even", "IF a > b THEN", "for each x in xs:", "FOR i ← 1 TO 3", "repeat n times", "REPEAT"];
  heads.push("else", "else if n < 0", "while n > 0 do", "function f(n)", "def f(a, b):", "if (x) {");
  const others = ["read n", "if n < 2 then return false", "if x > 0: x = 1", "for i ← 1 to n do read A[i]"];
  others.push("format = 3", "loop = 0", "// steps:", "if x is even, halve it", "while (x) x--;", "else print 0");
  assert.deepEqual(matching(opens, [...heads, ...others]), heads);
});

test("an end marker steps back, and a name that starts like one does not", () => {
  const markers = ["ENDIF", "end while", "else", "ELSE", "NEXT i", "until n = 0", "}"];
  const others = ["end = 3", "end", "endpoint = 1", "next = head", "next is 3", "elsewhere = 2"];
  assert.deepEqual(matching(closes, [...markers, ...others]), markers);
});
