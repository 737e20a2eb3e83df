import type { ApiRequest } from './api.ts';
import { hasOption, readArguments, splitAt, valuesOf } from './arguments.ts';
import { isRecord, parseJson } from './json.ts';
import { isKnown, UNKNOWN } from './shell/invocation.ts';

/** The text of a file that a command names, or `UNKNOWN`. `-` is its input. */
export type FileText = (path: string) => string;

type Field = [name: string, value: string | undefined];

const GH_FIELDS = '-f -F --field --raw-field';
const GH_VALUED = `${GH_FIELDS} -X --method --input -H --header -q --jq -t --template -p --preview --cache --hostname -R --repo`;
const CURL_BODY = '-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form';
const CURL_VALUED = `${CURL_BODY} -T --upload-file -X --request --url -H --header -u --user -o --output -w --write-out -A --user-agent -b --cookie -c --cookie-jar -e --referer -m --max-time --connect-timeout --retry -x --proxy -D --dump-header --oauth2-bearer --cacert`;
const WGET_VALUED = '--method --post-data --post-file --body-data --body-file --header -O -o';

/** `words` are those of `gh api`, without `api`. */
export function ghRequests(words: string[], fileText: FileText): ApiRequest[] {
  const args = readArguments(words, GH_VALUED);
  const fields = valuesOf(args, GH_FIELDS).map((text): Field => {
    const [name, value] = splitAt(text, '=');
    return [name, value?.startsWith('@') ? fileText(value.slice(1)) : value];
  });
  const bodies = valuesOf(args, '--input').map(fileText);
  const method = valuesOf(args, '-X --method').at(-1) ?? (fields.length + bodies.length > 0 ? 'POST' : 'GET');
  return requests(method, args.operands, [...fields, ...bodies.flatMap(fieldsOf)]);
}

export function httpRequests(program: string, words: string[], fileText: FileText): ApiRequest[] {
  if (program === 'curl') return curlRequests(words, fileText);
  if (program === 'wget') return wgetRequests(words, fileText);
  return ['http', 'https', 'xh'].includes(program) ? httpieRequests(words, fileText) : [];
}

function curlRequests(words: string[], fileText: FileText): ApiRequest[] {
  const args = readArguments(words, CURL_VALUED);
  const bodies = [
    ...valuesOf(args, CURL_BODY).map((text) => (text.startsWith('@') ? fileText(text.slice(1)) : text)),
    ...valuesOf(args, '-T --upload-file').map(fileText),
  ];
  const implied = bodies.length > 0 && !hasOption(args, '-G --get') ? 'POST' : 'GET';
  const method = valuesOf(args, '-X --request').at(-1) ?? implied;
  return requests(method, [...args.operands, ...valuesOf(args, '--url')], bodies.flatMap(fieldsOf));
}

function wgetRequests(words: string[], fileText: FileText): ApiRequest[] {
  const args = readArguments(words, WGET_VALUED);
  const files = valuesOf(args, '--post-file --body-file');
  const bodies = [...valuesOf(args, '--post-data --body-data'), ...files.map(fileText)];
  const method = valuesOf(args, '--method').at(-1) ?? (bodies.length > 0 ? 'POST' : 'GET');
  return requests(method, args.operands, bodies.flatMap(fieldsOf));
}

function httpieRequests(words: string[], fileText: FileText): ApiRequest[] {
  const { operands } = readArguments(words, '-a --auth -A --auth-type -o --output');
  const named = /^[a-z]+$/i.test(operands[0] ?? '') ? operands.shift() : undefined;
  const [url = '', ...items] = operands;
  const given = items.filter((item) => /^\w+=(?!=)/.test(item)).map((item) => splitAt(item, '='));
  const fields = [...given, ...fieldsOf(fileText('-'))];
  return requests(named ?? (fields.length > 0 ? 'POST' : 'GET'), [url], fields);
}

function requests(method: string, urls: string[], fields: Field[]): ApiRequest[] {
  const field = (wanted: string): string[] =>
    fields.flatMap(([name, value = '']) => {
      if (!isKnown(name)) return [UNKNOWN];
      return name === wanted ? [value] : [];
    });
  return urls.map((url) => ({ method, url, field }));
}

/** A body is JSON or a form. */
function fieldsOf(body: string): Field[] {
  if (body.trim() === '') return [];
  if (/^\w+=/.test(body)) return body.split('&').map((pair) => splitAt(pair, '='));
  const json = parseJson(body.replaceAll(UNKNOWN, '\\u0000'));
  if (!isRecord(json)) return [[UNKNOWN, UNKNOWN]];
  return Object.entries(json).map(([name, value]) => [name, String(value)]);
}
