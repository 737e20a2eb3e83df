import { expect, test } from 'vitest';
import { OutsideCallError } from '../../model/errors.ts';
import { CutOffError } from '../cut-off.ts';
import { Failures } from './failures.ts';

test('an outage is time offline, and the reruns that it causes are not', () => {
  let now = 0;
  const gaps = [];
  const clock = { now: () => now, addGap: (gap) => gaps.push(gap) };
  const failures = new Failures({ clock, reporter: { report() {} } });
  const outage = new OutsideCallError('no route', 'transient');
  const rerun = new CutOffError('a check');
  for (const errors of [[outage], [outage, rerun], [rerun], [rerun], [outage]]) {
    for (const error of errors) failures.add(error);
    now += failures.endTick();
  }
  expect(gaps).toEqual([
    { from: 0, to: 500 },
    { from: 0, to: 1500 },
    { from: 7500, to: 15_500 },
  ]);
});
