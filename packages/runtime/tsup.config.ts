import { library } from '../../scripts/tsup-presets.ts';

export default library({ index: 'src/index.ts', guard: 'src/guard/refusal.ts' });
