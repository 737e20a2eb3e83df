/** What GitHub would answer with an error status. The direct API throws it as it is. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly detail: string | null = null,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export function invalid(detail: string): Refusal {
  return new Refusal(422, 'Validation Failed', detail);
}

export function found<Thing>(thing: Thing | null | undefined): Thing {
  if (thing === null || thing === undefined) throw new Refusal(404, 'Not Found');
  return thing;
}
