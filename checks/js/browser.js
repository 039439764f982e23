// Runs the known answers and the installed package's example page in headless Chromium.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { chromium } from "playwright-core";

const server = createServer(async ({ url }, response) => {
  const type = { js: "text/javascript", html: "text/html" }[url.split(".").pop()] ?? "application/octet-stream";
  const body = await readFile(url.startsWith("/crates/") ? process.env.GOPPA_ROOT + url : `.${url}`);
  response.writeHead(200, { "content-type": type }).end(body);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const origin = `http://127.0.0.1:${server.address().port}`;

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
const page = await browser.newPage();
const requests = [];
page.context().on("request", (request) => requests.push(request.url()));
await page.goto(`${origin}/node_modules/goppa/js/example/index.html`);
await page.getByText("FrodoKEM-976-AES: the two secrets agree").waitFor();
await page.getByLabel("Parameter set").selectOption("mceliece348864f");
await page.getByRole("button").click();
await page.getByText("mceliece348864f: the two secrets agree").waitFor();
assert.match(await page.locator("tbody").innerText(), /public key\s+261,120\s+\d+\.\d/);
assert.ok(requests.length > 2 && requests.every((url) => url.startsWith(`${origin}/node_modules/goppa/`)));

const count = await page.evaluate(async () => {
  const read = async (name) => new Uint8Array(await (await fetch(`/crates/${name}`)).arrayBuffer());
  const { knownAnswers } = await import("/answers.js");
  return knownAnswers(await import("/node_modules/goppa/js/dist/index.js"), read);
});
assert.ok(count > 100);
console.log(`Chromium ${browser.version()}: the example page, and ${count} known answers`);
await browser.close();
server.close();
