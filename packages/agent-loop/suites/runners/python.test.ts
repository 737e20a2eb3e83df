import { execSync } from 'node:child_process';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import {
  commands,
  createBranch,
  HOLLOW,
  NO_TEST,
  PASSES_WITHOUT,
  SHOWN,
  SHOWN_ZEROED,
} from '../../test/proof/branch.ts';

// The program itself, since a version manager's stub needs the real HOME.
const python = execSync('python3 -c "import sys; print(sys.executable)"', { encoding: 'utf8' }).trim();
const env = {
  PATH: `${dirname(python)}:${process.env.PATH}`,
  PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1',
  PIP_NO_INDEX: '1',
};
const base = {
  '.gitignore': '.venv\n__pycache__\n*.egg-info\nbuild\n',
  'pyproject.toml': '[project]\nname = "sums"\nversion = "1"\n',
  'src/sums/__init__.py': 'def double(n):\n    return n * 3\n',
};
const fix = {
  'src/sums/__init__.py': 'def double(n):\n    return n * 2\n',
  'tests/conftest.py': 'import pytest\n\n@pytest.fixture\ndef four():\n    return 4\n',
  'tests/test_sums.py':
    'from sums import double\n\ndef test_real(four):\n    assert double(four) == 8\n\ndef test_hollow(four):\n    double(four)\n',
};
const install = (flag: string) =>
  `python3 -m venv --system-site-packages --without-pip .venv && .venv/bin/python -m pip install --no-build-isolation ${flag} .`;

test.each([
  ['an editable', '-e'],
  ['a copying', ''],
])('pytest, with %s install', async (_, flag) => {
  const branch = createBranch({ config: { install: install(flag) }, base, change: fix, env });
  const checks = ['real', 'hollow', 'nothing'].map((name) => `.venv/bin/python -m pytest -q -k ${name}`);
  expect((await branch.prove(...commands(...checks))).verdicts).toEqual([SHOWN, PASSES_WITHOUT, NO_TEST]);
});

test("the user's own editable install does not lead a check to the checkout", async () => {
  const branch = createBranch({ base, change: fix, env });
  branch.sh(install('-e'));
  expect(
    (await branch.prove(...commands(`${branch.dir}/.venv/bin/python -m pytest -k real`))).verdicts,
  ).toEqual([SHOWN]);
});

test.each([
  ['assert Slug("a b").text() == "a-b"', SHOWN_ZEROED],
  ['Slug("a b").text()', HOLLOW],
])('pytest, on a new module: %s', async (body, verdict) => {
  const change = {
    'src/sums/slug.py':
      'class Slug:\n    def __init__(self, words):\n        self.words = words\n\n    def text(self) -> str:\n        """Joined."""\n        return self.words.replace(" ", "-")\n',
    'tests/test_slug.py': `from sums.slug import Slug\n\ndef test_slug():\n    ${body}\n`,
  };
  expect(
    (await createBranch({ base, change, env }).prove(...commands('python3 -m pytest'))).verdicts,
  ).toEqual([verdict]);
});
