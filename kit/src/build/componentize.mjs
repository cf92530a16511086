import { readFile, writeFile } from "node:fs/promises";
import process from "node:process";
import { componentize } from "@bytecodealliance/componentize-js";

const [folder, witPath, worldName, output] = process.argv.slice(1);
// The working folder is the one that imports can reach.
process.chdir(folder);
try {
  const { component } = await componentize({
    sourcePath: `${process.cwd()}/main.js`,
    witWorld: await readFile(witPath, "utf8"),
    worldName,
    disableFeatures: ["http", "fetch-event"],
  });
  await writeFile(output, component);
} catch (error) {
  // The stack would be the tool's own.
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
