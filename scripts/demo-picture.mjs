// Draws docs/demo.svg from what a real run of the built demo shows in a terminal. Needs tmux.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const COLUMNS = 80;
const CELL = { width: 8.4, height: 19 };
const MARGIN = 16;
const COLOURS = { 0: '#e6edf3', 1: '#ffffff', 2: '#8b949e', 31: '#ff7b72', 32: '#56d364', 33: '#e3b341' };
const ESCAPE = '\x1b[';

const cwd = new URL('..', import.meta.url);
const tmux = (...args) => execFileSync('tmux', ['-L', 'agent-loop-picture', ...args], { cwd }).toString();

async function playDemo() {
  const command = 'node packages/agent-loop/bin/agent-loop.cjs demo; echo "exit $?"; sleep 60';
  tmux('new-session', '-d', '-x', String(COLUMNS), '-y', '300', command);
  while (!/^exit \d/m.test(tmux('capture-pane', '-p'))) await sleep(500);
  const screen = tmux('capture-pane', '-p', '-e');
  tmux('kill-server');
  if (!screen.includes('exit 0')) throw new Error(`The demo failed:\n${screen}`);
  return screen.split('\n');
}

/** The second `run`, in which the reviewer finds the bug, down to the thread. */
function lastRun(lines) {
  const start = lines.findLastIndex((line) => line.includes('$ agent-loop run'));
  return lines.slice(start, lines.findIndex((line) => line.includes('-----')) - 1);
}

function draw(lines) {
  let colour = COLOURS[0];
  const spansOf = (line) =>
    line.split(ESCAPE).map((piece, index) => {
      const [, code, text] = index === 0 ? [null, null, piece] : /^(\d+)m(.*)/.exec(piece);
      if (code !== null && code !== '49') colour = COLOURS[code] ?? COLOURS[0];
      const escaped = text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
      return text && `<tspan fill="${colour}">${escaped}</tspan>`;
    });
  const rows = lines.map(
    (line, row) =>
      `<text x="${MARGIN}" y="${MARGIN + (row + 1) * CELL.height}" xml:space="preserve">${spansOf(line).join('')}</text>`,
  );
  const size = `width="${COLUMNS * CELL.width + 2 * MARGIN}" height="${(lines.length + 0.5) * CELL.height + 2 * MARGIN}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="Menlo, Consolas, monospace" font-size="14">
<title>A run of agent-loop demo</title>
<rect ${size} rx="8" fill="#0d1117"/>
${rows.join('\n')}
</svg>
`;
}

writeFileSync(new URL('docs/demo.svg', cwd), draw(lastRun(await playDemo())));
