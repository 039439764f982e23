// Builds the module with Cargo, and writes it as Base64. A module of JavaScript loads in the same way in
// Node, in a page, in a worker and through any bundler, which a .wasm file does not.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

const command = "build --quiet --profile=wasm --locked --message-format=json-render-diagnostics";
const log = execFileSync("cargo", command.split(" "), { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
const files = log
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).filenames ?? []);
const module = readFileSync(files.find((name) => name.endsWith(".wasm")));

mkdirSync("dist", { recursive: true });
writeFileSync("dist/module.js", `export default "${module.toString("base64")}";\n`);
