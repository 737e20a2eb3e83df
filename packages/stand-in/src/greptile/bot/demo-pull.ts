// The branch of the greploop demo, as a pull request that the stand-in bot reviews.
import * as z from 'zod';
import type { StandInRepo } from '../../server/stand-in-repo.ts';
import { PATH, playGreploopTurn, REMARKS, SOURCE } from '../cli/demo-branch.ts';
import type { BotRemark, BotScript } from './greptile-bot.ts';

export function openVoucherPull(repo: StandInRepo): number {
  return repo.openPull({
    branch: 'vouchers',
    title: 'Add vouchers',
    body: 'A voucher takes money off the bill.',
    files: { [PATH]: SOURCE },
  });
}

/** Like the real bot, it does not repeat a remark on lines that it has seen. */
export const reviewVoucherPull: BotScript = ({ count, read }) => {
  const lines = read(PATH).split('\n');
  const remarks = REMARKS.filter(({ fixed }) => fixed || count === 1).flatMap(
    ({ about, severity = 'P2', body }): BotRemark | [] => {
      const line = lines.findIndex((text) => text.includes(about)) + 1;
      const [title = '', text] = body.replaceAll('**', '').split('\n\n');
      return line === 0 ? [] : { path: PATH, line, severity, title, text };
    },
  );
  return { score: remarks.length > 0 ? 2 : 5, remarks };
};

const briefSchema = z.looseObject({ findings: z.array(z.object({ id: z.string(), body: z.string() })) });
const resultSchema = z.looseObject({ verdicts: z.array(z.looseObject({ id: z.string() })).optional() });

/** The greploop demo's agent. The bot's findings go by their thread, so they are told by their title. */
export function playVoucherTurn(json: unknown): object {
  const brief = briefSchema.parse(json);
  const known = brief.findings.map(({ id, body }) => ({
    id,
    remark: REMARKS.find((remark) => body.startsWith(remark.body.split('\n')[0] ?? '')),
  }));
  const result = resultSchema.parse(
    playGreploopTurn({ ...brief, findings: known.map(({ remark }) => ({ id: remark?.id })) }),
  );
  const idOf = (name: string): string | undefined => known.find(({ remark }) => remark?.id === name)?.id;
  if (result.verdicts)
    return { ...result, verdicts: result.verdicts.map((verdict) => ({ ...verdict, id: idOf(verdict.id) })) };
  return {
    ...result,
    fixes: known.map(({ id, remark }) => ({ id, files: [PATH], note: `Now \`${remark?.fixed}\`` })),
  };
}
