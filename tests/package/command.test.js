// The command `sluice-gpu`, as npm installs it. `tests/authoring/` has what it says about WGSL.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createApp, fixture, runIn, writeFiles } from "./support/app.js";
import { sluiceGpu } from "./support/command.js";

const SOUND = fixture("imported/saxpy.wgsl");
const MISTAKEN = SOUND.replace("a * x", "b * x");

const app = createApp();
const run = (...args) => sluiceGpu(app, ...args);
const read = (path) => readFileSync(join(app, path), "utf8");
const exists = (path) => existsSync(join(app, path));

test("--help describes both commands, through npx too", () => {
  const { stdout } = runIn(app, "npx", ["--no", "--", "sluice-gpu", "--help"]);
  assert.match(stdout, /^Usage: sluice-gpu types \[--check\] PATH\.\.\.\n +sluice-gpu check PATH/);
  assert.deepEqual(run("types", "-h"), { status: 0, stdout, stderr: "" });
});

test("wrong arguments are named, and exit with 2", () => {
  const refusals = [
    [[], /name a command/],
    [["typs", "a.wgsl"], /no command "typs"/],
    [["check"], /at least one file or folder/],
    [["types", "--chek", "a.wgsl"], /--chek/],
    [["check", "--check", "a.wgsl"], /only `types` takes --check/],
  ];
  for (const [args, cause] of refusals) {
    const { status, stderr } = run(...args);
    assert.equal(status, 2);
    assert.match(stderr.split("\n")[0], cause);
  }
});

test("check prints the place and the line of an error, and goes on", () => {
  writeFiles(app, { "checked/a bad.wgsl": MISTAKEN, "checked/b.wgsl": SOUND, "checked/c.wgsl": "fn f( {" });
  const { status, stdout, stderr } = run("check", "checked");
  const [heading, line, mark, second] = stderr.split("\n");
  assert.match(heading, /^checked\/a bad\.wgsl:9:44: error: .*`b`/);
  assert.equal(line, `9 | ${MISTAKEN.split("\n")[8]}`);
  assert.equal(line[mark.indexOf("^")], "b");
  assert.match(second, /^checked\/c\.wgsl:1:7: error: /);
  assert.deepEqual([status, stdout], [1, "3 files, 2 errors, 0 warnings\n"]);
  assert.ok(!exists("checked/b.wgsl.d.ts"));
});

test("check only warns of WGSL that is newer than it", () => {
  writeFiles(app, { "newer.wgsl": `enable something_new;\n${SOUND}` });
  const { status, stderr } = run("check", "newer.wgsl");
  assert.match(stderr, /^newer\.wgsl:1:8: warning: .*something_new/);
  assert.equal(status, 0);
});

test("a file that stops the checker gets a warning, and the next is still checked", () => {
  writeFiles(app, { "panic/a.wgsl": "enable f16; const c = u32(f16(70000));", "panic/b.wgsl": MISTAKEN });
  assert.match(
    run("check", "panic").stderr,
    /^panic\/a\.wgsl: warning: the file is not checked.*\npanic\/b\.wgsl:9:44: /,
  );
});

for (const command of ["types", "check"]) {
  test(`${command} names what is missing or unreadable, does the rest, and exits with 1`, () => {
    writeFiles(app, { [`${command}/last.wgsl`]: SOUND, "empty/notes.txt": "" });
    symlinkSync("nowhere", join(app, command, "dangling.wgsl"));
    symlinkSync(".", join(app, command, "folder.wgsl"));
    const { status, stdout, stderr } = run(command, "no such.wgsl", "empty", "empty/notes.txt", command);
    assert.deepEqual(stderr.trimEnd().split("\n"), [
      "no such.wgsl: error: cannot read it: no such file or directory",
      "empty: error: this folder has no .wgsl file",
      "empty/notes.txt: error: this is no .wgsl file",
      `${command}/dangling.wgsl: error: cannot read it: no such file or directory`,
      `${command}/folder.wgsl: error: cannot read it: illegal operation on a directory`,
    ]);
    assert.match(stdout, /5 files, 5 errors/);
    assert.deepEqual([status, exists(`${command}/last.wgsl.d.ts`)], [1, command === "types"]);
  });
}

