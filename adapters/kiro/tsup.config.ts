import { adapter } from '../../scripts/tsup-presets.ts';

export default adapter();
