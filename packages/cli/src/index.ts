export type { Host } from './context.ts';
export { type Cli, type CliOptions, createCli } from './create-cli.ts';
export { defaultPorts, type PortFactories } from './default-ports.ts';
