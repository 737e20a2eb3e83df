// Plays each batch of seeds that it is sent.
import { parentPort, workerData } from 'node:worker_threads';

const { simulate } = (await import(workerData)).default;

parentPort.on('message', async (seeds) => {
  const outcomes = [];
  for (const seed of seeds) {
    const { violation, turns, merged } = await simulate(seed);
    outcomes.push({ seed, violation, turns, merged });
  }
  parentPort.postMessage(outcomes);
});
