/** Markdown without its code and HTML comments: the part in which a keyword means something. */
export function proseOf(markdown: string): string {
  return markdown.replace(
    /^ {0,3}(`{3,}|~{3,})[\s\S]*?(^ {0,3}\1|$(?![\s\S]))|`[^`\n]*`|<!--[\s\S]*?(-->|$(?![\s\S]))/gm,
    ' ',
  );
}
