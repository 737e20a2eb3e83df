import { BlockList, isIPv6 } from 'node:net';

export interface Endpoint {
  host: string;
  port: number;
}

/** `host` may start with `*.`. Without a port it stands for 80 and 443. */
export interface HostRule {
  host: string;
  port: number | null;
}

export const LOCALHOST = 'localhost';

export const REGISTRIES = [
  ...['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com', 'jsr.io', 'npm.jsr.io'],
  ...['pypi.org', 'files.pythonhosted.org'],
  ...['crates.io', 'index.crates.io', 'static.crates.io'],
  ...['proxy.golang.org', 'sum.golang.org'],
  ...['rubygems.org', 'index.rubygems.org'],
  ...['repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org'],
  ...['repo.packagist.org', 'api.nuget.org', 'repo.hex.pm', 'pub.dev'],
];

const INNER_ADDRESSES = new BlockList();
for (const subnet of [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '::/127',
  'fc00::/7',
  'fe80::/10',
]) {
  const [address = '', length] = subnet.split('/');
  INNER_ADDRESSES.addSubnet(address, Number(length), isIPv6(address) ? 'ipv6' : 'ipv4');
}

/** This machine, its network, or a cloud's metadata service. */
export function isInnerAddress(address: string): boolean {
  return INNER_ADDRESSES.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}

/** A host as people write one, or a URL. Null for anything else, and for `localhost` without a port. */
export function parseHost(text: string): HostRule | null {
  const typed = text.trim().replace(/^:?(?=\d+$)/, `${LOCALHOST}:`);
  const [, scheme, rest = ''] = /^(?:([a-z][\w+.-]*):\/\/)?(.*)$/is.exec(typed) ?? [];
  // With a scheme that it does not know, URL keeps port 80 and port 443.
  const url = URL.canParse(`any://${rest}`) ? new URL(`any://${rest}`) : null;
  const name = url?.hostname.toLowerCase().replace(/^\./, '*.').replace(/\.$/, '') ?? '';
  if (!url || !/^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:.]+])$/.test(name)) return null;
  const host = [LOCALHOST, '127.0.0.1', '[::1]', '0.0.0.0'].includes(name)
    ? LOCALHOST
    : name.replace(/[[\]]/g, '');
  const port = Number(url.port) || { http: 80, https: 443 }[scheme?.toLowerCase() ?? ''] || null;
  return host === LOCALHOST && port === null ? null : { host, port };
}

/** Whether a rule names the endpoint itself, or only a domain that it is in. */
export function permissionFor(
  rules: readonly HostRule[],
  { host, port }: Endpoint,
): 'named' | 'domain' | null {
  const fitting = rules.filter((rule) =>
    rule.port === null ? port === 80 || port === 443 : rule.port === port,
  );
  if (fitting.some((rule) => rule.host === host)) return 'named';
  return fitting.some((rule) => rule.host.startsWith('*.') && host.endsWith(rule.host.slice(1)))
    ? 'domain'
    : null;
}

/** As `contain-hosts` would list it. */
export function describeEndpoint({ host, port }: Endpoint): string {
  const name = isIPv6(host) ? `[${host}]` : host;
  return host !== LOCALHOST && (port === 80 || port === 443) ? name : `${name}:${port}`;
}
