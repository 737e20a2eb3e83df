import { library } from '../../scripts/tsup-presets.ts';

export default library(['src/index.ts']);
