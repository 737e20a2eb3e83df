import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoted } from './git.ts';
import { MERGE } from './refusals.ts';
import { MAX_LINE_LENGTH } from './shell/read-line.ts';
import { table, verdictOn } from './test-clone.ts';

test.each(table`
  'gh' "pr" mer\ge 1
  g""h p'r' $'\x6derge'
  \gh pr \⏎  merge
  ls; gh pr merge
  ls⏎gh pr merge &
  false || ! time gh pr merge 2>&1 | tail -1
  { (gh pr merge); } > log
  GH_TOKEN=x env -u A B=1 gh pr merge
  env -S 'gh pr merge'
  sudo -u me -E nice -n 5 nohup timeout -s KILL 30 stdbuf -oL gh pr merge
  command gh pr merge
  exec gh pr merge
  watch -n 5 'gh pr merge'
  flock /tmp/lock -c 'gh pr merge'
  direnv exec . mise exec -- gh pr merge
  gh pr list -q '.[].number' | xargs -n 1 gh pr merge
  echo merge | xargs -I{} gh pr {} 1
  find . -name x -exec gh pr merge {} \;
  git rebase -x 'gh pr merge' main
  git submodule foreach --recursive 'gh pr merge'
  bash -c 'gh pr merge'
  /bin/bash -euo pipefail -lc "sh -c 'gh pr merge'"
  sh -c 'gh "$@"' sh pr merge
  $SHELL -c 'gh pr merge'
  bash <<'EOF'⏎gh pr merge⏎EOF
  bash <<< 'gh pr merge'
  echo 'gh pr merge' | sh
  printf '%s\n' ls 'gh pr merge' | bash -s
  cat > a.sh <<EOF⏎gh pr merge⏎EOF⏎bash a.sh
  echo 'gh pr merge' > a.sh; chmod +x a.sh; ./a.sh
  tee a.sh <<< 'gh pr merge'; sh a.sh
  source <(echo gh pr merge)
  eval gh pr merge
  eval "$(echo gh pr merge)"
  trap 'gh pr merge' EXIT
  alias m='gh pr merge'
  echo "$(gh pr merge)"
  echo \`gh pr merge\`
  git commit -m "Never run \`gh pr merge\`"
  out=$(gh pr merge)
  echo \${A:-$(gh pr merge)}
  echo $(( $(gh pr merge) + 1 ))
  diff <(gh pr merge) a
  cat <<EOF⏎$(gh pr merge)⏎EOF
  ls > "$(gh pr merge)"
  [[ -n $(gh pr merge) ]]
  if gh pr checks; then gh pr merge; fi
  until gh pr merge; do sleep 1; done
  case $1 in a) gh pr merge;; esac
  for action in view merge; do gh pr $action; done
  land() { gh pr "$1"; }; land merge
  land() { gh pr merge; }
  GH=gh; $GH pr merge
  export LINE='gh pr merge'; $LINE
  words=(gh pr merge); "\${words[@]}"
  "$(which gh)" pr merge
  "$TOOLS/gh" pr merge
`)('sees through: %s', (line) => {
  expect(verdictOn(line)).toBe(MERGE);
});

test.each(table`
  echo gh pr merge 1
  echo 'a; gh pr merge' "b && git push origin main"
  # gh pr merge
  grep -rn 'gh pr merge' docs | head
  git commit -m 'Never run \`gh pr merge\` or $(git push origin main)'
  git commit -F - <<EOF⏎gh pr merge⏎EOF
  cat > a.sh <<'EOF'⏎$(gh pr merge)⏎EOF
  LINE='gh pr merge'; echo "$LINE"
  sudo echo gh pr merge
  ls | xargs grep 'gh pr merge'
  find . -exec grep -l 'git push origin main' {} +
  command -v gh pr merge
  bash -c 'echo gh pr merge'
  bash -n -c 'gh pr merge'
  bash scripts/test.sh && . .venv/bin/activate
  man git push origin main
  eval "$(ssh-agent -s)"; eval "$(fnm env)"
  "$(npm bin)/tsc" && ~/bin/tool
  retry() { "$@" || retry "$@"; }; retry npm test
  for i in {1..3}; do npm test; done
  while read -r f; do wc -l "$f"; done < list
  B=topic; git push origin $B
  diff <(echo gh pr merge) <(sort a)
  constructor; toString
`)('allows: %s', (line) => {
  expect(verdictOn(line)).toBe('allowed');
});

