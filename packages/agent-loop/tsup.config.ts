import { command } from '../../scripts/tsup-presets.ts';

export default command();
