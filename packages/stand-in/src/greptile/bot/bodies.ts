export interface BotRemark {
  path: string;
  line: number;
  severity: 'P0' | 'P1' | 'P2';
  isSecurity?: boolean;
  title: string;
  text?: string;
}

export const NOTICES = {
  skipped: '<!-- greptile-status -->\nToo many files changed for review (212 files, 100 file limit).',
  error: '<!-- greptile-status -->\nGreptile encountered an error while reviewing this PR.',
  'out-of-credit': '`operator` has reached the 50-credit limit for trial accounts.',
};

function badge(name: string): string {
  return `<img alt="${name}" src="https://assets.greptile.example/badges/${name.toLowerCase()}.svg" align="top">`;
}

export function inlineBody({ severity, isSecurity, title, text = '' }: BotRemark): string {
  const badges = [severity, ...(isSecurity ? ['security'] : [])].map(
    (name) => `<a href="#">${badge(name)}</a>`,
  );
  return `${badges.join(' ')} **${title}**\n\n${text}`;
}

interface Summary {
  repoUrl: string;
  number: number;
  head: string;
  score: number | null;
  reviews: number;
  threads: { remark: BotRemark; id: number }[];
}

export function summaryBody({ repoUrl, number, head, score, reviews, threads }: Summary): string {
  const findings = threads.map(
    ({ remark, id }, index) =>
      `${index + 1}. ${badge(remark.severity)}&nbsp;**${remark.title}** <a href="${repoUrl}/pull/${number}#discussion_r${id}">▶</a>`,
  );
  return [
    '<!-- greptile_summary -->',
    score !== null && `<h2>Confidence Score: ${score}/5</h2>`,
    findings.length > 0 && `<h2>Findings</h2>\n\n${findings.join('\n')}`,
    '<h3>Summary</h3>\n\nA stand-in wrote this review.',
    score !== null && `<!-- greptile_confidence_score:${score} -->`,
    `<sub>Reviews (${reviews}) · Last reviewed commit: ["The head"](${repoUrl}/commit/${head})</sub>`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
