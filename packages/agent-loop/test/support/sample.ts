/** All of them, or with `ONE_IN=N` every Nth, which keeps CI within its hour and `npm run check` within its minute. */
export function sampled<Item>(items: readonly Item[]): Item[] {
  const step = Number(process.env.ONE_IN ?? 1);
  if (!Number.isInteger(step) || step < 1) throw new Error('ONE_IN must be a whole number above 0');
  return items.filter((_, index) => index % step === 0);
}
