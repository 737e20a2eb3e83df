export interface User {
  id: number;
  login: string;
  association: string;
  isBot: boolean;
  token: string;
}

export interface UserOptions {
  association?: string;
  token?: string;
}

const OPERATOR = 'operator';
const WRITERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

export class Users {
  private readonly byLogin = new Map<string, User>();

  constructor() {
    this.add(OPERATOR, { association: 'OWNER' });
    this.add('teammate', { association: 'COLLABORATOR' });
  }

  /** Adding a login again changes its association and token. */
  add(login: string, options: UserOptions = {}): User {
    const known = this.byLogin.get(login.toLowerCase());
    const user = Object.assign(known ?? { id: 100 + this.byLogin.size }, {
      login,
      association: options.association ?? 'NONE',
      isBot: login.endsWith('[bot]'),
      token: options.token ?? `sandbox-token-${login.replace(/\W/g, '-')}`,
    });
    this.byLogin.set(login.toLowerCase(), user);
    return user;
  }

  /** A login that was never added is a stranger to every repository. */
  named(login: string = OPERATOR): User {
    return this.byLogin.get(login.toLowerCase()) ?? this.add(login);
  }

  withToken(token: string): User | undefined {
    return [...this.byLogin.values()].find((user) => user.token === token);
  }
}

export function canWrite(user: User): boolean {
  return user.isBot || WRITERS.includes(user.association);
}
