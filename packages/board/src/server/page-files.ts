import { readFile } from 'node:fs/promises';

export interface Content {
  type: string;
  body: string | Buffer;
}

const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><circle cx="16" cy="16" r="11" fill="none" stroke="#4f5bd5" stroke-width="6" stroke-linecap="round" stroke-dasharray="54 16"/></svg>';

function html(token: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>agent-loop</title>
<link rel="icon" href="icon.svg?token=${token}">
<link rel="stylesheet" href="main.css?token=${token}">
<script type="module" src="main.js?token=${token}"></script>
<div id="board"></div>
</html>`;
}

/** Every build puts the page in a folder beside the one that holds this code. */
function built(name: string): Promise<Buffer> {
  return readFile(new URL(`../page/${name}`, import.meta.url));
}

export async function pageFile(path: string, token: string): Promise<Content | null> {
  if (path === '/') return { type: 'text/html; charset=utf-8', body: html(token) };
  if (path === '/icon.svg') return { type: 'image/svg+xml', body: ICON };
  if (path === '/main.css') return { type: 'text/css; charset=utf-8', body: await built('main.css') };
  if (path === '/main.js') return { type: 'text/javascript; charset=utf-8', body: await built('main.js') };
  return null;
}
