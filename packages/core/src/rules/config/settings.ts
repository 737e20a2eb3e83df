import { type ConfigKey, keyMeant, keyNamed } from './keys.ts';
import type { Line } from './sections.ts';
import { withoutComment } from './typed-text.ts';

/** Far above a real command or list. */
export const MAX_SETTING_LENGTH = 10_000;

/** A line that sets a key, or tries to. */
export interface Setting {
  line: Line;
  /** As typed. */
  name: string;
  /** For a misspelt name, the key that was meant. */
  key: ConfigKey | undefined;
  value: string;
  fault: 'unknown-key' | 'no-colon' | 'too-long' | null;
}

const BULLET = /^\s*(?:> ?)*(?:(?:[-*+•◦▪‣·–—→]|\d{1,3}[.)])\s+(?:\[x\]\s+)?|-(?=[a-z]))?/i;
const SHELL_CONTINUATION = /^\s*(?:&&|\|\|)\s/;
const KEY =
  /^([*_`"']{0,3})(\p{L}[\p{L}\d_ ‐-―-]{0,40}?)(?:[*_`"']{0,3}\s{0,40}[:=：](?!\/\/)(?:\1(?=\s|$))?)/u;
const KEY_WITHOUT_COLON =
  /^(?:\| *)?[*`]{0,3}([a-z]+(?:-[a-z]+)+)[*`]{0,3}(?: *\| *| +(?:[-–] +)?)([^\s|]+(?: \w+)?)[ |]*$/;
const PROSE_OPENERS =
  /^(?:notes?|nb|todo|tip|hint|examples?|warning|caution|important|see|why|date|roles?|reminder|remember|docs)$/i;

/** The settings among the lines. Prose is passed over. */
export function readSettings(lines: Line[]): Setting[] {
  const settings: Setting[] = [];
  let open: Setting | null = null;
  for (const line of lines) {
    const setting = settingOn(line);
    const last = settings.at(-1);
    if (line.text.trim() === '') {
      if (open?.value) open = null;
    } else if (open && continues(open, line, setting)) addItem(open, line);
    // Taken for prose, the second half of a gate would be lost without a word.
    else if (last?.line.number === line.number - 1 && SHELL_CONTINUATION.test(line.text)) addItem(last, line);
    else {
      if (setting) settings.push(setting);
      open = setting?.key && !setting.fault && /^$|^\[[^\]]*$|,$/.test(setting.value) ? setting : null;
    }
  }
  return settings;
}

/** A value may go on in bullets or indented lines under its key, as in YAML. */
function continues(open: Setting, line: Line, setting: Setting | null): boolean {
  if (line.place !== open.line.place || (setting?.key && !/^(?:reviewer|qa)$/i.test(setting.name)))
    return false;
  const indent = (text: string): number => text.search(/\S/);
  const isBullet = (text: string): boolean => /^\s*[-*+•]\s/.test(text);
  if (indent(line.text) > indent(open.line.text) || line.text.trim() === ']') return true;
  const isFencedValue = line.isFenced && !open.line.isFenced;
  return isFencedValue || (isBullet(line.text) && !isBullet(open.line.text));
}

function addItem(open: Setting, line: Line): void {
  if (open.value.length + line.text.length > MAX_SETTING_LENGTH) {
    open.fault = 'too-long';
    return;
  }
  const item = withoutComment(line.text.replace(BULLET, ''));
  const separator = open.key?.kind.isList ? ', ' : '\n';
  open.value = open.value === '' ? item : open.value + separator + item;
}

function settingOn(line: Line): Setting | null {
  const text = line.text.slice(0, MAX_SETTING_LENGTH).replace(BULLET, '').trim();
  // The whole setting may be in one code span, or in bold.
  const bare = /^(`|\*\*)([^`*:]+:\s*[^`*\s][^`*]*)\1(?:\s+#.*)?$/.exec(text)?.[2] ?? text;
  const [head, , typedName] = KEY.exec(bare) ?? [];
  if (head === undefined || typedName === undefined) return settingWithoutColon(line, bare);

  const name = typedName.trim();
  const value = withoutComment(bare.slice(head.length).trim());
  const key = keyNamed(name);
  if (key && isProseAbout(key, name, value)) return null;
  if (key)
    return { line, name, key, value, fault: line.text.length > MAX_SETTING_LENGTH ? 'too-long' : null };
  const meant = keyMeant(name);
  return looksLikeSetting(name, value, meant)
    ? { line, name, key: meant, value, fault: 'unknown-key' }
    : null;
}

function settingWithoutColon(line: Line, text: string): Setting | null {
  const [, name = '', value = ''] = (text.length < 200 && KEY_WITHOUT_COLON.exec(text)) || [];
  const key = keyNamed(name);
  return key && !value.endsWith('.') ? { line, name, key, value, fault: 'no-colon' } : null;
}

function isSentence(text: string): boolean {
  return /\s.*[\p{L}`)][.!?:]$/u.test(text.slice(-200));
}

/** `Rules: keep each change small.` begins with a key by chance. */
function isProseAbout(key: ConfigKey, name: string, value: string): boolean {
  if (key.name.includes('-') || !/^[A-Z][a-z]+$/.test(name)) return false;
  const isCommand = key.name === 'gate' || key.name === 'install';
  return isSentence(value) || (!isCommand && /^[a-z']+ [a-z']+ [a-z']+/i.test(value));
}

function looksLikeSetting(name: string, value: string, meant: ConfigKey | undefined): boolean {
  if (PROSE_OPENERS.test(name)) return false;
  if (meant?.name.includes('-')) return true;
  const isWordy = isSentence(value) || /^(?:[a-z',]+ ){4}/i.test(value);
  const isLowerCase = /^[a-z]/.test(name);
  if (isWordy || (value === '' && !(meant && isLowerCase))) return false;
  if (meant) return isLowerCase || !/^[a-z']+ [a-z']+ [a-z']+/i.test(value);
  const isTypicalValue = /^(?:\$?\d[\d.]* ?[a-z]{0,6}|on|off|true|false)$/i.test(value);
  if (name.includes(' ')) return isTypicalValue && name.split(' ').length <= 3;
  return isLowerCase || isTypicalValue;
}
