import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  assess,
  briefSchema,
  explain,
  explanationSchema,
  launchRecordSchema,
  markerSchema,
  RESULT_SCHEMAS,
  readMarker,
  savedSnapshotSchema,
  withMarker,
} from '@agent-loop/core/internal';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { readBesideScenarios, SPEC_FOLDER } from './spec-files.ts';

const FOLDER = join(SPEC_FOLDER, 'schemas');
const SCHEMAS: Record<string, z.ZodType> = {
  brief: briefSchema,
  explanation: explanationSchema,
  'launch-record': launchRecordSchema,
  marker: markerSchema,
  'saved-snapshot': savedSnapshotSchema,
  ...Object.fromEntries(Object.entries(RESULT_SCHEMAS).map(([task, schema]) => [`result-${task}`, schema])),
};

/** What we accept, so that a field which a later release adds breaks no reader. */
function jsonSchemaOf(name: string): object {
  return { title: `agent-loop ${name}`, ...z.toJSONSchema(SCHEMAS[name], { io: 'input' }) };
}

test.each(Object.keys(SCHEMAS))(
  '%s.json is made from the zod schema; `pnpm schemas:update` writes it',
  (name) =>
    expect(`${JSON.stringify(jsonSchemaOf(name), null, 2)}\n`).toMatchFileSnapshot(
      join(FOLDER, `${name}.json`),
    ),
);

test('there is no other schema', () => {
  expect(readdirSync(FOLDER).filter((file) => !(file.replace('.json', '') in SCHEMAS))).toEqual([]);
});

test('another validator takes what we write, and refuses what is wrong', () => {
  const ajv = new Ajv2020({ validateFormats: false, allowUnionTypes: true });
  const saved = JSON.parse(readBesideScenarios('snapshots/stale-approval.json'));
  const samples = {
    'saved-snapshot': [saved, { ...saved, version: 2 }],
    explanation: [explain(saved, assess(saved.snapshot, saved.reading, saved.now)), { ready: true }],
    marker: [readMarker(withMarker('Done.', { id: 'a', kind: 'summary' })).marker, { id: 1, kind: 'a' }],
    'result-fix': [{ outcome: 'done', summary: 'Fixed.', files: ['a.js'] }, { outcome: 'fixed' }],
  };
  for (const [name, values] of Object.entries(samples)) {
    expect(
      values.map((value) => ajv.validate(jsonSchemaOf(name), value)),
      name,
    ).toEqual([true, false]);
  }
});
