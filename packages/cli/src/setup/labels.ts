import type { Config, Forge, ForgeEffect } from '@agent-loop/core/internal';

type NewLabel = Extract<ForgeEffect, { type: 'create-label' }>;

export async function missingLabels(forge: Forge, config: Config): Promise<NewLabel[]> {
  const existing = (await forge.labels()).map((name) => name.toLowerCase());
  const wanted = [
    { label: config.inProgressLabel, color: '0075ca', description: 'An agent has claimed this' },
    { label: config.blockedLabel, color: 'b60205', description: 'Parked: remove this label to resume' },
    { label: config.needsOperatorLabel, color: 'fbca04', description: 'Waits for the operator' },
    { label: config.pickLabel, color: '0e8a16', description: 'An agent may pick this' },
  ];
  return wanted.flatMap(({ label, ...look }): NewLabel[] =>
    label === null || existing.includes(label.toLowerCase())
      ? []
      : [{ type: 'create-label', label, ...look }],
  );
}
