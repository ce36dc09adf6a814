// Runs the commands of the recipe in docs/checks.md as they stand there.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../../scripts/paths.ts";
import { checkedProject, WORSE_RULES } from "../../../support/checked-project.ts";
import { lflens } from "../../../support/cli.ts";
import { exists, makeFolder, readText, writeFiles } from "../../../support/folders.ts";
import { packTarball } from "../../../support/installed-package.ts";

const [, RECIPE] = readText(ROOT, "docs/checks.md").split("## In CI");
const blockOf = (language) => RECIPE.split(`\`\`\`${language}\n`)[1].split("```")[0];
const STEPS = [...blockOf("yaml").matchAll(/- run: (.*)/g)].map(([, command]) => command).join("\n");

const env = {
  ...process.env,
  ...{ GIT_AUTHOR_NAME: "test", GIT_AUTHOR_EMAIL: "test@example.com" },
  ...{ GIT_COMMITTER_NAME: "test", GIT_COMMITTER_EMAIL: "test@example.com" },
  ...{ npm_config_prefer_offline: "true", npm_config_audit: "false" },
};

/** As a CI job does, it stops at the first command that fails. */
const shell = (cwd, script) => spawnSync("bash", ["-e", "-c", script], { cwd, env, encoding: "utf8" });

function inFreshClone(root) {
  const clone = makeFolder();
  expect(spawnSync("git", ["clone", root, clone]).status).toBe(0);
  expect(exists(clone, ".lflens")).toBe(false);
  return { clone, ...shell(clone, STEPS) };
}

test("the recipe passes in a fresh clone, and fails once a commit makes the model worse", async () => {
  const root = makeFolder(checkedProject({ testScore: 0.5, slices: { music: 0.9 }, baseline: "model", fall: 0.01 }));
  fs.copyFileSync(packTarball(makeFolder()), path.join(root, "lflens.tgz"));
  const setUp = shell(root, `git init\n${blockOf("sh")}`);
  expect(setUp.status, setUp.stderr).toBe(0);

  const good = inFreshClone(root);
  expect([good.status, good.stdout.match(/^pass/gm)?.length], good.stderr).toEqual([0, 3]);

  writeFiles(root, { "lfs/rules.lfr": WORSE_RULES });
  expect(shell(root, "git commit --all --message worse").status).toBe(0);
  const bad = inFreshClone(root);
  expect([bad.status, bad.stdout.match(/^FAIL.*/gm)]).toEqual([
    1,
    [expect.stringMatching(/fall at most 1.0 points: .* 70.0%, 20.0 points below the 90.0% of the model in "model"/)],
  ]);

  const { status, stdout } = await lflens(bad.clone, "check", "--json", "--baseline", "1");
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    { passed: false, checks: [{ value: 0.7 }, { slice: "music" }, { name: "fall", value: null }] },
  ]);
}, 300_000);