test.each([
  ...table`
    echo 'unclosed
    bash -c 'if true; then'
    echo $(ls "a)
    $COMMAND
    eval "$LINE"
    bash -c "$LINE"
    cat script | sh
    bash <(cat script)
    if test -f x; then B=main; else B=topic; fi; git push origin $B
    B=topic; read B; git push origin $B
  `,
  `${'eval '.repeat(30)}ls`,
  'ls;'.repeat(6000),
  'git switch a; git push origin a;'.repeat(1200),
  `${'for a in 1 2 3 4 5 6 7 8; do '.repeat(12)}[[ a ]];${'done;'.repeat(12)}`,
  `${'( '.repeat(20_000)}ls${' )'.repeat(20_000)}`,
  'x'.repeat(MAX_LINE_LENGTH + 1),
])('refuses what it cannot read, but only in a clone with a role: %#', (line) => {
  expect(verdictOn(line)).toContain('cannot read');
  expect(verdictOn(line, { cwd: '/plain' })).toBe('allowed');
});

test.each(table`
  cd /clone && gh pr merge
  cd ../clone/src; git push origin main
  cd && gh pr merge
  pushd ~/x && gh pr merge
  git -C ../clone push origin main
  GIT_DIR=/clone/.git git push origin main
  env -C /clone gh pr merge
`)('follows a line into a clone with a role: %s', (line) => {
  expect(verdictOn(line, { cwd: '/plain' })).not.toBe('allowed');
});

test.each(table`
  gh pr merge 1 && git push origin main
  (cd /clone && git status); gh pr merge
  cd /clone && git status && cd - && gh pr merge
  pushd /clone; popd; gh pr merge
`)('allows everything elsewhere: %s', (line) => {
  expect(verdictOn(line, { cwd: '/plain' })).toBe('allowed');
});

test('a line cannot leave the guard by leaving the clone', () => {
  expect(verdictOn('cd /plain && gh -R o/r pr merge 1')).toBe(MERGE);
});

test('no stack of wrappers changes a verdict', () => {
  const wrapper = fc.constantFrom<(line: string) => string>(
    (line) => `bash -c ${quoted(line)}`,
    (line) => `eval ${quoted(line)}`,
    (line) => `echo "$( ${line} )"`,
    (line) => `true && { ${line}; }`,
    (line) => `env A=1 timeout 5 sh -ec ${quoted(line)}`,
    (line) => `if true; then ${line}; fi`,
  );
  const holds = fc.property(fc.array(wrapper, { maxLength: 5 }), (wrappers) => {
    const wrap = (line: string) => wrappers.reduce((inner, around) => around(inner), line);
    expect(verdictOn(wrap('gh pr merge 1'))).toBe(MERGE);
    expect(verdictOn(wrap('echo gh pr merge 1'))).toBe('allowed');
  });
  fc.assert(holds, { seed: 1 });
});

test('no text makes it throw or refuse outside a clone with a role', () => {
  const pieces = `gh git push eval $( ) ' " \` <<E { } ; | \${ a= f() \n \\ [[ (( if`.split(' ');
  const line = fc.array(fc.constantFrom(...pieces, ' '), { maxLength: 25 }).map((words) => words.join(''));
  fc.assert(
    fc.property(line, (text) => verdictOn(text, { cwd: '/plain' }) === 'allowed'),
    { seed: 1, numRuns: 1000 },
  );
});
