// What the journal keeps of proof.
import * as z from 'zod';
import { proofRecordSchema, triedReproSchema } from '../../model/proof.ts';

/** The last proof that this runner made, whether or not its commit was pushed. Its commands may be run. */
export const keptProofSchema = z.object({
  branch: z.string(),
  record: proofRecordSchema,
  isPosted: z.boolean(),
  /** The try of the turn that it was made for. */
  madeFor: z.string(),
});

/** The repros of one turn. */
export const turnReprosSchema = z.object({
  /** Those of earlier findings, as they ran on the head under review. */
  earlier: z.array(triedReproSchema).optional(),
  /** One for each finding of the result, as far as its files have been read. */
  read: z.array(triedReproSchema.nullable()).optional(),
  areRun: z.boolean().optional(),
});
