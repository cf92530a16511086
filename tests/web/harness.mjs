// The `agon` command and a real browser, for the tests and the benchmark. AGON names the binary, and
// NODE_PATH the folder that holds playwright-core.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const { chromium } = createRequire(import.meta.url)("playwright-core");
export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const AGON = resolve(process.env.AGON ?? join(ROOT, "target/debug/agon"));

/** A name that runs code wherever it is taken for markup. */
export const MARKUP = "</script><img src=x onerror=alert(1)>";

export class Lab {
  folder = mkdtempSync(join(tmpdir(), "agon-web-"));
  #servers = [];
  #browser;

  path(name) {
    return join(this.folder, name);
  }

  write(name, text) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
    return name;
  }

  remove(name) {
    rmSync(this.path(name), { recursive: true });
  }

  /** A built-in agent under another name, with `more` added to its manifest. */
  variant(name, builtin, more, folder = name) {
    const manifest = readFileSync(join(ROOT, `manifests/${builtin}.yaml`), "utf8");
    this.write(
      `${folder}/agent.yaml`,
      `${manifest.replace(/^name: .*/m, `name: "${name}"`).replace("../../guests", join(ROOT, "guests"))}\n${more}\n`,
    );
  }

  /** Runs a command. Its words are split at spaces, and `more` are passed whole. */
  agon(line, ...more) {
    return execFileSync(AGON, [...line.split(" "), ...more], {
      cwd: this.folder,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 28,
    });
  }

  json(line, ...more) {
    return JSON.parse(this.agon(`${line} --json`, ...more));
  }

  /** Starts a command that serves, and returns the first address that it prints. */
  async serve(line) {
    const server = spawn(AGON, line.split(" "), { cwd: this.folder });
    this.#servers.push(server);
    const said = [];
    return new Promise((found, failed) => {
      for (const input of [server.stdout, server.stderr]) {
        createInterface({ input }).on("line", (text) => {
          const url = text.match(/http:\/\/127\.0\.0\.1:\d+[^\s"]*/);
          if (url) found(url[0]);
          else if (said.length < 20) said.push(text);
        });
      }
      server.on("close", () => failed(new Error(`agon ${line}: ${said.join("\n")}`)));
    });
  }

  /** A page in a profile of its own. `page.problems` gathers console errors, dialogs and requests to other hosts. */
  async page(options = {}) {
    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    this.#browser ??= await chromium.launch({ executablePath, args: ["--disable-quic"] });
    const page = await (
      await this.#browser.newContext({ viewport: { width: 1360, height: 820 }, ...options })
    ).newPage();
    page.setDefaultTimeout(60_000);
    page.problems = [];
    page.on(
      "console",
      (message) => ["error", "warning"].includes(message.type()) && page.problems.push(message.text()),
    );
    page.on("pageerror", (error) => page.problems.push(error.stack));
    page.on("dialog", (dialog) => page.problems.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on(
      "request",
      (request) => /^https?:\/\/(?!127\.0\.0\.1)/.test(request.url()) && page.problems.push(request.url()),
    );
    return page;
  }

  /** Runs `use` on a new page at `url`, and insists on a clean console. */
  async visit(url, use, options) {
    const page = await this.page(options);
    try {
      await page.goto(url);
      await use(page);
    } finally {
      await page.context().close();
      assert.deepEqual(page.problems, []);
    }
  }

  async stopServers() {
    const running = this.#servers.splice(0).filter((server) => server.exitCode === null);
    return Promise.all(running.map(async (server) => server.kill() && (await once(server, "close"))[0]));
  }

  async close() {
    await this.#browser?.close();
    await this.stopServers();
    this.remove(".");
  }
}

/** Waits until the player has drawn this position, through this seat's eyes, and has every line. */
export const shows = (page, position, seat = "") =>
  page.waitForSelector(`.player[data-position="${position}"][data-seat="${seat}"][data-loaded="true"]`);

export async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Sign in" }).click()]);
}

export const tab = (page, name) => page.getByRole("tab", { name, exact: true }).click();

/** The text of each cell of each row that `selector` finds. */
export const rows = (page, selector) =>
  page.$$eval(selector, (rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));

export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true };

export async function assertFits(page) {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width, page.url());
}
