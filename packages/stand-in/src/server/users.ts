export type Permission =
  'actions' | 'checks' | 'contents' | 'issues' | 'pull_requests' | 'statuses' | 'administration';

export interface User {
  id: number;
  login: string;
  association: string;
  isBot: boolean;
  token: string;
  role: 'admin' | 'write' | 'read' | 'none';
  /** Null for a classic token, which has `scopes` instead. */
  grants: Partial<Record<Permission, 'read' | 'write'>> | null;
  scopes: string[];
}

export interface UserOptions {
  association?: string;
  token?: string;
  /** What they may do in every repository. By default it follows from the association. */
  role?: User['role'];
  /** Makes the token a fine-grained one or, for a bot, limits the App's. */
  grants?: User['grants'];
  scopes?: string[];
}

const OPERATOR = 'operator';
const USUAL_ROLES: Record<string, User['role']> = {
  OWNER: 'admin',
  MEMBER: 'write',
  COLLABORATOR: 'write',
  NONE: 'none',
};

export class Users {
  private readonly byLogin = new Map<string, User>();

  constructor() {
    this.add(OPERATOR, { association: 'OWNER' });
    this.add('teammate', { association: 'COLLABORATOR' });
  }

  /** Adding a login again changes its association and token. */
  add(login: string, options: UserOptions = {}): User {
    const known = this.byLogin.get(login.toLowerCase());
    const association = options.association ?? 'NONE';
    const isBot = login.endsWith('[bot]');
    const user = Object.assign(known ?? { id: 100 + this.byLogin.size }, {
      login,
      association,
      isBot,
      role: options.role ?? (isBot ? 'write' : (USUAL_ROLES[association] ?? 'read')),
      grants: options.grants ?? null,
      scopes: options.scopes ?? ['repo', 'workflow'],
      token: options.token ?? `sandbox-token-${login.replace(/\W/g, '-')}`,
    });
    this.byLogin.set(login.toLowerCase(), user);
    return user;
  }

  /** A login that was never added is a stranger to every repository. */
  named(login: string = OPERATOR): User {
    return this.byLogin.get(login.toLowerCase()) ?? this.add(login);
  }

  all(): User[] {
    return [...this.byLogin.values()];
  }

  withToken(token: string): User | undefined {
    return this.all().find((user) => user.token === token);
  }
}

export function canWrite(user: User): boolean {
  return user.role === 'admin' || user.role === 'write';
}
