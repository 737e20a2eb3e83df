#!/usr/bin/env node
// The guard runs before every shell command of an agent, so it does not wait for the rest to load.
if (process.argv[2] === 'guard' && process.argv.length === 3) require('../dist/guard/load.cjs');
else require('../dist/bin/load.cjs');
