// Programs written against the stand-ins' former names keep working.
export * from '@agent-loop/stand-in';
export {
  type StandIn as Sandbox,
  type StandInOptions as SandboxOptions,
  type StandInRepo as SandboxRepo,
  startStandIn as startSandbox,
} from '@agent-loop/stand-in';
