import type { Command } from 'commander';
import type { Context } from '../context.ts';
import { addApprove } from './approve.ts';
import { addBoard } from './board.ts';
import { addCancel } from './cancel.ts';
import { addDemo } from './demo.ts';
import { addDoctor } from './doctor.ts';
import { addDone } from './done.ts';
import { addExplain } from './explain.ts';
import { addGreploop } from './greploop.ts';
import { addGuard } from './guard.ts';
import { addLocalCi } from './local-ci.ts';
import { addLog } from './log.ts';
import { addNext } from './next.ts';
import { addPickNext } from './pick-next.ts';
import { addPr } from './pr.ts';
import { addPrPoll } from './pr-poll.ts';
import { addPrQa } from './pr-qa.ts';
import { addPrWatch } from './pr-watch.ts';
import { addProve } from './prove.ts';
import { addPull } from './pull.ts';
import { addReport } from './report.ts';
import { addRun } from './run.ts';
import { addSession } from './session.ts';
import { addSetup } from './setup.ts';
import { addStatus } from './status.ts';
import { addSteer } from './steer.ts';
import { addStop } from './stop.ts';
import { addWatch } from './watch.ts';

/** In the order that `--help` shows them. */
export const COMMANDS: ((program: Command, context: Context) => void)[] = [
  addDemo,
  addRun,
  addNext,
  addDone,
  addStop,
  addStatus,
  addBoard,
  addReport,
  addWatch,
  addSteer,
  addCancel,
  addLog,
  addExplain,
  addProve,
  addApprove,
  addGreploop,
  addPr,
  addSetup,
  addDoctor,
  addGuard,
  addPrPoll,
  addPrWatch,
  addPrQa,
  addPickNext,
  addSession,
  addPull,
  addLocalCi,
];
