import { homedir } from 'node:os';
import type { LeakScanner } from '@agent-loop/core/internal';
import type { Environment } from '../processes/run-process.ts';
import { forgeTokensIn } from '../processes/without-credentials.ts';
import { askSecondRead } from './second-read.ts';
import { findSecrets } from './secrets.ts';

export interface LeakScannerOptions {
  env: Environment;
  /** Tokens that are not in the environment, such as one that came from `gh`. */
  secrets?: readonly string[];
}

/** A path starts here: this is not the middle of `src/home/x` or `example.com/home/x`. */
const PATH_START = String.raw`(?<![\w.~-])`;
/** With a slash after the name: `/home/settings` alone is more likely a route of a web app. */
const ANY_HOME = new RegExp(String.raw`${PATH_START}(/(home|Users)/[\w.-]+/|[A-Za-z]:\\+Users\\+\w)`);
/** Output is quoted from its end, and secretlint does not know a key that has lost its first line. */
const END_OF_A_KEY = /-----END (?<=[A-Za-z\d+/]{40}[\sA-Za-z\d+/=\\]{0,100}-----END )[A-Z ]{0,20}PRIVATE KEY/;

/** The check on every post. */
export function createLeakScanner({ env, secrets = [] }: LeakScannerOptions): LeakScanner {
  const tokens = [...forgeTokensIn(env), ...secrets];
  const home = (env.HOME || homedir()).replace(/\/$/, '');
  const ownHome = new RegExp(String.raw`${PATH_START}${home.replace(/\W/g, '\\$&')}(?![\w-])`);
  return {
    async scan(text) {
      const hasHome = ANY_HOME.test(text) || (home !== '' && ownHome.test(text));
      const found = await Promise.all([findSecrets({ text }, tokens), askSecondRead(text, env)]);
      const hasKey = found[0].length === 0 && END_OF_A_KEY.test(text);
      return [
        ...found.flat(),
        ...(hasKey ? ['a part of a private key'] : []),
        ...(hasHome ? ['a path in a home folder'] : []),
      ];
    },
  };
}
