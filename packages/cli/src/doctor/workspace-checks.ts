import type { Config } from '@agent-loop/core/internal';
import { type Checkout, findDamage, sandboxOf } from '@agent-loop/runtime';
import { containmentProblem } from '../containment.ts';
import type { Context } from '../context.ts';
import { type Diagnosis, diagnosis } from './diagnosis.ts';

export async function checkWorktrees(
  { home, env, reporter }: Context,
  checkout: Checkout,
): Promise<Diagnosis[]> {
  const damage = await findDamage({ checkout, home, env, reporter });
  return damage.map((what) => diagnosis('warn', 'git', `${what}; it is rebuilt when it is next needed`));
}

export async function checkContainment(
  context: Context,
  checkout: Checkout,
  config: Config,
): Promise<Diagnosis[]> {
  const isOn = sandboxOf({ ...context, checkout, config }) !== null;
  const problem = await containmentProblem(context);
  if (!isOn) {
    const prospect = problem?.replace(/; mend that.*/, '') ?? 'a trial shows that `contain: on` works here';
    return [diagnosis('skip', 'contain', `off; ${prospect}`)];
  }
  const proof = 'a trial could not read, write or connect outside its sandbox';
  return [problem === null ? diagnosis('ok', 'contain', proof) : diagnosis('FAIL', 'contain', problem)];
}
