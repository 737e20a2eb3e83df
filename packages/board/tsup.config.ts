import { boardPage, library } from '../../scripts/tsup-presets.ts';

export default [{ ...library(['src/index.ts']), outDir: 'dist/server' }, boardPage()];
