import { adapter } from '../../scripts/tsup-presets.ts';

// The library alone: the `agent-loop` package is its command.
export default adapter().slice(0, 1);
