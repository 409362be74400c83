const { execFileSync } = require('node:child_process');
const path = require('node:path');

/** Tests outside packages/ import the build, as users do, so it must be current. */
module.exports = function buildBeforeTests() {
  execFileSync(process.execPath, [path.join(__dirname, 'build.mjs')], { stdio: 'inherit' });
};
