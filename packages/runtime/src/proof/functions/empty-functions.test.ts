import { expect, test } from 'vitest';
import { emptyFunctions } from './empty-functions.ts';

const zeroed = (path: string, after: string, before = '') =>
  emptyFunctions([{ path, before, after }], 'zeroed').get(path);

test('each kind of added JavaScript function returns nothing, and an old one is left alone', () => {
  const before = 'function old() { return 1 }\nclass Base { constructor() { this.based = 1 } }';
  const after = `function old() { return [2].map((n) => n)[0] }
    class Base { constructor() { this.based = 1 } }
    function plain() { return 1 }
    const arrow = () => ({ a: 1 }), object = { method() { return 1 }, field: function () { return 1 } };
    class Thing extends Base { constructor() { super()\n this.own = 1 } get size() { return 1 } bound = () => 1 }
    const loaded = (() => 3)();
    const thing = new Thing();
    return [old(), loaded, thing.based, plain(), arrow(), object.method(), object.field(), thing.own, thing.size, thing.bound()];`;
  expect(new Function(zeroed('a.js', after, before))()).toEqual([2, 3, 1, ...Array(7).fill(undefined)]);
});

test("a declared type gives the zero value, and Go's results get names", () => {
  expect(zeroed('a.ts', 'async function a(): Promise<string[]> { b() }')).toContain('return [] as never;');
  expect(zeroed('a.py', 'def a() -> int:\r\n\t"""Doc."""\r\n\treturn 1\r\ndef b(): return 2\r\n')).toBe(
    'def a() -> int:\r\n\t"""Doc."""\r\n\treturn int()\n\treturn 1\r\ndef b(): return; return 2\r\n',
  );
  expect(
    zeroed(
      'a.go',
      'package a\nfunc (k *K) A() (int, error) { b() }\nfunc B() *C { b() }\nfunc D(e int) { b() }\n',
    ),
  ).toBe(
    'package a\nfunc (k *K) A() (_ int, _ error) { if true { return }; b() }\nfunc B() (_ *C) { if true { return }; b() }\nfunc D(e int) { if true { return }; b() }\n',
  );
});

test('a function that only moved is not added, and an edited one can get its old body back', () => {
  const files = [
    {
      path: 'a.js',
      before: 'function moved() { return 1 }\nfunction edited() { return 1 }',
      after: 'function edited() { return 2 }',
    },
    { path: 'b.js', before: '', after: 'export function moved() {\n  return 1\n}' },
  ];
  expect([...emptyFunctions(files, 'zeroed')]).toEqual([]);
  expect([...emptyFunctions(files, 'reverted')]).toEqual([['a.js', 'function edited() { return 1 }']]);
});
