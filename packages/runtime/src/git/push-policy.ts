/** By the server's words. The first that fits decides. */
const REMEDIES: readonly (readonly [words: RegExp, remedy: string])[] = [
  [
    /without `?workflows?`? (scope|permission)/i,
    'Give the login that git pushes with the `workflow` scope (`gh auth refresh -s workflow`), or write access to Workflows.',
  ],
  [
    /GH007|private email|email privacy/i,
    'Set `git config user.email` to your noreply address or make the address public, and restart agent-loop.',
  ],
  [
    /cannot contain secrets|secret scanning|GH009/i,
    "Allow the secret at the server's link, or ask in a comment for it to be taken out.",
  ],
  [
    /verified signatures|unverified commit|signed commit/i,
    'Turn on `commit.gpgsign`, and restart agent-loop.',
  ],
  [
    /GH001|file size limit|too large/i,
    'Ask in a comment for the file to be removed, or track it with Git LFS.',
  ],
  [
    /exists; cannot create|directory file conflict|refname conflict/i,
    "Rename or delete the branch whose name is in the way of this one's.",
  ],
  [
    /GH013|GH006|rule violations|protected branch/i,
    "Change the ruleset or branch protection that covers this branch, or let git's login bypass it.",
  ],
];
const SERVER_TROUBLE =
  /\[remote failure]|\((failed to (lock|update ref)|cannot lock ref|Internal Server Error|unpacker error|failure)/;

/** What the operator can do about a push that the server turned down. Null when it is worth another try. */
export function remedyForRefusal(words: string): string | null {
  const known = REMEDIES.find(([pattern]) => pattern.test(words))?.[1];
  if (known !== undefined) return known;
  return SERVER_TROUBLE.test(words)
    ? null
    : "Change the server's rule, or ask in a comment for what it wants.";
}
