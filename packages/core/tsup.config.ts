import { library } from '../../scripts/tsup-presets.ts';

export default library({
  index: 'src/index.ts',
  internal: 'src/internal.ts',
  guard: 'src/rules/guard/index.ts',
  judge: 'src/rules/guard/judge.ts',
});
