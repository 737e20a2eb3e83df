import { clip, OutsideCallError, oneLine, UsageError } from '@agent-loop/core/internal';
import { complaintOf, isSignInTrouble, SIGN_IN } from './failures.ts';
import { call, type GreptileOptions, QUICK_CALL_MS } from './program.ts';

const LOWEST_MAJOR_VERSION = 3;
const INSTALL = '`npm install -g greptile@latest`, which needs Node 22';

/** Throws unless the CLI is installed, recent enough and signed in. It never signs in. */
export async function checkGreptile(options: GreptileOptions): Promise<void> {
  const version = await call(options, ['--version'], QUICK_CALL_MS);
  if (version.ending === 'missing') {
    throw new UsageError(`greptile is not installed (not on PATH): install it with ${INSTALL}`);
  }
  const [number, major] = /(\d{1,9})\.\d{1,9}\.\d{1,9}/.exec(version.stdout) ?? [];
  if (version.exitCode !== 0 || Number(major ?? 0) < LOWEST_MAJOR_VERSION) {
    const found = number ?? `unknown (${clip(oneLine(version.stdout), 100) || complaintOf(version)})`;
    throw new UsageError(
      `greploop needs greptile version ${LOWEST_MAJOR_VERSION} or later, and this one is ${found}: upgrade with ${INSTALL}`,
    );
  }

  // Signed out, it still exits 0.
  const whoami = await call(options, ['whoami'], QUICK_CALL_MS);
  const answer = oneLine(`${whoami.stdout}\n${whoami.stderr}`);
  if (isSignInTrouble(answer)) throw new UsageError(`greptile is not signed in: ${SIGN_IN}`);
  if (whoami.exitCode === 0 && /\bsigned in\b/i.test(answer)) return;
  throw new OutsideCallError(
    `\`greptile whoami\` does not confirm a sign-in (${clip(answer, 200) || complaintOf(whoami)}): check the network, or ${SIGN_IN}`,
    'credentials',
  );
}
