# How program lines and tests are spoken of.

# Programs whose arguments may be plain words: "make test", "npm run unit tests".
known:
  [make, npm, npx, pnpm, yarn, bun, deno, node, python, python3, pip, uv, poetry, pytest, tox, nox, jest, vitest, mocha,
   cargo, go, git, gradle, mvn, dotnet, rake, bundle, docker, kubectl, ruff, mypy, black, flake8, pylint, eslint, prettier,
   tsc, ls, cat, head, tail, wc, find, tree, du, rm, cp, mv, mkdir, touch, chmod, sh, bash, sudo, env, time, cd]
# How a program's name may be heard.
heardAs: {pie test: pytest, py test: pytest, pi test: pytest, pietest: pytest, pi-test: pytest, n p m: npm, python 3: python3}
# What runs a script that is only named.
interpreters: {.py: python3, .js: node, .mjs: node, .cjs: node}
# These take any text.
talkers: [echo, printf, say, grep, rg, git, sudo, sh, bash, logger, notify-send, cowsay]
# Of those, these take paths too, before any option.
takePaths: [git, grep, rg, sh, bash]
# These make the files that they are given, so a name is never taken for another.
makers: [touch, mkdir, cp, mv, ln, tee, tar, zip]
# A line is a sentence if it has one of these as a word of its own, unless an option takes it.
sentenceWords: [the, my, our, your, those, these, that, which, only, failing, failed]
# So is one that has these, if its program isn't known.
descriptions: [tests, suite, specs, ones, a, an, "on", for, of, with, against, called, named]
# No program has these names.
notPrograms: [only, everything, tests, suite, failing, failed, it, them, what, whatever, something, one]
# `just` is a program, but not before a test or a file.
hedges: [just]
# "Pytest on x.py".
prepositions: ["on", against, over, for, with]
fileNouns: [the, file, folder, directory]

# All the tests are any of the `suite` words, with any of the `whole` ones.
suite: [test, tests, suite, suites, spec, specs, testsuite, everything, lot, all, retest]
runners: [pytest]
whole: [the, my, our, of, whole, full, entire, complete, every, project, project's, unit, them]
testNouns: [test, tests, suite, spec, specs]
# Before a test's name, and no part of it.
testLeads: [pytest, "on", for, the, my, our, just, only, called, named]
# Words that pick tests by something other than a name.
notNames: [failing, failed, broken, red, passing, remaining, other, rest, same, last, first, next, new, slow, fast, some]
pointers: [it, them, that, those, this, these]
# "That test", "that one".
pointedAt: [test, tests, one, ones, file, job, program, same]
