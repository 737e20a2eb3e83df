import { library } from '../../scripts/tsup-presets.ts';

export default library({
  index: 'src/index.ts',
  internal: 'src/internal.ts',
  guard: 'src/guard/index.ts',
  judge: 'src/guard/judge.ts',
});
