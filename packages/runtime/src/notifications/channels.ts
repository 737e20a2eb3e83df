import { type Notification, UsageError } from '@agent-loop/core/internal';
import { type Environment, runProcess } from '../processes/run-process.ts';
import { type Channel, plainText, post } from './channel.ts';

const JSON_TYPE = 'application/json';
const TELEGRAM_LIMIT = 4096;
const NTFY_LIMIT = 4000;
const DISCORD_LIMIT = 2000;
const COMMAND_LIMIT = 16_000;
const COMMAND_TIMEOUT_MS = 30_000;

/** The channels that the environment sets up. Half a setting is an error, or nobody would be told. */
export function channelsOf(env: Environment): Channel[] {
  return [telegram(env), webhook(env), command(env)].filter((channel) => channel !== null);
}

function telegram(env: Environment): Channel | null {
  const token = env.AGENT_LOOP_TELEGRAM_TOKEN?.trim();
  const chat = env.AGENT_LOOP_TELEGRAM_CHAT?.trim();
  if (!token && !chat) return null;
  if (!token || !chat) {
    throw new UsageError('set both AGENT_LOOP_TELEGRAM_TOKEN and AGENT_LOOP_TELEGRAM_CHAT, or neither');
  }
  const api = addressIn(env, 'AGENT_LOOP_TELEGRAM_API') ?? 'https://api.telegram.org';
  const url = `${api.replace(/\/$/, '')}/bot${token}/sendMessage`;
  return {
    name: 'Telegram',
    send(notification) {
      const text = plainText(notification, TELEGRAM_LIMIT);
      return post(url, JSON_TYPE, JSON.stringify({ chat_id: chat, text }));
    },
  };
}

function webhook(env: Environment): Channel | null {
  const url = addressIn(env, 'AGENT_LOOP_WEBHOOK_URL');
  if (url === null) return null;
  const byHost = new URL(url).hostname.split('.').includes('ntfy') ? 'text' : 'json';
  const format = env.AGENT_LOOP_WEBHOOK_FORMAT?.trim().toLowerCase() || byHost;
  if (format !== 'text' && format !== 'json') {
    throw new UsageError('AGENT_LOOP_WEBHOOK_FORMAT must be json (Slack, Discord) or text (ntfy)');
  }
  return {
    name: 'the webhook',
    send(notification) {
      if (format === 'json') return post(url, JSON_TYPE, JSON.stringify(chatMessage(notification)));
      return post(url, 'text/plain; charset=utf-8', plainText(notification, NTFY_LIMIT));
    },
  };
}

/** Slack reads `text` and Discord `content`. A title such as `@everyone` must not ping anybody. */
function chatMessage(notification: Notification): object {
  const content = plainText(notification, DISCORD_LIMIT);
  const text = content.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const { event, url } = notification;
  return { text, mrkdwn: false, content, allowed_mentions: { parse: [] }, event, url };
}

function command(env: Environment): Channel | null {
  const shell = env.AGENT_LOOP_NOTIFY_COMMAND?.trim();
  if (!shell) return null;
  return {
    name: 'the notify command',
    async send(notification) {
      const text = plainText(notification, COMMAND_LIMIT);
      const details = {
        AGENT_LOOP_EVENT: notification.event,
        AGENT_LOOP_TEXT: text,
        AGENT_LOOP_URL: notification.url ?? '',
      };
      const { ending, exitCode } = await runProcess({
        shell,
        cwd: process.cwd(),
        env: { ...env, ...details },
        stdin: `${text}\n`,
        timeoutMs: COMMAND_TIMEOUT_MS,
      });
      if (exitCode === 0) return null;
      return { problem: exitCode === null ? ending : `exit ${exitCode}`, isFinal: exitCode === 127 };
    },
  };
}

function addressIn(env: Environment, variable: string): string | null {
  const address = env[variable]?.trim();
  if (!address) return null;
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return address;
  throw new UsageError(`${variable} is not an address: it must start with https:// or http://`);
}
