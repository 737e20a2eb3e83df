export type { WorkspaceOptions } from './clone.ts';
