// Runs Khronos's validator on each file named, and fails on any error or warning.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

const WARNING = 1; // the severity; an error has 0

async function main(files) {
  let faults = 0;
  for (const file of files) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
    for (const issue of report.issues.messages.filter((message) => message.severity <= WARNING)) {
      console.log(`${path.basename(file)}: ${issue.pointer}: ${issue.message}`);
      ++faults;
    }
  }
  console.log(`${files.length} files: ${faults} errors and warnings`);
  process.exitCode = faults ? 1 : 0;
}

main(process.argv.slice(2));
