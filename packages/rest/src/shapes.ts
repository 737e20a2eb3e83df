import * as z from 'zod';

export const time = z.string().transform(Date.parse).pipe(z.number());
export const optionalTime = time.nullable().catch(null);
export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
export const optionalNumber = z.number().nullable().default(null);
export const optionalString = z.string().nullable().default(null);

export const byId = (item: { id: number }): number => item.id;
export const byNumber = (item: { number: number }): number => item.number;