test("a folder is searched in depth, but not its packages, hidden files or links to folders", () => {
  const found = ["my kernels/a b.wgsl", "my kernels/deep/er/größe.wgsl", "my kernels/LOUD.WGSL"];
  const leftOut = ["node_modules/p/a.wgsl", ".cache/a.wgsl", "._a b.wgsl"].map((name) => `my kernels/${name}`);
  writeFiles(app, Object.fromEntries([...found, ...leftOut].map((path) => [path, SOUND])));
  symlinkSync(".", join(app, "my kernels/loop"));
  assert.match(run("types", "my kernels", "./my kernels/a b.wgsl").stdout, /\n3 files, 0 errors/);
  assert.deepEqual(
    [...found, ...leftOut].filter((path) => exists(`${path}.d.ts`)),
    found,
  );
});

test("a file gives the same declaration and the same error however Windows saved it", () => {
  const text = `// Größe\n${MISTAKEN}`;
  const windows = text.replaceAll("\n", "\r\n");
  const utf16 = Buffer.from(`\ufeff${windows}`, "utf16le");
  const outcomeOf = (contents) => {
    writeFiles(app, { "saved.wgsl": contents, "saved.wgsl.d.ts": "" });
    return [run("types", "saved.wgsl"), read("saved.wgsl.d.ts"), run("check", "saved.wgsl")];
  };
  const clean = outcomeOf(text);
  assert.match(clean[1], /Größe/);
  for (const contents of [windows, `\ufeff${windows}`, utf16, Buffer.from(utf16).swap16()]) {
    assert.deepEqual(outcomeOf(contents), clean);
  }
  // Nothing in a file tells a legacy code page, so only its comments suffer.
  assert.deepEqual(outcomeOf(Buffer.from(windows, "latin1"))[2], clean[2]);
});

test("types --check fails on a declaration that is missing or stale, and writes nothing", () => {
  writeFiles(app, { "kept.wgsl": SOUND });
  assert.match(run("types", "--check", "kept.wgsl").stderr, /^kept\.wgsl: error: kept\.wgsl\.d\.ts is missing/);
  assert.ok(!exists("kept.wgsl.d.ts"));

  assert.match(run("types", "kept.wgsl").stdout, /^wrote kept\.wgsl\.d\.ts\n/);
  const checkedOutOnWindows = read("kept.wgsl.d.ts").replaceAll("\n", "\r\n");
  writeFiles(app, { "kept.wgsl": SOUND.replace("+=", "-="), "kept.wgsl.d.ts": checkedOutOnWindows });
  assert.equal(run("types", "--check", "kept.wgsl").status, 0);

  appendFileSync(join(app, "kept.wgsl"), "override N = 1;");
  const { status, stderr } = run("types", "--check", "kept.wgsl");
  assert.match(stderr, /kept\.wgsl\.d\.ts is stale/);
  assert.deepEqual([status, read("kept.wgsl.d.ts")], [1, checkedOutOnWindows]);
});

test("types leaves alone a current declaration, the app's own, and that of a file which it cannot read", () => {
  const own = "export default '';";
  writeFiles(app, { "alone/a.wgsl": SOUND, "alone/b.wgsl": SOUND, "alone/c.wgsl": SOUND, "alone/c.wgsl.d.ts": own });
  assert.match(run("types", "alone").stderr, /c\.wgsl\.d\.ts was not written by sluice-gpu/);
  const declarations = ["a", "b", "c"].map((name) => join(app, `alone/${name}.wgsl.d.ts`));
  for (const path of declarations) utimesSync(path, 1, 1);

  writeFiles(app, { "alone/b.wgsl": "struct {" });
  assert.match(run("types", "alone").stderr, /^alone\/b\.wgsl:1:8: error: /);
  assert.deepEqual(
    declarations.map((path) => statSync(path).mtimeMs),
    [1000, 1000, 1000],
  );
});

test("types names a declaration that it cannot write", () => {
  writeFiles(app, { "blocked.wgsl": SOUND });
  mkdirSync(join(app, "blocked.wgsl.d.ts"));
  const { status, stderr } = run("types", "blocked.wgsl");
  assert.match(stderr, /^blocked\.wgsl: error: cannot update blocked\.wgsl\.d\.ts: /);
  assert.equal(status, 1);
});
