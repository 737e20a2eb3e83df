import { FORGE_CONTRACT } from '@agent-loop/testkit/internal';
import { StageClock } from './support/stage-clock.ts';
import { test } from './support/world.ts';

for (const [title, check] of Object.entries(FORGE_CONTRACT)) {
  test(title, async ({ createWorld }) => {
    const clock = new StageClock();
    const { forge, repo } = await createWorld({ clock });
    await check({ forge, people: repo, advance: (ms) => clock.advance(ms), canRerun: false });
  });
}
